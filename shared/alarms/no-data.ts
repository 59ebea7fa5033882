import type { Alert } from './alert.ts';

// When a Grafana rule's query finds nothing or fails, Grafana fires a separate alert under one of these names, with
// the rule's own name in the label `rulename`. It is read under the rule's name, and keeps its `alertname` label.
const DATA_FAULTS = ['DatasourceNoData', 'DatasourceError'];

/** The name of the rule that these labels say has no data, if they do. With no `rulename`, the alert's own. */
export function ruleWithoutData({ alertname = '', rulename }: Readonly<Record<string, string>>): string | undefined {
  return DATA_FAULTS.includes(alertname) ? (rulename ?? alertname) : undefined;
}

/** Grafana's own name for an alert that says that a rule has no data. */
export function dataFaultOf({ labels }: Pick<Alert, 'labels'>): string | undefined {
  return DATA_FAULTS.find((name) => name === labels?.alertname);
}
