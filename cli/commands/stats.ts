import { type Command, InvalidArgumentError } from 'commander';
import { type ApiClient, ApiError } from '../../shared/contract/client.ts';
import { DEFAULT_WINDOW, fetchStats, type Stats, startOfWindow, WINDOW_HINT } from '../../shared/contract/stats.ts';
import { Refusal } from '../../shared/errors.ts';
import { plural } from '../../shared/text.ts';
import { withApi } from '../connect/with-api.ts';
import { optionsOf, whereaboutsOf } from '../options.ts';
import { renderStats } from '../render/stats.ts';
import { print, say } from '../terminal.ts';

const PATIENCE_MS = 120_000;

interface StatsOptions {
  readonly since?: string;
  readonly service?: string;
}

export function addStats(program: Command): void {
  program
    .command('stats')
    .description('the track record: how often the diagnosis was right, and how often the fix worked')
    .option('--since <time>', `how far back: 12h, 90d, or 2026-03-01T02:30Z (default: ${DEFAULT_WINDOW})`, parseStart)
    .option('--service <name>', "only this service's")
    .action(async (_own, command: Command) => {
      const options = optionsOf<StatsOptions>(command);
      const stats = await withApi(options, ({ api }) => wholeStats(api, options), { reads: true });
      print(options, stats, () => renderStats(stats, whereaboutsOf(options)));
    });
}

function parseStart(text: string): string {
  const now = new Date();
  const since = startOfWindow(text, now);
  if (!since) throw new InvalidArgumentError(`Give ${WINDOW_HINT}.`);
  if (since > now) throw new InvalidArgumentError('That time is yet to come.');
  return since.toISOString();
}

/** After an upgrade, each request counts some more of the stored incidents. */
async function wholeStats(api: ApiClient, { since, service }: StatsOptions): Promise<Stats> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    const stats = await fetchStats(api, since, service).catch(explainOlderVersion);
    if (stats.complete || performance.now() > deadline) return stats;
    say(`Counting what was stored earlier: ${plural(stats.incidents, 'incident')} so far.`);
  }
}

function explainOlderVersion(error: unknown): never {
  if (!(error instanceof ApiError && error.status === 404)) throw error;
  throw new Refusal(404, 'That responder runs a version that keeps no track record. Deploy it, or start it, again.');
}
