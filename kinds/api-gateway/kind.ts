import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { text } from '../../shared/config/values.ts';
import type { Describe, Parameter } from '../../shared/resources/description.ts';

export const config = {
  service: {
    apiGateway: z
      .strictObject({
        id: text
          .regex(/^[^/:*.]+$/, "must be the API's id, such as a1b2c3d4e5, which its URL begins with")
          .describe("The API's id, which its URL begins with."),
        stage: text
          .regex(/^[^/:*]+$/, "must be a stage's name, such as prod or $default")
          .describe("The stage's name."),
        type: z
          .enum(['rest', 'http'])
          .optional()
          .describe('`rest` or `http`. Naming it narrows the rights. Default: both are tried.'),
      })
      .describe('The stage of a REST or HTTP API in front of the service.')
      .optional(),
  },
} satisfies KindConfig;

export const describe: Describe = {
  service({ apiGateway }) {
    if (!apiGateway) return undefined;
    const { id, stage } = apiGateway;
    const isIn = (parameter: Parameter) =>
      (parameter('restApiId') || parameter('apiId')) === id &&
      ['', stage].includes(parameter('stageName').replace('%24', '$'));
    return {
      role: 'front',
      // It needs no name to be locked by: no action changes it, and many services share it.
      names: [],
      onAws: true,
      // No metrics are listed here. CloudWatch files a REST API's metrics under its name, which the probe has to look up.
      trail: [{ name: `the API ${id}`, source: 'apigateway', isIn }],
    };
  },
  trafficBeside: (metric) =>
    metric.namespace === 'AWS/ApiGateway' ? { ...metric, name: 'Count', statistic: 'SampleCount' } : undefined,
};
