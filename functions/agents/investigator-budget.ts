import { commandLine } from '../../shared/commands.ts';
import { INVESTIGATOR } from '../../shared/config/agents.ts';
import type { ModelConfig } from '../../shared/config/model.ts';
import type { Violation } from '../../shared/contract/agents.ts';
import { checkBudget } from '../../shared/guards/budget.ts';
import { costOf, type Usage } from '../../shared/guards/cost.ts';
import { spend, spentToday } from '../../shared/guards/daily-tokens.ts';
import { guardGrowth } from '../../shared/guards/guard-run.ts';
import type { Runtime } from '../runtime.ts';
import { charged } from './days.ts';
import { changeLedger, isAhead, type Ledger, withRun } from './ledger.ts';

// Incidents differ in size, so one large one, or two, must not pause the investigator.
const LARGE_RUNS_IN_A_ROW = 3;
// Time for the last turn's tools, and for the step that ends the run.
const LAPSE_MARGIN_MS = 120_000;

type OpenRun = Ledger['open'][number];

export interface Reservation {
  readonly tokens: number;
  readonly date: string;
}

/**
 * The investigator's spending on one incident.
 *
 * Before a call, the most that it can take is charged, and afterwards the charge is corrected. So incidents that run at
 * once cannot overspend the day together. After a crash, the first charge stands.
 */
export class InvestigatorBudget {
  constructor(
    private readonly runtime: Runtime,
    private readonly model: ModelConfig,
    private readonly incident: string,
  ) {}

  /** Sets tokens aside for one call, or says why it may not be made. */
  async reserve(tokens: number): Promise<Reservation | Violation> {
    const now = this.runtime.now();
    let outcome!: Reservation | Violation;
    await this.#change((stored) => {
      const lapsed = endLapsedRuns(stored, now);
      const ledger = lapsed ?? stored;
      if (ledger.pause) {
        outcome = pausedFor(ledger.pause.violations, this.runtime);
        return lapsed;
      }
      const run = this.#runIn(ledger) ?? this.#newRun(now);
      const day = spentToday(ledger.memory, now);
      const [over] = checkBudget({ run: run.tokens, day: day.tokens, next: tokens }, this.model);
      outcome = over ?? { tokens, date: day.date };
      return withOpenRun(over ? ledger : this.#spend(ledger, { tokens }, now), run);
    });
    return outcome;
  }

  /** Replaces a reservation with what the call used: nothing, if it was not answered. */
  async settle(reservation: Reservation, used?: { input: number; output: number; toolCalls: number }): Promise<void> {
    const now = this.runtime.now();
    const { prices } = this.model;
    const usage = { tokens: used ? used.input + used.output : 0, outputTokens: used?.output };
    await this.#change((ledger) => {
      const held = spentToday(ledger.memory, now).date === reservation.date ? reservation.tokens : 0;
      const settled = this.#spend(ledger, { ...usage, tokens: usage.tokens - held }, now);
      const run = this.#runIn(ledger);
      if (!run || !used) return settled;
      return withOpenRun(settled, {
        ...run,
        tokens: run.tokens + usage.tokens,
        iterations: run.iterations + 1,
        toolCalls: run.toolCalls + used.toolCalls,
        cost: prices ? (run.cost ?? 0) + costOf(usage, prices) : null,
      });
    });
  }

  /** Ends the run. Returns the violation that paused the investigator, if this run did. */
  async finish(violations: Violation[], failure?: string): Promise<Violation | undefined> {
    const { pause } = await this.#change((ledger) => {
      const run = this.#runIn(ledger);
      return run && endRun(ledger, { ...run, violations, failure });
    });
    return pause?.run === this.incident ? pausedFor(pause.violations, this.runtime) : undefined;
  }

  #spend(ledger: Ledger, usage: Usage, now: Date): Ledger {
    return { ...charged(ledger, usage, this.model.prices, now), memory: spend(ledger.memory, usage, now) };
  }

  #change(change: (ledger: Ledger) => Ledger | undefined): Promise<Ledger> {
    return changeLedger(this.runtime, INVESTIGATOR, change);
  }

  #runIn(ledger: Ledger): OpenRun | undefined {
    return ledger.open.find((run) => run.id === this.incident);
  }

  #newRun(now: Date): OpenRun {
    const until = new Date(now.getTime() + this.model.deadline + LAPSE_MARGIN_MS).toISOString();
    const cost = this.model.prices ? 0 : null;
    const nothing = { tokens: 0, iterations: 0, toolCalls: 0, cost, violations: [] };
    return { id: this.incident, at: now.toISOString(), until, ...nothing };
  }
}

/** Counts the runs that the rules superseded or that crashed, if there are any. */
export function endLapsedRuns(ledger: Ledger, now: Date): Ledger | undefined {
  const lapsed = ledger.open.filter((run) => Date.parse(run.until) < now.getTime());
  const ahead = ledger.open.filter((run) => isAhead(run.at, now)).map((run) => begunAt(run, now));
  if (lapsed.length + ahead.length === 0) return undefined;
  return lapsed.reduce(endRun, ahead.reduce(withOpenRun, ledger));
}

/** A run that began in the future would stay open until then. It may be live, so it keeps its tokens. */
function begunAt(run: OpenRun, now: Date): OpenRun {
  const length = Date.parse(run.until) - Date.parse(run.at);
  return { ...run, at: now.toISOString(), until: new Date(now.getTime() + length).toISOString() };
}

function withOpenRun(ledger: Ledger, run: OpenRun): Ledger {
  return { ...ledger, open: [...ledger.open.filter(({ id }) => id !== run.id), run] };
}

/** Being stuck or over budget ends one investigation. Only growth pauses the investigator. */
function endRun(ledger: Ledger, { until, ...run }: OpenRun): Ledger {
  const { violations, memory } = guardGrowth(ledger.memory, run, LARGE_RUNS_IN_A_ROW);
  const open = ledger.open.filter(({ id }) => id !== run.id);
  return withRun({ ...ledger, memory, open }, { ...run, violations: [...run.violations, ...violations] }, violations);
}

function pausedFor([first]: readonly Violation[], { deployment }: Runtime): Violation {
  const advice = `To go on, run: ${commandLine(`agent resume ${INVESTIGATOR}`, deployment)}`;
  return { guard: 'growth', reason: `The investigator is paused. ${first?.reason} ${advice}` };
}
