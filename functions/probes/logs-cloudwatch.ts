import { arnIn, type Named, named } from '../../shared/aws/names.ts';
import { TROUBLE_FILTERS } from '../../shared/logs/search-terms.ts';
import { createLogSummary } from '../../shared/logs/summary.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';
import { plural } from '../../shared/text.ts';
import { reasonOf } from '../aws/errors.ts';
import { links } from '../aws/links.ts';
import type { LogEvent } from '../aws/logs.ts';
import { regionName } from '../aws/region.ts';
import { Omissions } from './omissions.ts';
import type { Probe, ProbeScope } from './probe.ts';
import { alsoLookingBack } from './wrapped-probe.ts';

/** How long before the incident is read, to tell a new error from one that was always there. */
const BASELINE_MS = 45 * 60_000;
/** CloudWatch Logs searches newest first only from here on. */
const EARLIEST = Date.UTC(2024, 0, 1);
/** Each search stops at whichever of these it reaches first. The searches for errors share their time. */
const LIMIT = { events: 20_000, characters: 8_000_000, ms: 8000 };

/** `isOwn` picks the service's streams out of a group that others write to as well. */
export function logGroupProbe(
  { service, config }: ProbeScope,
  groupName: string,
  isOwn = (_stream: string) => true,
): Probe {
  const group = named(groupName);
  return alsoLookingBack({
    key: `logs:${group.name}`,
    subject: service.name,
    needs: {
      rights: [{ actions: ['logs:FilterLogEvents'], resources: [arnIn(group, 'logs', `log-group:${group.name}:*`)] }],
    },
    pastNeeds: { rights: [{ actions: ['logs:DescribeLogGroups'], resources: ['*'] }] },
    async look(context) {
      const { since, sinceEvent, now, signal, request, past } = context;
      const startTime = Math.max(since.getTime() - BASELINE_MS, EARLIEST);
      const endTime = now.getTime();
      const omissions = new Omissions();
      if (since.getTime() < EARLIEST) omissions.note('nothing from before 2024 was read');

      const { events, reached } = await search(group, { startTime, endTime }, signal, omissions);
      if (reached !== undefined && reached > since.getTime()) {
        // A busy log spends the limit on its last minutes, and the line that matters may be the first of the incident.
        const older = { startTime: Math.max(since.getTime(), EARLIEST), endTime: reached };
        const errors = await searchForErrors(group, older, signal, omissions);
        omissions.note(wordsForCut(events.length, reached, errors.whole));
        for (const event of errors.events) events.push(event);
      } else if (reached !== undefined) {
        omissions.note(
          `the lines from before ${sinceEvent ?? 'the incident'} were read back to ${new Date(reached).toISOString()} only`,
        );
      }

      const own = eachOnce(events).filter(({ stream, at }) => isOwn(stream) && !(past && at > endTime));
      const doubt =
        past && own.length === 0 && (await (await import('./past-silence.ts')).doubtAboutSilence(group, context));
      if (doubt) return { status: 'failed', summary: doubt };

      const redact = createRedactor(config).text;
      const summary = createLogSummary({
        source: group.name,
        since,
        sinceEvent,
        now,
        tailLines: request?.lines,
        redact,
      });
      for (const { message, at, stream } of own.sort(oldestFirst)) summary.add(message, at, stream);
      const region = await regionName(group.region);
      return {
        ...summary.finish(omissions.partial),
        query: `logs filter-log-events --log-group-name ${group.name} --start-time ${startTime} --end-time ${endTime}`,
        link: links.logs(region, group.name, since.getTime(), endTime),
      };
    },
  });
}

function wordsForCut(events: number, reached: number, errorsAreWhole: boolean): string {
  const errors = `${errorsAreWhole ? 'those with' : 'at most some that have'} a word for an error`;
  if (events === 0) return `the search was cut short before its first event, and the only lines read were ${errors}`;
  const newest = events === 1 ? 'event was' : `${plural(events, 'event')} were`;
  return `only the newest ${newest} read, back to ${new Date(reached).toISOString()}, and before that ${errors}`;
}

/** The lines of a stack trace share a millisecond, and their ids, which are numbers, keep them in order. */
function oldestFirst(a: LogEvent, b: LogEvent): number {
  return a.at - b.at || a.id.length - b.id.length || a.id.localeCompare(b.id);
}

/** Searches overlap, and a page whose token comes back unchanged may be given twice. */
function eachOnce(events: readonly LogEvent[]): LogEvent[] {
  return [...new Map(events.map((event, index) => [event.id ? `${event.stream} ${event.id}` : index, event])).values()];
}

async function searchForErrors(
  group: Named,
  window: { startTime: number; endTime: number },
  signal: AbortSignal,
  omissions: Omissions,
) {
  const deadline = Date.now() + LIMIT.ms;
  const found: LogEvent[][] = [];
  let whole = true;
  for (const filterPattern of TROUBLE_FILTERS) {
    const read = () => search(group, { ...window, filterPattern }, signal, omissions, deadline);
    const some = Date.now() < deadline ? await omissions.optional('Older errors', read()) : undefined;
    whole &&= some !== undefined && some.reached === undefined;
    if (!some) break;
    found.push(some.events);
  }
  return { events: found.flat(), whole };
}

/** The newest events in a window. Where it was cut short, `reached` is the time that it got back to. */
async function search(
  group: Named,
  window: { startTime: number; endTime: number; filterPattern?: string },
  signal: AbortSignal,
  omissions: Omissions,
  deadline = Date.now() + LIMIT.ms,
): Promise<{ events: LogEvent[]; reached?: number }> {
  const { searchLogs } = await import('../aws/logs.ts');
  const events: LogEvent[] = [];
  let [pages, characters, reached] = [0, 0, window.endTime];
  try {
    for await (const page of searchLogs(group, window, signal)) {
      pages++;
      for (const event of page.events) {
        events.push(event);
        characters += event.message.length;
        reached = Math.min(reached, event.at);
      }
      if (page.last) return { events };
      if (events.length >= LIMIT.events || characters >= LIMIT.characters || Date.now() >= deadline) break;
    }
  } catch (error) {
    if (pages === 0)
      throw new Error(`The log group ${group.name} could not be read: ${reasonOf(error)}`, { cause: error });
    omissions.failed('Older events', error);
  }
  return { events, reached };
}
