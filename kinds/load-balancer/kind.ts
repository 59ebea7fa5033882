import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { text } from '../../shared/config/values.ts';
import type { Describe, MetricRows, MetricSet, Parameter } from '../../shared/resources/description.ts';

export const config = {
  service: {
    loadBalancer: z
      .strictObject({
        name: text.describe("CloudWatch's `LoadBalancer` dimension."),
        targetGroup: text.optional().describe("CloudWatch's `TargetGroup` dimension."),
      })
      .describe('The application or network load balancer in front of the service.')
      .optional(),
  },
} satisfies KindConfig;

const TARGETS: MetricRows = [
  ['RequestCount', 'Sum', 'requests'],
  ['HTTPCode_Target_5XX_Count', 'Sum', 'errors'],
  ['TargetResponseTime', 'Average', 'latency'],
];
/** Published only for a target group. */
const TARGET_HEALTH: MetricRows = [
  ['HealthyHostCount', 'Minimum', 'availability'],
  ['UnHealthyHostCount', 'Maximum', 'other'],
];
/** Published only for a whole load balancer. */
const BALANCER: MetricRows = [['HTTPCode_ELB_5XX_Count', 'Sum', 'errors']];

export const namespaceOf = (balancer: string) =>
  balancer.startsWith('net/') ? 'AWS/NetworkELB' : 'AWS/ApplicationELB';

function metricsOf(LoadBalancer: string, TargetGroup?: string): MetricSet[] {
  const network = LoadBalancer.startsWith('net/');
  const namespace = namespaceOf(LoadBalancer);
  const whole = { namespace, dimensions: { LoadBalancer } };
  const group = TargetGroup ? { namespace, dimensions: { LoadBalancer, TargetGroup } } : undefined;
  return [
    ...(network
      ? []
      : [
          { ...(group ?? whole), rows: TARGETS },
          { ...whole, rows: BALANCER },
        ]),
    ...(group ? [{ ...group, rows: TARGET_HEALTH }] : []),
  ];
}

function healthCheckIn(parameter: Parameter) {
  const asked = [parameter('healthCheckPath'), parameter('healthCheckPort')].filter(Boolean).join(' on ');
  return { detail: asked && `health check ${asked}` };
}

export const describe: Describe = {
  service({ loadBalancer }) {
    if (!loadBalancer) return undefined;
    const { name, targetGroup } = loadBalancer;
    // The ARNs of a balancer's listeners and rules hold its name too.
    const isIn = (parameter: Parameter) =>
      ['loadBalancerArn', 'listenerArn', 'ruleArn'].some((key) => parameter(key).includes(`/${name}`)) ||
      (targetGroup !== undefined && parameter('targetGroupArn').endsWith(`:${targetGroup}`));
    return {
      role: 'front',
      // It needs no name to be locked by: no action changes it, and many services share it.
      names: [],
      onAws: true,
      metrics: metricsOf(name, targetGroup),
      trail: [{ name, source: 'elasticloadbalancing', isIn, read: (_call, parameter) => healthCheckIn(parameter) }],
    };
  },
  trafficBeside: (metric) =>
    metric.namespace === 'AWS/ApplicationELB' ? { ...metric, name: 'RequestCount', statistic: 'Sum' } : undefined,
};
