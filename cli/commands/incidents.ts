import { type Command, Option } from 'commander';
import { type ApiClient, ApiError } from '../../shared/contract/client.ts';
import type { IncidentSummary } from '../../shared/contract/incident.ts';
import type { ListQuery } from '../../shared/contract/routes.ts';
import { statusSchema } from '../../shared/incident/records.ts';
import { plural } from '../../shared/text.ts';
import { withApi } from '../connect/with-api.ts';
import { optionsOf, whereaboutsOf, wholeNumber } from '../options.ts';
import { renderBlackboard } from '../render/blackboard.ts';
import { renderIncident, renderList } from '../render/incident.ts';
import { section } from '../render/layout.ts';
import { renderTrace } from '../render/trace.ts';
import { print } from '../terminal.ts';

const PAGE = 200;
const READS = { reads: true };

/** The commands that only look: `list`, `show` and `log`. */
export function addIncidentViews(program: Command): void {
  program
    .command('list')
    .description('list incidents, newest first')
    .option('--limit <number>', 'how many at most', wholeNumber(1, 1_000_000), 100)
    .option('--service <name>', "only this service's")
    .addOption(new Option('--status <status>', 'only those with this status').choices(statusSchema.options))
    .addOption(new Option('--needs <whom>', 'only those that ended with the service still broken').choices(['person']))
    .action(async (_own, command: Command) => {
      const options = optionsOf<ListQuery>(command);
      const read = (api: ApiClient) => Promise.all([listAll(api, options), options.json ? [] : renderUnheard(api)]);
      const [incidents, unheard] = await withApi(options, ({ api }) => read(api), READS);
      print(options, incidents, () => [renderList(incidents), ...unheard].join('\n\n'));
    });

  program
    .command('show')
    .description('show one incident')
    .argument('<id>')
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf(command);
      const incident = await withApi(options, ({ api }) => api.incident(id), READS);
      print(options, incident, () =>
        [renderTrace(incident), renderIncident(incident, whereaboutsOf(options))].filter(Boolean).join('\n\n'),
      );
    });

  program
    .command('log')
    .description("print an incident's blackboard, the record of every step")
    .argument('<id>')
    .option('--field <name>', "only this field's history")
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf<{ field?: string }>(command);
      const all = await withApi(options, ({ api }) => api.log(id), READS);
      const entries = all.filter(({ field }) => options.field === undefined || field === options.field);
      print(options, entries, () => renderBlackboard(entries));
    });
}

async function renderUnheard(api: ApiClient): Promise<string[]> {
  const [unmatched, unheard] = await Promise.all([
    api.unmatchedAlarms(),
    // A stack of an earlier version has no such route.
    api
      .unheard()
      .catch((error: unknown) =>
        error instanceof ApiError && error.status === 404 ? undefined : Promise.reject(error),
      ),
  ]);
  const { notices = [], payloads = [], muted = [] } = unheard ?? {};
  const times = ({ count, lastAt }: { count: number; lastAt: string }) => `${plural(count, 'time')}, last at ${lastAt}`;
  return [
    ...section(
      'Notices not delivered',
      notices.map(({ incident, service, detail }) => `${incident} on ${service}: ${detail}`),
    ),
    ...section(
      'Alarm payloads not taken whole',
      payloads.map((payload) => `${payload.reason} (${times(payload)})`),
    ),
    ...section(
      'Alarms that match no service',
      unmatched.map((alarm) => `${alarm.name}: ${times(alarm)}`),
    ),
    ...section(
      'Muted alarms, and others kept quiet',
      muted.map((alarm) => `${alarm.name}: ${times(alarm)}`),
    ),
  ];
}

async function listAll(api: ApiClient, { service, status, needs, limit }: ListQuery): Promise<IncidentSummary[]> {
  const found: IncidentSummary[] = [];
  let before: string | undefined;
  do {
    const page = await api.list({ service, status, needs, before, limit: Math.min(limit - found.length, PAGE) });
    found.push(...page.incidents);
    before = page.next;
  } while (before && found.length < limit);
  return found;
}
