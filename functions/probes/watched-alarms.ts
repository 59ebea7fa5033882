import { alarmPatternsOf, matchesGlob } from '../../shared/alarms/route.ts';
import type { Service } from '../../shared/config/service.ts';
import { describeDependencies, describeParts } from '../../shared/resources/describe.ts';
import type { Alarm } from '../aws/alarm.ts';
import type { ProbeScope } from './probe.ts';

const WILDCARD = /[*?]/;

function namesAwsResource(service: Service): boolean {
  const { metrics, logs } = service;
  const described = [...describeParts(service), ...describeDependencies(service)];
  return described.some(({ onAws }) => onAws) || metrics.length > 0 || logs.some((log) => 'group' in log);
}

/** A laptop calls AWS only where the configuration asks for it. */
export function readsAlarms({ service, deployed }: ProbeScope): boolean {
  return service.readAlarms ?? (deployed || namesAwsResource(service));
}

/** The alarms that a service's names and globs match: those that fire first, then the most recently changed. */
export async function watchedAlarms(service: Service, signal?: AbortSignal): Promise<Alarm[]> {
  const cloudWatch = await import('../aws/cloudwatch.ts');
  const patterns = alarmPatternsOf(service);
  const names = patterns.filter((pattern) => !WILDCARD.test(pattern));
  const prefixes = new Set(patterns.filter((glob) => WILDCARD.test(glob)).map((glob) => glob.split(WILDCARD)[0]));
  const found = await Promise.all([
    cloudWatch.alarmsNamed(names, signal),
    ...[...prefixes].map((prefix) => cloudWatch.describeAlarms({ AlarmNamePrefix: prefix || undefined }, signal)),
  ]);
  const fires = (alarm: Alarm) => Number(alarm.state === 'ALARM');
  return [...new Map(found.flat().map((alarm) => [alarm.arn, alarm])).values()]
    .filter((alarm) => patterns.some((pattern) => matchesGlob(pattern, alarm.name)))
    .sort((a, b) => fires(b) - fires(a) || b.changedAt.getTime() - a.changedAt.getTime());
}
