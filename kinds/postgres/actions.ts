import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from 'pg';
import * as z from 'zod';
import type { Action, Actions, Progress } from '../../functions/actions/action.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import type { Service } from '../../shared/config/service.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import { type Blocker, isHoldingUp } from '../../shared/evidence/database.ts';
import { newestLooks, ofKind } from '../../shared/evidence/evidence.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import { plural, span } from '../../shared/text.ts';
import { databaseNeeds, sourceOfAction } from '../database/login.ts';
import { readBlockers } from './blockers.ts';
import { inReadOnlyTransaction, withPostgres } from './connection.ts';
import { exactTime } from './statements.ts';
import { resolveTarget } from './target.ts';

const parametersSchema = z.object({
  sessions: z.array(z.object({ pid: z.number(), backendStart: z.string(), transactionStart: z.string().nullable() })),
  allowMigrations: z.boolean(),
});
type Identity = z.infer<typeof parametersSchema>['sessions'][number];

// A pid is used again, and a pooled connection goes on to other transactions, so all three must match.
const SAME_TRANSACTION = `
  FROM pg_stat_activity a
  WHERE a.pid = $1 AND ${exactTime('a.backend_start')} = $2 AND ${exactTime('a.xact_start')} IS NOT DISTINCT FROM $3`;
const TERMINATE = `SELECT pg_terminate_backend(a.pid) AS ended ${SAME_TRANSACTION}`;
const PRESENT = `SELECT 1 ${SAME_TRANSACTION}`;

/** Waiters with a lock timeout come and go, so one look could miss a session that still blocks. */
const LOOKS = 8;
const LOOK_EVERY_MS = 250;
const GRANTS = "the action's user needs pg_monitor and pg_signal_backend, and only a superuser may end a superuser";

export const actions = { 'postgres-terminate-blockers': terminateBlockersAction } satisfies Actions;

function terminateBlockersAction(config: ActionConfigOf<'postgres-terminate-blockers'>, service: Service): Action {
  const dependency = service.dependencies[config.dependency];
  if (dependency?.type !== 'postgres') throw new Error(`${config.dependency} is not a PostgreSQL dependency`);
  const source = sourceOfAction(config, dependency);

  return {
    needs: { plan: {}, run: databaseNeeds(source) },
    timeoutMs: 120_000,

    async plan({ evidence, entry }) {
      const look = ofKind(newestLooks(evidence), 'postgres').findLast(({ subject }) => subject === config.dependency);
      const blockers = look?.data.blockers?.filter(isHoldingUp) ?? [];
      if (!look || blockers.length === 0) return { declined: `no session was seen blocking in ${config.dependency}` };
      const declined = blockers.map((blocker) => objectionTo(blocker, entry.allowMigrations)).find(Boolean);
      return declined ? { declined } : planFor(config.dependency, look.data.address, blockers, entry.allowMigrations);
    },

    async start(plan, { signal }) {
      const { sessions, allowMigrations } = parametersSchema.parse(plan.parameters);
      let acting = false;
      try {
        return await withPostgres(await resolveTarget(source), signal, async (client) => {
          const blockers = await stillBlocking(client, sessions);
          if (blockers.length === 0) return refused('none of the approved sessions still blocks another');
          const objection = blockers.map((blocker) => objectionTo(blocker, allowMigrations)).find(Boolean);
          if (objection) return refused(objection);
          acting = true;
          return terminate(client, blockers, sessions);
        });
      } catch (error) {
        if (acting) throw error;
        return refused(`could not check the sessions again: ${messageOf(error)}`);
      }
    },

    async poll(plan, { signal, handle }) {
      const { sessions } = parametersSchema.parse(plan.parameters);
      const left = await withPostgres(await resolveTarget(source), signal, (client) => present(client, sessions));
      if (handle) return followUp(handle, left);
      const remaining = `${left.length} of ${plural(sessions.length, 'approved session')}`;
      return { result: 'unknown', detail: `the action was interrupted; still open: ${remaining}` };
    },
  };
}

function objectionTo({ pid, user, backendStart, migration, query }: Blocker, allowMigrations: boolean) {
  if (pid === 0) return 'a prepared transaction holds the lock: see pg_prepared_xacts, and commit it or roll it back';
  if (!backendStart) return `pid ${pid} is hidden from Pizarra, which ends only what it can identify: GRANT pg_monitor`;
  if (!user) return `pid ${pid} is the server's own work (${query})`;
  if (!migration || allowMigrations) return undefined;
  return `pid ${pid} is running a migration (${query}), and the runbook entry does not set allowMigrations`;
}

function planFor(name: string, address: string, blockers: Blocker[], allowMigrations: boolean): Plan {
  const migrations = blockers.filter(({ migration }) => migration);
  const queued = new Map(blockers.flatMap(({ waiting }) => waiting.map((waiter) => [waiter.pid, waiter] as const)));
  return {
    summary: `End ${plural(blockers.length, 'blocking connection')} to ${name}`,
    target: `${name} at ${address}`,
    parameters: {
      sessions: blockers.map(({ pid, backendStart, transactionStart }) => ({ pid, backendStart, transactionStart })),
      allowMigrations,
    },
    details: blockers.map(
      ({ pid, user, application, state, ageSeconds, waiters, query }) =>
        `pid ${pid}, user ${user}, application ${application || '(unnamed)'}, ${state} for ${span(ageSeconds * 1000)}, ` +
        `${plural(waiters, 'waiter')}: ${query}`,
    ),
    sideEffects: [
      'Each open transaction is rolled back, and its client loses the connection',
      ...migrations.map(({ pid }) => `The migration in pid ${pid} is cut off, and may need cleaning up`),
      ...[...queued.values()]
        .filter(({ migration }) => migration)
        .map(({ pid, query }) => `The migration waiting in pid ${pid} is left alone, and will then run: ${query}`),
    ],
  };
}

async function stillBlocking(client: Client, sessions: Identity[]): Promise<Blocker[]> {
  for (let look = 1; ; look++) {
    const { blockers } = await inReadOnlyTransaction(client, () => readBlockers(client, true));
    if (blockers.some(({ pid, backendStart }) => !backendStart && sessions.some((session) => session.pid === pid))) {
      throw new Error(GRANTS);
    }
    const approved = blockers.filter((blocker) => sessions.some((session) => isSame(session, blocker)));
    if (approved.length > 0 || look === LOOKS) return approved;
    await sleep(LOOK_EVERY_MS);
  }
}

async function terminate(client: Client, blockers: Blocker[], approved: Identity[]): Promise<Progress> {
  const ended: Blocker[] = [];
  for (const blocker of blockers) {
    try {
      const { rows } = await client.query<{ ended: boolean }>(TERMINATE, valuesOf(blocker));
      if (rows[0]?.ended) ended.push(blocker);
    } catch (error) {
      if (codeOf(error) !== '42501') throw error;
      const detail = `may not end pid ${blocker.pid}: ${GRANTS}`;
      return ended.length > 0 ? { result: 'failed', detail: `ended ${pids(ended)}, but ${detail}` } : refused(detail);
    }
  }
  if (ended.length === 0) return refused('the approved sessions moved on by themselves');

  // The signal only asks a session to end.
  let left = await present(client, ended);
  for (let look = 1; left.length > 0 && look < LOOKS; look++) {
    left = await sleep(LOOK_EVERY_MS).then(() => present(client, ended));
  }
  if (left.length > 0) return { result: 'running', handle: ended.map(({ pid }) => pid).join() };
  const spared = approved.filter((session) => !ended.some((blocker) => isSame(session, blocker)));
  const note = spared.length > 0 ? `; left ${pids(spared)}, no longer blocking` : '';
  return { result: 'succeeded', detail: `ended ${pids(ended)}${note}` };
}

/** The handle lists the pids that were told to end. */
function followUp(handle: string, left: Identity[]): Progress {
  const told = handle.split(',').map((pid) => ({ pid: Number(pid) }));
  const lingering = left.some((session) => told.some(({ pid }) => pid === session.pid));
  return lingering ? { result: 'running', handle } : { result: 'succeeded', detail: `ended ${pids(told)}` };
}

async function present(client: Client, sessions: Identity[]): Promise<Identity[]> {
  const found: Identity[] = [];
  for (const session of sessions) if ((await client.query(PRESENT, valuesOf(session))).rowCount) found.push(session);
  return found;
}

const valuesOf = ({ pid, backendStart, transactionStart }: Identity) => [pid, backendStart, transactionStart];
const isSame = (a: Identity, b: Identity) => valuesOf(a).join() === valuesOf(b).join();
const pids = (sessions: { pid: number }[]) => sessions.map(({ pid }) => `pid ${pid}`).join(', ');
const refused = (detail: string): Progress => ({ result: 'refused', detail });
