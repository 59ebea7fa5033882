import type { Alarm } from '../../functions/aws/alarm.ts';
import { describeAlarms } from '../../functions/aws/cloudwatch.ts';
import { reasonOf } from '../../functions/aws/errors.ts';
import { regionName } from '../../functions/aws/region.ts';
import { labelled } from '../../functions/probes/watched-alarms.ts';
import type { Routed } from '../../shared/alarms/route.ts';
import { serviceFor } from '../../shared/alarms/route.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import { Refusal } from '../../shared/errors.ts';
import { list, quote } from '../../shared/rules/wording.ts';
import { plural } from '../../shared/text.ts';
import { isDenial } from '../aws-limits.ts';
import { groupIntoIncidents, type PastIncident } from './grouping.ts';
import { readHistory } from './history.ts';
import { Timeline } from './timeline.ts';

export interface Question {
  readonly config: Config;
  readonly since: Date;
  readonly until: Date;
  /** Only this service's incidents. */
  readonly service?: string;
}

/** The incidents of a time, before any evidence is read. */
export interface Survey {
  readonly region: string;
  readonly timeline: Timeline;
  readonly incidents: readonly PastIncident[];
  /** Sentences on what became no incident, and on what could not be read. */
  readonly remarks: readonly string[];
}

const named = (alarms: readonly { name: string }[]) =>
  list([...new Set(alarms.map(({ name }) => name))].map((name) => quote(name, 60)));

export async function survey(question: Question, onPage: (items: number) => void): Promise<Survey> {
  const { config, since, until, service: only } = question;
  // An incident that was open when the window began may have taken its first alarms.
  const longestOpen = Math.max(...servicesOf(config).map(({ approval }) => approval.expiresAfter));
  const history = await readHistory(new Date(since.getTime() - longestOpen), until, onPage).catch((error: unknown) => {
    const right = isDenial(error) ? ' It takes cloudwatch:DescribeAlarmHistory on "*".' : '';
    throw new Refusal(503, `The alarm history could not be read: ${reasonOf(error).replace(/\.$/, '')}.${right}`);
  });
  let undefinedBecause: string | undefined;
  const defined = await describeAlarms({}).catch((error: unknown) => {
    undefinedBecause = reasonOf(error);
    return [];
  });
  const region = await regionName();
  const timeline = new Timeline(defined, history.transitions, region);

  const isWanted = (service?: { name: string }) => service !== undefined && (only ?? service.name) === service.name;
  const isInWindow = ({ at }: { at: string }) => new Date(at) >= since;
  const isTaken = (alarm: Alarm) => isWanted(serviceFor(config, labelled(alarm)));
  const grouped = groupIntoIncidents(timeline.routes(config));
  const incidents = grouped.incidents.filter(({ service, firings }) => isWanted(service) && firings.some(isInWindow));
  const passedOver = grouped.passedOver.filter(
    ({ alert, service }) => isInWindow(alert) && (!only || isWanted(service)),
  );
  const isShown = (name: string) =>
    incidents.some(({ at, firings }) => at < since && firings.some((one) => one.name === name));
  const earlier = timeline.firingBefore(since).filter((alarm) => isTaken(alarm) && !isShown(alarm.name));

  const remarks = [
    !timeline.alarms.some(isTaken) &&
      `No CloudWatch alarm in ${region} matches ${only ?? 'any service'}. Check "alarms" in the configuration, and --region. Alertmanager and Grafana keep no history that a backtest can read.`,
    ...remarksOn(passedOver),
    earlier.length > 0 && `Already firing when this window began, and so not diagnosed for that: ${named(earlier)}.`,
    history.cut && `The oldest part of the alarm history was not read: ${history.cut}.`,
    history.unreadable > 0 && `${plural(history.unreadable, 'item')} of the alarm history could not be read.`,
    undefinedBecause &&
      `Alarms were matched by name alone, as their definitions could not be read: ${undefinedBecause}.`,
  ];
  return { region, timeline, incidents, remarks: remarks.filter((remark) => typeof remark === 'string') };
}

function remarksOn(passedOver: readonly Routed[]): string[] {
  const groups = {
    'matched no service': passedOver.filter(({ service }) => !service),
    'opened nothing, being ignored or suppressed': passedOver.filter(({ service }) => service),
  };
  return Object.entries(groups)
    .filter(([, routes]) => routes.length > 0)
    .map(([fate, routes]) => `${plural(routes.length, 'alarm')} ${fate}: ${named(routes.map(({ alert }) => alert))}.`);
}
