import type * as z from 'zod';
import { isNamed } from '../../shared/errors.ts';
import { canonicalJson } from '../../shared/hash.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import { reasonOf, wasTurnedDown } from '../aws/errors.ts';
import type { Action, KnownBad, NewPlan, PlanContext, Progress, RunContext } from './action.ts';

/** AWS's reads lag behind its writes, so for this long after a call the old state proves nothing. */
const GRACE_MS = 30_000;

export const ROLLBACK_EFFECTS = [
  'Database migrations stay applied, so the older code must work with the newer schema.',
  'The next deployment from your pipeline or stack brings the newer code back.',
];

class Unmet extends Error {
  override readonly name = 'Unmet';
}

/** A precondition. Unmet, it declines the proposal, or refuses the approved action. */
export function demand(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Unmet(reason);
}

export const isEarly = ({ startedAt, now }: RunContext) => now.getTime() - startedAt.getTime() < GRACE_MS;

interface Knowledge<Parameters> {
  readonly knownBad: KnownBad;
  /** Before the approval: the incident's evidence. */
  readonly evidence?: PlanContext['evidence'];
  /** After the approval: what was approved. */
  readonly approved?: Parameters;
}

export interface Steps<Parameters extends Plan['parameters'], Found> extends Omit<Action, 'plan' | 'start' | 'poll'> {
  readonly parameters: z.ZodType<Parameters>;
  /**
   * Works the change out from the configuration and the resource as it is now. Reads only. `found` is no part of the
   * plan: it is what `act` must know of the resource at the last moment.
   */
  decide(
    signal: AbortSignal,
    knowledge: Knowledge<Parameters>,
  ): Promise<NewPlan & { parameters: Parameters; found?: Found }>;
  /** What an approval is for, where some of the parameters may drift without harm. By default, all of them. */
  essence?(plan: Plan): unknown;
  /** Preconditions on the incident's evidence, which the workflow's own recheck repeats. */
  vet?(parameters: Parameters, context: PlanContext): void;
  act(parameters: Parameters, context: RunContext, found?: Found): Promise<Progress>;
  follow(parameters: Parameters, context: RunContext & { readonly handle?: string }): Promise<Progress>;
}

/**
 * An action on an AWS resource. It acts only if deciding again gives the very plan that was approved, which checks
 * every precondition anew and holds the target against the configuration, with no second list of checks to forget.
 */
export function awsAction<Parameters extends Plan['parameters'], Found = never>(
  steps: Steps<Parameters, Found>,
): Action {
  const essence = (plan: Plan) => canonicalJson(steps.essence?.(plan) ?? plan.parameters);
  return {
    needs: steps.needs,
    timeoutMs: steps.timeoutMs,
    extraMs: steps.extraMs,
    versionLeft: steps.versionLeft,
    reverse: steps.reverse,

    async plan(context) {
      try {
        const { signal, evidence, knownBad = new Map() } = context;
        const { found, ...plan } = await steps.decide(signal, { knownBad, evidence });
        steps.vet?.(plan.parameters, context);
        return plan;
      } catch (error) {
        if (isNamed(error, 'Unmet')) return { declined: error.message };
        throw error;
      }
    },

    async start(approved, context) {
      const { signal, knownBad = new Map() } = context;
      let plan: Awaited<ReturnType<typeof steps.decide>>;
      try {
        plan = await steps.decide(signal, { knownBad, approved: steps.parameters.safeParse(approved.parameters).data });
        demand(plan.target === approved.target, `The configuration now names ${plan.target}, not ${approved.target}.`);
        demand(
          essence(plan) === essence(approved),
          `${plan.target} has changed since the proposal. It is now: ${plan.before}.`,
        );
      } catch (error) {
        const unchecked = isNamed(error, 'Unmet') ? '' : 'Its preconditions could not be checked: ';
        return { result: 'refused', detail: `${unchecked}${reasonOf(error)}` };
      }
      try {
        return await steps.act(plan.parameters, context, plan.found);
      } catch (error) {
        if (wasTurnedDown(error)) return { result: 'refused', detail: `AWS turned it down: ${reasonOf(error)}` };
        throw error;
      }
    },

    poll: (plan, context) => steps.follow(steps.parameters.parse(plan.parameters), context),
  };
}
