import type { Alert } from '../../shared/alarms/alert.ts';
import { readAlarms } from '../../shared/alarms/read.ts';
import { selectorsOf, selectorText, selects } from '../../shared/alarms/selector.ts';
import { readArn } from '../../shared/aws/names.ts';
import type { Needs } from '../../shared/aws/needs.ts';
import type { Service } from '../../shared/config/service.ts';
import { clip, plural, span } from '../../shared/text.ts';
import type { Alarm } from '../aws/alarm.ts';
import { links } from '../aws/links.ts';
import { regionName } from '../aws/region.ts';
import { type Verdict, verifyRecovery, windowSecondsOf } from './alarm-recovery.ts';
import { Omissions } from './omissions.ts';
import type { ObservationPart, Probe, ProbeContext, ProbeScope } from './probe.ts';
import { labelled, readsAlarms, watchedAlarms } from './watched-alarms.ts';

const MAX_ALARMS = 25;
/** Composite alarms come back only to a caller who may describe every alarm. */
const READ_STATE = ['cloudwatch:DescribeAlarms', 'cloudwatch:ListAlarmMuteRules'];

/** The present state of each alarm that the configuration names. What an alarm's payload says is never looked up. */
export function alarmProbes(scope: ProbeScope): Probe[] {
  if (!readsAlarms(scope)) return [];
  const { service } = scope;
  return [
    {
      key: 'alarms',
      subject: service.name,
      needs: { rights: [{ actions: [...READ_STATE, 'cloudwatch:GetMetricData'], resources: ['*'] }] },
      async look(context) {
        const alarms = await watchedAlarms(service, context.signal);
        const { awaitedAlarms: awaited } = context;
        const wanted = alarms.filter(({ name, state }) => !awaited || awaited.includes(name) || state === 'ALARM');
        const unread = wanted.length - MAX_ALARMS;
        const parts = wanted.slice(0, MAX_ALARMS).map((alarm, index) => {
          const omissions = new Omissions();
          if (index === 0 && unread > 0) omissions.note(`${plural(unread, 'more alarm')} of this service left out`);
          return observe(alarm, service, context, omissions);
        });
        return [...(await Promise.all(parts)), ...(await unmatched(service, alarms))];
      },
    },
  ];
}

async function observe(alarm: Alarm, service: Service, context: ProbeContext, omissions: Omissions) {
  const { isMuted, leavesOf } = await import('../aws/cloudwatch.ts');
  const { name, state } = alarm;
  const muted = state === 'ALARM' && (await omissions.optional('Its mute rules', isMuted(name, context.signal)));
  const suppressed = alarm.suppressed ?? (muted ? 'it is muted' : undefined);
  const leaves = (await omissions.optional('The alarms in its rule', leavesOf(alarm, context.signal))) ?? [];

  let verdict: Verdict | undefined = { ok: true, words: 'is OK' };
  if (suppressed) verdict = { words: `is no check, as ${suppressed}` };
  else if (state === 'ALARM') {
    verdict = { ok: false, words: `has been firing for ${span(Math.max(0, +context.now - +alarm.changedAt))}` };
  } else if (state !== 'OK') verdict = { words: 'has too little data to judge' };
  else if (context.purpose === 'verify') {
    verdict = await omissions.optional('Its data', verifyByLeaves(leaves, service, context));
  }

  return {
    part: name,
    status: 'found',
    summary: `The alarm ${name} ${verdict?.words ?? 'is OK, but its data could not be read'}`,
    ok: verdict?.ok,
    partial: omissions.partial,
    query: `cloudwatch describe-alarms --alarm-names ${JSON.stringify(name)}`,
    link: links.alarm(readArn(alarm.arn)?.region ?? '', name),
    data: {
      kind: 'alarm',
      name,
      state: state === 'ALARM' ? 'firing' : state === 'OK' ? 'resolved' : 'insufficient-data',
      since: alarm.changedAt.toISOString(),
      reason: alarm.reason && clip(alarm.reason, 600),
      suppressed,
      windowSeconds: Math.max(0, ...leaves.map(windowSecondsOf)),
    },
  } satisfies ObservationPart;
}

/** A composite has no data of its own, so it is judged by the alarm whose change cleared it. */
async function verifyByLeaves(leaves: readonly Alarm[], service: Service, context: ProbeContext): Promise<Verdict> {
  const [cleared] = leaves.filter(({ state }) => state !== 'ALARM').sort((a, b) => +b.changedAt - +a.changedAt);
  if (cleared?.state !== 'OK') return { words: 'is OK, but the alarms in its rule have too little data to judge' };
  return verifyRecovery(cleared, service, context);
}

/** An alarm that is not found is not OK. Only the default pattern, the service's own name, may match nothing. */
async function unmatched(service: Service, alarms: readonly Alarm[]): Promise<ObservationPart[]> {
  const region = await regionName();
  return selectorsOf(service)
    .filter((selector) => !alarms.some((alarm) => selects(selector, labelled(alarm))))
    .map(selectorText)
    .map((pattern) => ({
      part: pattern,
      status: service.alarms ? 'failed' : 'empty',
      summary: `No CloudWatch alarm in ${region} matches ${JSON.stringify(pattern)}`,
      query: 'cloudwatch describe-alarms',
      link: links.alarms(region),
    }));
}

export function firingAlarmsNeeds(scope: ProbeScope): Needs {
  return readsAlarms(scope) ? { rights: [{ actions: READ_STATE, resources: ['*'] }] } : {};
}

/**
 * The service's alarms that fire now and are not muted, each as its own event would have been read. CloudWatch sends
 * events on transitions only: none for an alarm that was firing before deployment, and none when a mute ends.
 */
export async function firingAlarms(scope: ProbeScope, signal?: AbortSignal): Promise<Alert[]> {
  if (!readsAlarms(scope)) return [];
  const { isMuted } = await import('../aws/cloudwatch.ts');
  const alerts: Alert[] = [];
  for (const alarm of await watchedAlarms(scope.service, signal)) {
    if (alarm.state !== 'ALARM' || alarm.suppressed) continue;
    // Where mute rules cannot be read, a needless incident is the lesser harm.
    if (await isMuted(alarm.name, signal).catch(() => false)) continue;
    alerts.push(...readAlarms(eventOf(alarm)).alerts);
  }
  return alerts;
}

function eventOf(alarm: Alarm) {
  const { arn, name, reason, changedAt } = alarm;
  const configuration = { metrics: [{ metricStat: { metric: { dimensions: labelled(alarm).labels } } }] };
  const { region, account } = readArn(arn) ?? {};
  const timestamp = changedAt.toISOString();
  return {
    source: 'aws.cloudwatch',
    'detail-type': 'CloudWatch Alarm State Change',
    account,
    region,
    time: timestamp,
    resources: [arn],
    detail: { alarmName: name, state: { value: 'ALARM', reason, timestamp }, configuration },
  };
}
