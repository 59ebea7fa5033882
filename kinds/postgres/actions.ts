import type { Client } from 'pg';
import * as z from 'zod';
import type { Actions } from '../../functions/actions/action.ts';
import { codeOf } from '../../shared/errors.ts';
import { sourceOfAction } from '../database/login.ts';
import { type Server, type Unblocker, unblockAction } from '../database/unblock.ts';
import { readBlockers } from './blockers.ts';
import { inReadOnlyTransaction, withPostgres } from './connection.ts';
import { exactTime } from './statements.ts';
import { resolveTarget } from './target.ts';

const identitySchema = z.object({ pid: z.number(), backendStart: z.string(), transactionStart: z.string().nullable() });
type Identity = z.infer<typeof identitySchema>;

// A pid is used again, and a pooled connection goes on to other transactions, so all three must match.
const SAME_TRANSACTION = `
  FROM pg_stat_activity a
  WHERE a.pid = $1 AND ${exactTime('a.backend_start')} = $2 AND ${exactTime('a.xact_start')} IS NOT DISTINCT FROM $3`;
const TERMINATE = `SELECT pg_terminate_backend(a.pid) AS ended ${SAME_TRANSACTION}`;
const PRESENT = `SELECT 1 ${SAME_TRANSACTION}`;

const GRANTS = "the action's user needs pg_monitor and pg_signal_backend, and only a superuser may end a superuser";

export const actions = {
  'postgres-terminate-blockers'(config, service) {
    const dependency = service.dependencies[config.dependency];
    if (dependency?.type !== 'postgres') throw new Error(`${config.dependency} is not a PostgreSQL dependency`);
    return unblockAction(postgres, config.dependency, sourceOfAction(config, dependency));
  },
} satisfies Actions;

const postgres: Unblocker<Identity> = {
  identitySchema,
  identify: ({ pid, backendStart, transactionStart }) => ({ pid, backendStart, transactionStart }),
  objection({ pid, user, backendStart, query }) {
    if (pid === 0) return 'a prepared transaction holds the lock: see pg_prepared_xacts, and commit it or roll it back';
    if (!backendStart) {
      return `pid ${pid} is hidden from Pizarra, which ends only what it can identify: GRANT pg_monitor`;
    }
    return user ? undefined : `pid ${pid} is the server's own work (${query})`;
  },
  connect: async (source, signal, work) =>
    withPostgres(await resolveTarget(source), signal, (client) => work(serverAt(client))),
};

function serverAt(client: Client): Server<Identity> {
  const valuesOf = ({ pid, backendStart, transactionStart }: Identity) => [pid, backendStart, transactionStart];
  return {
    async blockers(approved) {
      const { blockers } = await inReadOnlyTransaction(client, () => readBlockers(client, true));
      if (blockers.some(({ pid, backendStart }) => !backendStart && approved.some((session) => session.pid === pid))) {
        throw new Error(GRANTS);
      }
      return blockers;
    },

    async end(session) {
      try {
        const { rows } = await client.query<{ ended: boolean }>(TERMINATE, valuesOf(session));
        return rows[0]?.ended ? 'ended' : 'gone';
      } catch (error) {
        if (codeOf(error) !== '42501') throw error;
        return { denied: GRANTS };
      }
    },

    async present(sessions) {
      const found: Identity[] = [];
      for (const session of sessions) {
        if ((await client.query(PRESENT, valuesOf(session))).rowCount) found.push(session);
      }
      return found;
    },
  };
}
