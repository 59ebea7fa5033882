import { randomUUID } from 'node:crypto';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { onTestFinished } from 'vitest';
import { fileIncident } from '../../../functions/filing/file-incident.ts';
import { createRuntime } from '../../../functions/runtime.ts';
import { readStats } from '../../../functions/track-record/stats.ts';
import { LOCAL_TABLES, openDatabase } from '../../../local/engine/database.ts';
import { clientOptionsFor, gatewayTo } from '../../../local/engine/gateway.ts';
import { configSchema } from '../../../shared/config/config.ts';
import { writeEndedIncident } from '../../support/ended-incident.ts';
import { scratchFolder } from '../../support/pizarra.ts';

export const NOW = Date.parse('2026-06-15T12:00:00Z');
export const MINUTE = 60_000;
export const DAY = 86_400_000;

/** The tables on disk, with no workflow. `store.tap` can be set to stand between the SDK and them. */
export async function openStore() {
  const database = await openDatabase(scratchFolder(), () => {});
  onTestFinished(() => database.close());
  const answer = gatewayTo({ DynamoDB_20120810: database.operate });
  const runtime = createRuntime({
    config: configSchema.parse({ services: { shop: { endpoints: [{ url: 'http://127.0.0.1:1' }] } } }),
    client: new DynamoDBClient(clientOptionsFor((call) => store.tap?.(call, () => answer(call)) ?? answer(call))),
    tables: LOCAL_TABLES,
    now: () => new Date(NOW),
  });
  const store = {
    runtime,
    tap: undefined,
    stats: (sinceMs = 0, forMs = 60_000) => readStats(runtime, { since: new Date(sinceMs) }, forMs),
    async end(given = {}) {
      const board = await writeEndedIncident(runtime, { ms: NOW - DAY, ...given });
      await fileIncident(runtime, board);
      return board;
    },
    async change(board, fields) {
      await board.write('test', fields);
      await fileIncident(runtime, board);
    },
  };
  return store;
}

export const note = (fields, ms = NOW) => ({
  [`note:${randomUUID()}`]: { by: 'approver@example.com', at: new Date(ms).toISOString(), ...fields },
});
