import type { Alert } from './alert.ts';
import {
  boundedAlert,
  type Findings,
  isObject,
  type JsonObject,
  labelsIn,
  objectIn,
  quoted,
  remark,
  stateWordIn,
  textIn,
  timeIn,
  together,
} from './fields.ts';
import { ruleWithoutData } from './no-data.ts';

const STATES = new Map<string, Alert['state']>([
  ['firing', 'firing'],
  ['resolved', 'resolved'],
  // Grafana's words.
  ['alerting', 'firing'],
  ['ok', 'resolved'],
  ['normal', 'resolved'],
  ['nodata', 'insufficient-data'],
  // Those of Alertmanager's own API.
  ['active', 'firing'],
  ['unprocessed', 'firing'],
  ['suppressed', 'firing'],
]);

const GRAFANA_ALERT_KEYS = ['silenceURL', 'dashboardURL', 'panelURL', 'valueString', 'orgId'];

/** What the alerts of one webhook call share. */
interface Group {
  readonly source: Alert['source'];
  readonly status?: unknown;
  readonly name?: string;
  readonly annotations?: unknown;
}

/** Reads a webhook call of Alertmanager, or of Grafana, whose alerting has the same form since version 8. */
export function readWebhook(payload: JsonObject, now: Date): Findings | undefined {
  const { alerts } = payload;
  if (Array.isArray(alerts) && ('receiver' in payload || 'groupKey' in payload || alerts.some(isLabelled))) {
    return readGroup(payload, alerts, now);
  }
  if (isLabelled(payload) && 'startsAt' in payload) return readAlert(payload, { source: 'alertmanager' }, now);
  if ('ruleName' in payload && 'state' in payload) return readLegacyGrafana(payload, now);
  return undefined;
}

function isLabelled(alert: unknown): boolean {
  return isObject(alert) && isObject(alert.labels);
}

function readGroup(payload: JsonObject, alerts: unknown[], now: Date): Findings {
  const fromGrafana =
    'orgId' in payload ||
    ('title' in payload && 'state' in payload) ||
    alerts.some((alert) => GRAFANA_ALERT_KEYS.some((key) => key in objectIn(alert)));
  const group: Group = {
    source: fromGrafana ? 'grafana' : 'alertmanager',
    status: payload.status ?? payload.state,
    name: textIn(objectIn(payload.commonLabels).alertname) ?? textIn(objectIn(payload.groupLabels).alertname),
    annotations: payload.commonAnnotations,
  };
  const parts = alerts.map((alert) => readAlert(objectIn(alert), group, now));
  const truncated = Number(textIn(payload.truncatedAlerts));
  if (truncated > 0)
    parts.push(remark(`The sender left out ${truncated} more; raise its limit on alerts in one call.`));
  return parts.length > 0 ? together(parts) : remark('The group holds no alerts.');
}

function readAlert(alert: JsonObject, group: Group, now: Date): Findings {
  const labels = labelsIn(alert.labels);
  const { alertname, ...otherLabels } = labels;
  const name = alertname ?? group.name ?? nameFromLabels(labels);
  if (!name) return remark('An alert in it has no labels.');

  const endsAt = timeIn(alert.endsAt);
  const impliedStatus = endsAt && endsAt <= now.toISOString() ? 'resolved' : 'firing';
  const status = textIn(alert.status) ?? objectIn(alert.status).state ?? group.status ?? impliedStatus;
  const state = STATES.get(stateWordIn(status));
  if (!state) return remark(`The alert ${quoted(name)} has the status ${quoted(status)}, not firing or resolved.`);

  const at = state === 'resolved' ? endsAt : timeIn(alert.startsAt);
  const rule = ruleWithoutData({ alertname: name, ...labels });
  // Grafana hides some labels, so two of its alerts can differ in their fingerprints alone.
  const read = boundedAlert([name, otherLabels, textIn(alert.fingerprint)], {
    source: group.source,
    name: rule ?? name,
    state: rule && state === 'firing' ? 'insufficient-data' : state,
    at: at ?? now.toISOString(),
    reason: reasonIn(alert.annotations) ?? reasonIn(group.annotations) ?? textIn(alert.valueString),
    suppressed: stateWordIn(status) === 'suppressed' ? 'Silenced or inhibited in Alertmanager' : undefined,
    labels: rule ? { alertname: name, ...otherLabels } : otherLabels,
  });
  const remarks = at ? [] : [`The alert ${quoted(name)} has no readable time, so its time of arrival was taken.`];
  return { alerts: [read], remarks };
}

/** Alertmanager does not demand an `alertname`. */
function nameFromLabels(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${value}`)
    .sort()
    .join(', ');
}

function reasonIn(annotations: unknown): string | undefined {
  const texts = new Map(Object.entries(objectIn(annotations)).map(([key, text]) => [key.toLowerCase(), textIn(text)]));
  const parts = ['summary', 'description', 'message', 'error', 'grafana_state_reason'].map((key) => texts.get(key));
  return [...new Set(parts)].filter(Boolean).join('\n') || undefined;
}

/** Dashboard alerts, up to Grafana 10. They carry no time. */
function readLegacyGrafana(payload: JsonObject, now: Date): Findings {
  const name = textIn(payload.ruleName);
  const state = STATES.get(stateWordIn(payload.state));
  if (!name || !state) {
    return remark(
      `The Grafana rule ${quoted(name)} has the state ${quoted(payload.state)}, not alerting, ok or no_data.`,
    );
  }
  const alert = boundedAlert([name, textIn(payload.orgId), textIn(payload.ruleId)], {
    source: 'grafana',
    name,
    state,
    at: now.toISOString(),
    reason: textIn(payload.message),
    labels: labelsIn(payload.tags),
  });
  return { alerts: [alert], remarks: [] };
}
