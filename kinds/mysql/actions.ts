import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Actions } from '../../functions/actions/action.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Session } from '../../shared/evidence/database.ts';
import { sourceOfAction } from '../database/login.ts';
import { type Server, type Unblocker, unblockAction } from '../database/unblock.ts';
import { readLocks } from './blockers.ts';
import { type Client, errnoOf, withMysql } from './connection.ts';
import { type Activity, ENDING, readActivity, STALE, sessionOf } from './sessions.ts';
import { resolveTarget } from './target.ts';

// Ids start again after a restart or a failover, and a pooled connection goes on to other transactions.
const identitySchema = z.object({
  pid: z.number(),
  user: z.string(),
  client: z.string(),
  transactionStart: z.string().nullable(),
});
type Identity = z.infer<typeof identitySchema>;

/** RDS gives most users no right to KILL another's session, but has a procedure that does it. */
const WAYS_TO_KILL = ['KILL CONNECTION ?', 'CALL mysql.rds_kill(?)'];
const NO_SUCH_THREAD = 1094;
/** Not this user's thread, a missing right, no such procedure, and no right to run it. */
const DENIED = [1095, 1227, 1305, 1370];
const GRANTS =
  "the action's user needs CONNECTION_ADMIN (MariaDB: CONNECTION ADMIN; RDS: EXECUTE on mysql.rds_kill), and SYSTEM_USER to end a user who has that";

const FRESH_TRIES = 8;

export const actions = {
  'mysql-terminate-blockers'(config, service) {
    const dependency = service.dependencies[config.dependency];
    if (dependency?.type !== 'mysql') throw new Error(`${config.dependency} is not a MySQL dependency`);
    return unblockAction(mysql, config.dependency, sourceOfAction(config, dependency));
  },
} satisfies Actions;

const identify = ({ pid, user, client = '', transactionStart }: Session) => ({ pid, user, client, transactionStart });

const mysql: Unblocker<Identity> = {
  identitySchema,
  identify,
  objection({ pid, user, state, internal }) {
    if (pid === 0) return 'a prepared transaction holds the lock: see XA RECOVER, and commit it or roll it back';
    if (internal) return `pid ${pid} is the server's own work or its replication (${user})`;
    return state === ENDING
      ? `pid ${pid} is being ended already, and keeps its locks until it has rolled back`
      : undefined;
  },
  sideEffects: ['A transaction keeps its locks while it rolls back, which can take longer than its writes did'],
  connect: async (source, signal, work) =>
    withMysql(await resolveTarget(source), signal, async (client) => {
      // What RDS's procedure does besides KILL is not published, and a read-only session could hinder it.
      await client.run('SET SESSION TRANSACTION READ WRITE');
      return work(serverAt(client));
    }),
};

function serverAt(client: Client): Server<Identity> {
  return {
    async blockers(approved) {
      const { blockers, untracedWaits, unseen } = await readLocks(client, await freshActivity(client), () => true);
      const seesOne = blockers.some(({ pid }) => approved.some((session) => session.pid === pid));
      if (!seesOne && untracedWaits) throw new Error(`for the action's user, ${unseen.join('; ')}`);
      return blockers;
    },

    async end(session) {
      for (const sql of WAYS_TO_KILL) {
        // KILL takes no condition, so the session is identified again right before each try.
        const activity = await freshActivity(client).catch(messageOf);
        if (typeof activity === 'string') return { denied: `it could not be identified again: ${activity}` };
        if (!isOpen(session, activity)) return 'gone';
        try {
          await client.run(sql, [session.pid]);
          return 'ended';
        } catch (error) {
          if (errnoOf(error) === NO_SUCH_THREAD) return 'gone';
          if (!DENIED.includes(errnoOf(error) ?? 0)) throw error;
        }
      }
      return { denied: GRANTS };
    },

    async present(sessions) {
      const activity = await freshActivity(client);
      const rollsBack = (session: Identity) =>
        activity.transactions.some(({ pid, start }) => pid === session.pid && start === session.transactionStart);
      return sessions.filter((session) => isOpen(session, activity) || rollsBack(session));
    },
  };
}

function isOpen(session: Identity, { threads }: Activity): boolean {
  return threads.some((thread) => isDeepStrictEqual(identify(sessionOf(thread)), session));
}

async function freshActivity(client: Client): Promise<Activity> {
  const activity = await readActivity(client, FRESH_TRIES);
  if (!activity.isFresh) throw new Error(STALE);
  return activity;
}
