import { messageOf } from '../../shared/errors.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import type { IncidentState } from '../../shared/incident/board.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { digestOf } from '../../shared/incident/digest.ts';
import { nameOfFix, sentenceAbout } from '../../shared/incident/follow-up.ts';
import { type Plan, planSchema } from '../../shared/incident/proposal.ts';
import { onlyObserves } from '../../shared/incident/urgency.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { type Action, type PlanContext, timeoutOf } from '../actions/action.ts';
import { ruleFor } from '../approvers/rule.ts';
import { recall } from '../filing/recall.ts';
import { obstacleToUndo } from '../follow-ups/undo-offer.ts';
import { knownBadFor } from '../resources/bad-versions.ts';
import { holdsOn } from '../resources/holds.ts';
import { lockedBy, resourcesOf, targetsOf } from '../resources/of-incident.ts';
import { reasonToHoldBack } from './action-limits.ts';
import type { Choice, Fix } from './choose-fix.ts';
import { definitionOf, newFingerprint } from './definition.ts';
import { joinFollowers } from './followers.ts';
import { loadFix } from './load-fix.ts';
import { inspectLock, type Obstacle, takeLock } from './resource-lock.ts';
import type { StepContext } from './step.ts';

const WRITER = 'consult_runbook';
const PLAN_DEADLINE_MS = 30_000;

/** What ConsultRunbook settles on. Exactly one of `proposal`, `follows` and `escalate` is set. */
export type Advice = Pick<IncidentState, 'proposal' | 'follows'> & {
  readonly escalate?: string;
  readonly wouldPropose?: Plan & { action: string };
};

/** Checks a fix against the holds, locks and limits, and plans it. Picks and undos come through here too. */
export async function propose(
  context: StepContext,
  choice: Choice,
  diagnosis: Diagnosis,
  evidence: Evidence[],
): Promise<Advice> {
  const { board, service, runtime } = context;
  const wanted = 'none' in choice ? undefined : choice;
  const aim = { diagnosis, proposal: wanted };
  const resources = lockedBy(runtime, service, aim);
  const [resource] = resources;
  // Nobody follows an undo, as it mends no cause.
  const cause = wanted?.undoes ? 'undo' : diagnosis.cause;
  const whoHolds = async () => {
    const [hold] = await holdsOn(runtime, [...resources, ...resourcesOf(runtime, board)]);
    return hold && `${hold.by} is handling this, so nothing is proposed until ${hold.until}.`;
  };
  const [held, locks, heldBack] = await Promise.all([
    whoHolds(),
    Promise.all(resources.map(async (one) => ({ resource: one, ...(await inspectLock(context, one, cause)) }))),
    wanted && !wanted.undoes && reasonToHoldBack(runtime, service, wanted.action, targetsOf(runtime, service, aim)),
  ]);
  if (held) return { escalate: held };
  const taken = locks.find(({ obstacle }) => obstacle);
  if (taken?.obstacle) return giveWay(context, taken.resource.id, taken.obstacle);
  if ('none' in choice) return { escalate: choice.none };
  if (heldBack) return { escalate: heldBack };
  // The incident that had the lock may have been rejected after this fix was chosen.
  const newSetback = async () =>
    openingOf(board).by ? undefined : (await recall(context, choice.action, diagnosis)).setback;
  const setback = locks.some(({ holders }) => holders.length > 0) && (await newSetback());
  if (setback) return { escalate: setback };

  const { entry, ...fix } = choice;
  const planned = await makePlan(context, fix, { diagnosis, evidence, entry, chosenBy: fix.chosenBy });
  if ('declined' in planned) return { escalate: `${sentenceAbout(fix)} was not proposed: ${planned.declined}` };
  const { action, plan } = planned;
  if (onlyObserves(runtime.config, service.name)) {
    const escalate = `Pizarra only observes ${service.name}. It would have proposed ${nameOfFix(fix)}: ${plan.summary}`;
    return { escalate, wouldPropose: { ...plan, action: fix.action } };
  }

  // In one order, so that of two incidents that want the same resources, one gets them all.
  for (const lock of locks.sort((a, b) => (a.resource.id < b.resource.id ? -1 : 1))) {
    const lostTo = await takeLock(context, lock.resource, cause, timeoutOf(action, plan), lock.holders, newSetback);
    if (lostTo) return giveWay(context, lock.resource.id, lostTo);
  }
  // Again, after the lock: a take-over places its hold and then reads the lock, so one of the two sees the other.
  const [heldMeanwhile, changedMeanwhile, fingerprint] = await Promise.all([
    whoHolds(),
    fix.undoes && runtime.boards.open(fix.undoes).then((original) => obstacleToUndo(runtime, original)),
    newFingerprint(context, fix.action, fix.subjects?.[0] ?? diagnosis.subject),
  ]);
  if (heldMeanwhile || changedMeanwhile) return { escalate: heldMeanwhile ?? changedMeanwhile };
  const proposal = runtime.redactor.value({
    ...fix,
    type: service.actions[fix.action]?.type ?? '',
    ...plan,
    definition: definitionOf(runtime, service, fix.action),
    fingerprint,
    resource: resource.id,
    approval: ruleFor(runtime, service, resources),
    expiresAt: new Date(runtime.now().getTime() + service.approval.expiresAfter).toISOString(),
  });
  return { proposal: { ...proposal, digest: digestOf(board.id, proposal) } };
}

async function makePlan(
  context: StepContext,
  fix: Fix,
  given: Omit<PlanContext, 'signal' | 'knownBad'>,
): Promise<{ action: Action; plan: Plan } | { declined: string }> {
  const action = await loadFix(context, fix);
  const knownBad = action.versionLeft && (await knownBadFor(context, fix.action));
  try {
    const plan = await action.plan({ ...given, knownBad, signal: AbortSignal.timeout(PLAN_DEADLINE_MS) });
    return 'declined' in plan ? plan : { action, plan: context.runtime.redactor.value(planSchema.parse(plan)) };
  } catch (error) {
    return { declined: messageOf(error) };
  }
}

async function giveWay(context: StepContext, resource: string, obstacle: Obstacle): Promise<Advice> {
  if ('blocked' in obstacle) return { escalate: obstacle.blocked };
  await joinFollowers(context, WRITER, obstacle.leader);
  return { follows: { incident: obstacle.leader.id, resource } };
}
