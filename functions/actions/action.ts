import type { Needs } from '../../shared/aws/needs.ts';
import type { ActionConfig, ActionConfigOf } from '../../shared/config/actions.ts';
import type { RunbookEntry, Service } from '../../shared/config/service.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import type { ActionEnd } from '../../shared/incident/records.ts';
import type { Undo } from './undo.ts';

/** The versions of the action's resource that must not come back, each with why: "incident X blamed it". */
export type KnownBad = ReadonlyMap<string, string>;

export interface PlanContext {
  /** Where a person picked the action, this can be of any cause and subject. */
  readonly diagnosis: Diagnosis;
  readonly evidence: readonly Evidence[];
  /** Absent for an undo, and for a picked action that the runbook does not have for this cause. */
  readonly entry?: RunbookEntry;
  /** Who picked the action. Absent where the runbook chose. */
  readonly chosenBy?: string;
  /** For a rollback. */
  readonly knownBad?: KnownBad;
  readonly signal: AbortSignal;
}

export interface RunContext {
  readonly incident: string;
  readonly startedAt: Date;
  readonly now: Date;
  /** Local mode: a folder that outlives the engine, for what a running action leaves behind. */
  readonly workFolder?: string;
  /** For the start of a rollback. */
  readonly knownBad?: KnownBad;
  readonly signal: AbortSignal;
}

/** What `start` found and did, where the plan cannot tell: a count may have moved while the proposal waited. */
export type Changed = Plan['parameters'];

/** `refused` means that a precondition failed and nothing was changed. */
export type Progress = ({ readonly result: 'running'; readonly handle?: string } | Omit<ActionEnd, 'at'>) & {
  readonly changed?: Changed;
};

/** A stored plan may be from before plans said whether they can be undone. A new one must say. */
export type NewPlan = Plan & { readonly undo: Undo };

/** A plan that ran. `changed` is absent where the plan tells all, or the reply to its start was lost. */
export type Done = Plan & { readonly changed?: Changed };

/** Making an action does no I/O, so the construct can read its needs at synth. */
export interface Action {
  /** What `plan` needs, and what `start` and `poll` need, its reverse's included. Observe mode grants only the first. */
  readonly needs: { readonly plan: Needs; readonly run: Needs };
  /** How long to follow it before its outcome counts as unknown. */
  readonly timeoutMs: number;
  /** How much longer this plan takes, where the resource's own settings slow it down. */
  extraMs?(plan: Plan): number;
  /** Only a rollback has this: the version that its plan leaves, which is then remembered as bad. */
  versionLeft?(plan: Plan): string;
  /** Reads only. Declining, or throwing, escalates the incident with the reason. */
  plan(context: PlanContext): Promise<NewPlan | { readonly declined: string }>;
  /**
   * Called at most once for an approval, and never retried. It takes its target from the configuration, checks the
   * plan's preconditions again, and then acts. Throwing means that the outcome is unknown.
   */
  start(plan: Plan, context: RunContext): Promise<Progress>;
  /** Reads only. There is no handle when `start` was cut short: then it waits out whatever may have begun. */
  poll(plan: Plan, context: RunContext & { readonly handle?: string }): Promise<Progress>;
  /**
   * The action that takes back a plan which succeeded or failed. Its `plan` declines, and its `start` refuses, unless
   * the resource is as that plan left it. Making it does no I/O and does not throw.
   */
  reverse?(done: Done): Action;
}

export const timeoutOf = (action: Action, plan: Plan): number => action.timeoutMs + (action.extraMs?.(plan) ?? 0);

/** By their `type`: the `actions` of a kind's `actions.ts`. */
export type Actions = {
  readonly [Type in ActionConfig['type']]?: (config: ActionConfigOf<Type>, service: Service) => Action;
};

/** The configuration's checks see to it that an action has its target, so this throws only where they were skipped. */
export function required<Target>(target: Target | undefined, what: string): Target {
  if (!target) throw new Error(`The action needs ${what}`);
  return target;
}

export function makeAction(actions: Actions, service: Service, name: string): Action {
  const config = Object.hasOwn(service.actions, name) ? service.actions[name] : undefined;
  if (!config) throw new Error(`${service.name} has no action named "${name}"`);
  const make = actions[config.type] as (config: ActionConfig, service: Service) => Action;
  return make(config, service);
}
