import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Action, Progress } from '../../functions/actions/action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import { messageOf } from '../../shared/errors.ts';
import { databaseChecks } from '../../shared/evidence/across-kinds.ts';
import { type Blocker, isHoldingUp } from '../../shared/evidence/database.ts';
import { newestLooks } from '../../shared/evidence/evidence.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import { plural, span } from '../../shared/text.ts';
import type { DatabaseSource } from './config.ts';
import { databaseNeeds } from './login.ts';

/** What tells one transaction from every other. It goes into the plan, and so into its digest. */
type AnyIdentity = { pid: number } & Record<string, string | number | null>;

/** What an engine brings to the action that ends blocking sessions. */
export interface Unblocker<Identity extends AnyIdentity> {
  readonly identitySchema: z.ZodType<Identity>;
  identify(blocker: Blocker): Identity;
  /** Why this session is never ended, whatever the runbook allows. */
  objection(blocker: Blocker): string | undefined;
  /** Besides the rollback, which every engine has. */
  readonly sideEffects?: readonly string[];
  connect(
    source: DatabaseSource,
    signal: AbortSignal,
    work: (server: Server<Identity>) => Promise<Progress>,
  ): Promise<Progress>;
}

export interface Server<Identity> {
  /** Throws where the action's user cannot see enough to tell whether the approved sessions are among them. */
  blockers(approved: readonly Identity[]): Promise<Blocker[]>;
  /** Ends the session if it is still in that transaction. `denied` says why nothing was done. */
  end(session: Identity): Promise<'ended' | 'gone' | { readonly denied: string }>;
  present(sessions: readonly Identity[]): Promise<Identity[]>;
}

/** Waiters with a lock timeout come and go, so one look could miss a session that still blocks. */
const LOOKS = 8;
const LOOK_EVERY_MS = 250;

/** Ends the sessions at the roots of the blocking chains of the dependency `name`, connecting to `source`. */
export function unblockAction<Identity extends AnyIdentity>(
  engine: Unblocker<Identity>,
  name: string,
  source: DatabaseSource,
): Action {
  const parametersSchema = z.object({ sessions: z.array(engine.identitySchema), allowMigrations: z.boolean() });
  const objectionTo = (blockers: Blocker[], allowMigrations: boolean) =>
    blockers.map((blocker) => engine.objection(blocker) ?? migrationIn(blocker, allowMigrations)).find(Boolean);

  return {
    needs: { plan: {}, run: databaseNeeds(source) },
    timeoutMs: 120_000,

    async plan({ evidence, entry }) {
      const allowMigrations = entry?.allowMigrations ?? false;
      const look = databaseChecks(newestLooks(evidence)).findLast(({ subject }) => subject === name);
      const blockers = look?.data.blockers?.filter(isHoldingUp) ?? [];
      if (!look || blockers.length === 0) return { declined: `no session was seen blocking in ${name}` };
      const declined = objectionTo(blockers, allowMigrations);
      if (declined) return { declined };
      return {
        summary: `End ${plural(blockers.length, 'blocking connection')} to ${name}`,
        target: `${name} at ${look.data.address}`,
        parameters: { sessions: blockers.map(engine.identify), allowMigrations },
        details: blockers.map(detailOf),
        undo: cannotUndo('A connection that was ended, and its transaction, cannot be brought back.'),
        sideEffects: [...sideEffectsOf(blockers), ...(engine.sideEffects ?? [])],
      };
    },

    async start(plan, { signal }) {
      const { sessions, allowMigrations } = parametersSchema.parse(plan.parameters);
      const isApproved = (blocker: Blocker) => includes(sessions, engine.identify(blocker));
      let acting = false;
      try {
        return await engine.connect(source, signal, async (server) => {
          const blockers = await lookUntil(
            async () => (await server.blockers(sessions)).filter(isApproved),
            (found) => found.length > 0,
          );
          if (blockers.length === 0) return refused('none of the approved sessions still blocks another');
          const objection = objectionTo(blockers, allowMigrations);
          if (objection) return refused(objection);
          acting = true;
          return terminate(server, blockers.map(engine.identify), sessions);
        });
      } catch (error) {
        if (acting) throw error;
        return refused(`could not check the sessions again: ${messageOf(error)}`);
      }
    },

    async poll(plan, { signal, handle }) {
      const { sessions } = parametersSchema.parse(plan.parameters);
      return engine.connect(source, signal, async (server) => {
        const left = await server.present(sessions);
        if (handle) return followUp(handle, left);
        const remaining = `${left.length} of ${plural(sessions.length, 'approved session')}`;
        return { result: 'unknown', detail: `the action was interrupted; still open: ${remaining}` };
      });
    },
  };
}

function migrationIn({ pid, migration, query }: Blocker, allowMigrations: boolean): string | undefined {
  if (!migration || allowMigrations) return undefined;
  return `pid ${pid} is running a migration (${query}), and the runbook entry does not set allowMigrations`;
}

function detailOf({ pid, user, application, state, ageSeconds, waiters, query }: Blocker): string {
  const session = `pid ${pid}, user ${user}, application ${application || '(unnamed)'}`;
  return `${session}, ${state} for ${span(ageSeconds * 1000)}, ${plural(waiters, 'waiter')}${query && `: ${query}`}`;
}

function sideEffectsOf(blockers: Blocker[]): Plan['sideEffects'] {
  const queued = new Map(blockers.flatMap(({ waiting }) => waiting.map((waiter) => [waiter.pid, waiter] as const)));
  return [
    'Each open transaction is rolled back, and its client loses the connection',
    ...blockers
      .filter(({ migration }) => migration)
      .map(({ pid }) => `The migration in pid ${pid} is cut off, and may need cleaning up`),
    ...[...queued.values()]
      .filter(({ migration }) => migration)
      .map(({ pid, query }) => `The migration waiting in pid ${pid} is left alone, and will then run: ${query}`),
  ];
}

async function terminate<Identity extends AnyIdentity>(
  server: Server<Identity>,
  blocking: Identity[],
  approved: Identity[],
): Promise<Progress> {
  const ended: Identity[] = [];
  for (const session of blocking) {
    const outcome = await server.end(session);
    if (outcome === 'ended') ended.push(session);
    else if (outcome !== 'gone') {
      const detail = `may not end pid ${session.pid}: ${outcome.denied}`;
      return ended.length > 0 ? { result: 'failed', detail: `ended ${pids(ended)}, but ${detail}` } : refused(detail);
    }
  }
  if (ended.length === 0) return refused('the approved sessions moved on by themselves');

  // A session is only asked to end, and it rolls back first.
  const left = await lookUntil(
    () => server.present(ended),
    (found) => found.length === 0,
  );
  if (left.length > 0) return { result: 'running', handle: ended.map(({ pid }) => pid).join() };
  const spared = approved.filter((session) => !includes(ended, session));
  const note = spared.length > 0 ? `; left ${pids(spared)}, no longer blocking` : '';
  return { result: 'succeeded', detail: `ended ${pids(ended)}${note}` };
}

/** Gives the first result that settles the matter, or else the last. */
async function lookUntil<Result>(look: () => Promise<Result>, settles: (result: Result) => boolean): Promise<Result> {
  for (let looks = 1; ; looks++) {
    const result = await look();
    if (settles(result) || looks === LOOKS) return result;
    await sleep(LOOK_EVERY_MS);
  }
}

/** The handle lists the pids that were told to end. */
function followUp(handle: string, left: AnyIdentity[]): Progress {
  const told = handle.split(',').map((pid) => ({ pid: Number(pid) }));
  const lingering = left.some((session) => told.some(({ pid }) => pid === session.pid));
  return lingering ? { result: 'running', handle } : { result: 'succeeded', detail: `ended ${pids(told)}` };
}

const includes = (all: AnyIdentity[], one: AnyIdentity) => all.some((other) => isDeepStrictEqual(other, one));
const pids = (sessions: { pid: number }[]) => sessions.map(({ pid }) => `pid ${pid}`).join(', ');
const refused = (detail: string): Progress => ({ result: 'refused', detail });
