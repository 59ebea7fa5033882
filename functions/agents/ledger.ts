import * as z from 'zod';
import { INVESTIGATOR } from '../../shared/config/agents.ts';
import {
  agentDaySchema,
  type RunSummary,
  runSummarySchema,
  type Violation,
  violationSchema,
} from '../../shared/contract/agents.ts';
import { guardMemorySchema, NO_MEMORY } from '../../shared/guards/guard-run.ts';
import type { Runtime } from '../runtime.ts';
import { Partition } from '../storage/control.ts';
import { AGENTS_PARTITION, INVESTIGATOR_PARTITION } from './partitions.ts';

const KEPT_RUNS = 30;
const KEPT_VIOLATIONS = 10;
const KEPT_CHANGES = 50;
// Functions' clocks differ a little, and one may have read its own just before another wrote.
const CLOCK_SKEW_MS = 60_000;

const ledgerSchema = z.object({
  memory: guardMemorySchema,
  /** Newest first. */
  runs: z.array(runSummarySchema),
  /** What each day cost, the latest to be charged first. The first release kept none: read it through `daysOf`. */
  days: z.array(agentDaySchema).optional(),
  /** The latest reports that had a run id, so that one sent twice at once is charged once. */
  reports: z.array(z.string()).optional(),
  /** The investigator's runs that have not ended. One still here after `until` was ended by something else. */
  open: z.array(runSummarySchema.extend({ until: z.string() })),
  pause: z.object({ run: z.string(), violations: z.array(violationSchema), told: z.boolean() }).optional(),
  /** What the next run is due from: the last run, the last resume, or when the agent was first seen. */
  dueFrom: z.string().optional(),
  /** People were told that a run is missing. */
  missed: z.boolean().optional(),
  /** The latest changes, so that one whose reply was lost is not made twice. */
  changes: z.array(z.string()),
});

/** All that is known of one agent. It is one row, so that one conditional write keeps its budget true. */
export type Ledger = z.infer<typeof ledgerSchema>;

const EMPTY: Ledger = { memory: NO_MEMORY, runs: [], open: [], changes: [] };

/** Changes in one process take turns. If they raced, each loser would have to read the row again. */
const lastChange = new WeakMap<Runtime, Promise<unknown>>();

/** The time was stored by a clock that was ahead, or that has been set back since. */
export function isAhead(stored: string, now: Date): boolean {
  return Date.parse(stored) > now.getTime() + CLOCK_SKEW_MS;
}

function partitionOf({ control }: Runtime, agent: string): Partition<Ledger> {
  return new Partition(control, agent === INVESTIGATOR ? INVESTIGATOR_PARTITION : AGENTS_PARTITION, ledgerSchema);
}

export async function readLedger(runtime: Runtime, agent: string): Promise<Ledger> {
  return (await partitionOf(runtime, agent).get(agent)) ?? EMPTY;
}

/** Gives any agent's ledger, from one query for all of the user's agents and one read for the investigator. */
export async function readLedgers(runtime: Runtime): Promise<(agent: string) => Ledger> {
  const [own, investigator] = await Promise.all([
    new Partition(runtime.control, AGENTS_PARTITION, ledgerSchema).all(),
    readLedger(runtime, INVESTIGATOR),
  ]);
  return (agent) => (agent === INVESTIGATOR ? investigator : (own.get(agent) ?? EMPTY));
}

/** Makes one change exactly once, on the newest ledger. `change` may be asked again, and may decline. */
export async function changeLedger(
  runtime: Runtime,
  agent: string,
  change: (ledger: Ledger) => Ledger | undefined,
): Promise<Ledger> {
  const key = crypto.randomUUID().slice(0, 8);
  const once = (current = EMPTY) => {
    const next = current.changes.includes(key) ? undefined : change(current);
    return next && { ...next, changes: [key, ...current.changes].slice(0, KEPT_CHANGES) };
  };
  const update = () => partitionOf(runtime, agent).update(agent, once);
  const changed = (lastChange.get(runtime) ?? Promise.resolve()).then(update, update);
  lastChange.set(runtime, changed);
  return (await changed) ?? EMPTY;
}

/** Lists a finished run, and pauses the agent for those of its violations that are `pausing`. */
export function withRun(ledger: Ledger, run: RunSummary, pausing: readonly Violation[]): Ledger {
  const listed = { ...run, violations: run.violations.slice(0, KEPT_VIOLATIONS) };
  const runs = [listed, ...ledger.runs].slice(0, KEPT_RUNS);
  return pausing.length === 0 ? { ...ledger, runs } : pausedBy({ ...ledger, runs }, run.id, pausing);
}

export function pausedBy(ledger: Ledger, run: string, pausing: readonly Violation[]): Ledger {
  const pause = ledger.pause ?? { run, violations: [], told: false };
  // A job that ignores its pause adds to it: the first reasons stay, then this run's.
  const fresh = pausing.filter(({ reason }) => !pause.violations.some((held) => held.reason === reason));
  const violations = [...pause.violations.slice(0, KEPT_VIOLATIONS), ...fresh];
  return { ...ledger, pause: { ...pause, violations } };
}
