import { KIND_STATES } from '../../../kinds/parts/states.ts';
import { describeParts } from '../../../shared/resources/describe.ts';
import { alarmProbes } from '../alarms.ts';
import { hostProbe } from '../host.ts';
import { metricsProbes } from '../metrics-cloudwatch.ts';
import type { ProbesOf } from '../probe.ts';
import { processProbe } from '../process.ts';
import { prometheusAlertProbes } from '../prometheus/alerts.ts';
import { prometheusProbes } from '../prometheus/metrics.ts';

export const probesOf: ProbesOf = (scope) => {
  const { service, deployed } = scope;
  const { pidFile } = service.runsOn ?? {};
  // This machine says nothing about a service that runs on AWS.
  const elsewhere =
    deployed || describeParts(service).some(({ onAws }) => onAws) || service.logs.some((log) => 'group' in log);
  return [
    ...(elsewhere ? [] : [hostProbe(service)]),
    ...(pidFile ? [processProbe(service, pidFile)] : []),
    ...alarmProbes(scope),
    ...KIND_STATES.flatMap((states) => states(scope)),
    ...metricsProbes(scope),
    ...prometheusProbes(scope),
    ...prometheusAlertProbes(scope),
  ];
};
