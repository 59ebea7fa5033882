import type { Alert } from '../alarms/alert.ts';
import { type DataOf, type Evidence, ofKind } from '../evidence/evidence.ts';
import { recoveryOf } from '../prometheus/recovery.ts';
import { hasLostItsMachine } from './alarm-readings.ts';

export interface Health {
  readonly passed: boolean;
  /** What has not passed, in words. */
  readonly waitingFor: readonly string[];
  /** All that is left is for an alarm whose state can be read to clear, or for a metric to come back. */
  readonly onlyAlarmsWait: boolean;
  /** The trouble seems over: the probes have recovered and an alarm lags, or the alarms have cleared and a metric lags. */
  readonly onlyAlarmsLag: boolean;
  /** Whatever has not passed is an alarm or a metric. */
  readonly nothingElseFails: boolean;
  /** The alarms that are awaited, and known only by their events. */
  readonly unread: readonly Alert[];
  /** When the alarms can pass, if only they are awaited and the data of each has been clean for a while. */
  readonly alarmsDueAt?: string;
  /** How long after a fix the metrics that are awaited still hold data from before it. */
  readonly lookBackMs: number;
  /** Nothing failed to begin with and there is no alarm, so nothing could show a change. */
  readonly unprovable: boolean;
}

const UNPROVABLE = 'No check had failed and there is no alarm, so nothing can show a change.';

const isAlarm = (item: Evidence) => item.data?.kind === 'alarm';
const hasFailed = (item: Evidence) => item.ok === false;
const hasFailedProbe = (evidence: readonly Evidence[]) => evidence.some((item) => hasFailed(item) && !isAlarm(item));
const byProbe = (evidence: readonly Evidence[]) => new Map(evidence.map((item) => [item.probe, item]));

function readingOf(alert: Alert, evidence: readonly Evidence[]) {
  if (alert.source !== 'cloudwatch') return undefined;
  return ofKind(evidence, 'alarm').find(({ data }) => data.name === alert.name && !data.suppressed);
}

/** A direct reading outranks the alarm's last event, since CloudWatch also says OK when there is no data. */
function hasCleared(alert: Alert, evidence: readonly Evidence[]): boolean {
  const reading = readingOf(alert, evidence);
  return reading ? reading.ok === true : alert.state === 'resolved';
}

export function alarmsHaveCleared(alerts: readonly Alert[], evidence: readonly Evidence[]): boolean {
  return alerts.length > 0 && alerts.every((alert) => hasCleared(alert, evidence));
}

/** The checks that have to pass, and did not in this round. */
function pendingChecks(first: readonly Evidence[], round: readonly Evidence[], alerts: readonly Alert[]): Evidence[] {
  const readings = alerts.flatMap((alert) => readingOf(alert, [...round, ...first]) ?? []);
  // An alarm that an earlier incident's machine left behind is no part of this one.
  const isLeftOver = ({ name, progress }: DataOf<'alarm'>) =>
    progress?.lostMachine &&
    (hasFailedProbe(first) || alerts.length > 0) &&
    !alerts.some((alert) => alert.name === name);
  const excused = new Set(
    ofKind(round, 'alarm')
      .filter((item) => item.data.suppressed || isLeftOver(item.data) || hasLostItsMachine(item, first, round))
      .map(({ probe }) => probe),
  );
  const awaited = byProbe([...first.filter(hasFailed), ...readings, ...round.filter(hasFailed)]);
  const looks = byProbe(round);
  return [...awaited.values()].filter(({ probe }) => looks.get(probe)?.ok !== true && !excused.has(probe));
}

/**
 * Holds one round of checks against the first. Every check that failed, and each of the incident's alarms that can be
 * read, must be seen to pass, a raised metric of Prometheus must be back, and no other check may fail. Where no probe
 * failed and no such metric was raised, every alarm must have cleared.
 */
export function healthOf(first: readonly Evidence[], round: readonly Evidence[], alerts: readonly Alert[]): Health {
  const probeFailed = hasFailedProbe(first);
  const looks = byProbe(round);
  const pending = pendingChecks(first, round, alerts);
  const metrics = recoveryOf(first, round, probeFailed);
  const unread =
    probeFailed || metrics.wasRaised
      ? []
      : alerts.filter((alert) => !readingOf(alert, round) && !hasCleared(alert, round));
  const unprovable = !first.some(hasFailed) && alerts.length === 0 && !metrics.wasRaised;

  const waitingFor = [
    ...pending.map(({ probe }) => {
      const look = looks.get(probe);
      return look && look.status !== 'failed' ? look.summary : `${probe} was not seen. ${look?.summary ?? ''}`.trim();
    }),
    ...metrics.waitingFor,
    ...unread.map((alert) => `The alarm ${alert.name} has not cleared.`),
    ...(unprovable ? [UNPROVABLE] : []),
  ];
  const passed = waitingFor.length === 0;
  const metricsWait = metrics.waitingFor.length > 0;
  const nothingElseFails = pending.every(isAlarm);
  const onlyAlarmsWait = (pending.length > 0 || metricsWait) && nothingElseFails;
  const onlyAlarmsLag = onlyAlarmsWait && (probeFailed || (metricsWait && alarmsHaveCleared(alerts, round)));
  const dueTimes = pending.map(({ probe }) => recoversAt(looks.get(probe)));
  const alarmsDueAt = dueTimes.includes(undefined) ? undefined : dueTimes.sort().at(-1);
  const { lookBackMs } = metrics;
  return {
    passed,
    waitingFor,
    onlyAlarmsWait,
    onlyAlarmsLag,
    nothingElseFails,
    unread,
    alarmsDueAt,
    lookBackMs,
    unprovable,
  };
}

/** An undo need mend nothing. Where nothing failed before it, it passes if every check that passed then still does. */
export function healthAfterUndo(health: Health, first: readonly Evidence[], round: readonly Evidence[]): Health {
  if (!health.unprovable) return health;
  const looks = byProbe(round);
  const unseen = first.filter(({ ok, probe }) => ok && looks.get(probe)?.status === 'failed');
  const waitingFor = [
    ...health.waitingFor.filter((line) => line !== UNPROVABLE),
    ...unseen.map(({ probe }) => `${probe} was not seen.`),
  ];
  return { ...health, waitingFor, passed: waitingFor.length === 0, unprovable: false };
}

function recoversAt(look: Evidence | undefined): string | undefined {
  const progress = look?.data?.kind === 'alarm' ? look.data.progress : undefined;
  return progress?.trend === 'recovering' ? progress.dueAt : undefined;
}
