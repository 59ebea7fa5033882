import assert from 'node:assert/strict';
import { join } from 'node:path';
import { catchUpTrackRecord } from '../../functions/track-record/catch-up.ts';
import { countIncident } from '../../functions/track-record/count-incident.ts';
import { startEngine } from '../../local/engine/engine.ts';
import { machineUser } from '../../local/engine/local-callers.ts';
import { configSchema } from '../../shared/config/config.ts';
import { CAUSES } from '../../shared/incident/causes.ts';
import { ENDS, writeEndedIncident } from '../support/ended-incident.ts';
import { inParallel, inScratchFolder, median, quietLog, row, timed } from './measuring.ts';

const RUNS = 101;
const DAY_MS = 86_400_000;
const SERVICES = 30;
const CAUSES_EACH = 5;
const ALARM_NAMES = 3000;

async function engineWith(count, days, dataFolder, calls) {
  const aroundCall = (call, send) => calls.add(`${call.operation} ${call.input.TableName}`) && send();
  const engine = await startEngine({ config: configSchema.parse({}), dataFolder, log: quietLog, taps: { aroundCall } });
  const now = Date.now();
  await inParallel(Array(count).keys(), 16, async (n) => {
    const board = await writeEndedIncident(engine.runtime, {
      ms: now - ((n + 0.5) / count) * days * DAY_MS,
      service: `service-${n % SERVICES}`,
      cause: CAUSES[Math.floor(n / SERVICES) % CAUSES_EACH],
      end: ENDS[n % 7 ? n % ENDS.length : 0],
      alarms: [`errors-of-route-${n % ALARM_NAMES}`],
    });
    await countIncident(engine.runtime, board);
  });
  await catchUpTrackRecord(engine.runtime, Number.POSITIVE_INFINITY);
  return engine;
}

/** The request to the API itself, without the start of a process, which would hide any difference. */
async function compare(folder, days, windows) {
  const calls = new Set();
  const engines = [];
  for (const count of [100, 10_000])
    engines.push(await engineWith(count, days, join(folder, `${days}-${count}`), calls));
  calls.clear();
  const rows = [];
  for (const since of windows) {
    const times = [[], []];
    for (let run = 0; run < RUNS; run++) {
      for (const [n, engine] of engines.entries()) {
        const ask = () => engine.fetch(new Request(`http://127.0.0.1/api/stats?since=${since}`), machineUser());
        times[n].push(await timed(async () => assert((await (await ask()).json()).incidents > 0)));
      }
    }
    const [few, many] = times.map(median);
    const detail = `${many.toFixed(1)} ms with 10,000 against ${few.toFixed(1)} ms with 100`;
    rows.push(row(`Stats of ${since}, over ${days}d`, many / few, 2, detail));
  }
  for (const engine of engines) await engine.stop();
  assert.deepEqual([...calls].sort(), ['GetItem Control', 'Query Control']);
  return rows;
}

export const measureStats = () =>
  inScratchFolder(async (folder) => [
    ...(await compare(folder, 1, ['30d', '12h'])),
    ...(await compare(folder, 30, ['30d', '7d'])),
    ...(await compare(folder, 90, ['30d', '90d'])),
    ...(await compare(folder, 365, ['30d', '365d'])),
  ]);
