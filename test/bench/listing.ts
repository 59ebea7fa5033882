import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileAsClosed } from '../../functions/storage/incident-lists.ts';
import { startEngine } from '../../local/engine/engine.ts';
import { machineUser } from '../../local/engine/local-callers.ts';
import { configSchema } from '../../shared/config/config.ts';
import { createClient } from '../../shared/contract/client.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { summaryOf } from '../../shared/incident/view.ts';
import { alarmEvent } from '../support/alarm-event.ts';
import { failingService, inParallel, inScratchFolder, listen, median, quietLog, row, timed } from './measuring.ts';

const RUNS = 41;
const PAGE = 20;

/** An engine with so many closed incidents, each a copy of one that really ran. A quarter match each pair of filters. */
async function engineWith(count, dataFolder, operations) {
  const url = await listen((_request, response) => response.writeHead(503).end());
  const config = configSchema.parse({ services: { a: failingService('a', url, { runbook: [] }) } });
  const aroundCall = (call, send) => operations.add(call.operation) && send();
  const engine = await startEngine({ config, dataFolder, log: quietLog, taps: { aroundCall } });
  const api = createClient({
    url: 'http://127.0.0.1',
    fetch: (target, init) => engine.fetch(new Request(target, init), machineUser()),
  });
  const first = await api.investigate({ service: 'a' });
  await engine.settled();
  const { state } = await engine.runtime.boards.open(first.id);

  const ids = Array.from({ length: count - 1 }, (_, n) => newIncidentId(new Date(Date.now() - (n + 1) * 3_600_000)));
  await inParallel(ids.entries(), 16, async ([n, id]) => {
    const board = engine.runtime.boards.unread(id);
    const opened = { ...state.opened, id, service: n % 2 ? 'a' : 'b' };
    await board.write('bench', {
      ...state,
      opened,
      ending: { ...state.ending, status: n % 4 < 2 ? 'resolved' : 'escalated' },
    });
    await fileAsClosed(engine.runtime.control, summaryOf(board));
  });
  return { engine, api, ids };
}

const listed =
  (query) =>
  async ({ api }) =>
    assert.equal((await api.list({ ...query, limit: PAGE })).incidents.length, PAGE);
const TASKS = {
  'Listing a page': listed({}),
  'Listing by service': listed({ service: 'b' }),
  'Listing by status': listed({ status: 'resolved' }),
  'Listing by both': listed({ service: 'b', status: 'resolved' }),
  'Showing an incident': ({ api, ids }, run) => api.incident(ids[Math.floor((run / RUNS) * ids.length)]),
  'Opening a new incident': ({ api }, run) => api.deliverAlarm(alarmEvent(`a/${run}`)),
};

export const measureListing = () =>
  inScratchFolder(async (folder) => {
    const operations = new Set();
    const stores = [
      await engineWith(100, join(folder, 'few'), operations),
      await engineWith(10_000, join(folder, 'many'), operations),
    ];
    const rows = [];
    for (const [what, task] of Object.entries(TASKS)) {
      const times = [[], []];
      for (let run = 0; run < RUNS; run++) {
        for (const [n, store] of stores.entries()) {
          times[n].push(await timed(() => task(store, run)));
          await store.engine.settled();
        }
      }
      const [few, many] = times.map(median);
      rows.push(row(what, many / few, 1.5, `${many.toFixed(1)} ms with 10,000 against ${few.toFixed(1)} ms with 100`));
    }
    for (const { engine } of stores) await engine.stop();
    assert(!operations.has('Scan'), 'a table was scanned');
    return rows;
  });
