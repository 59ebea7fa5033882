import { isRecent } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { endingFields } from '../../shared/incident/endings.ts';
import { sentenceAbout } from '../../shared/incident/follow-up.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { nextRound } from '../../shared/incident/rounds.ts';
import type { Route } from '../../shared/incident/routing.ts';
import { clip, span } from '../../shared/text.ts';
import { type Action, type KnownBad, type Progress, type RunContext, timeoutOf } from '../actions/action.ts';
import { nextFix } from '../follow-ups/next-fix.ts';
import { forgetRollback, rememberRollback } from '../resources/bad-versions.ts';
import { targetsOf } from '../resources/of-incident.ts';
import { countRun } from './action-limits.ts';
import { reasonNotToAct } from './authorize-action.ts';
import { loadFix } from './load-fix.ts';
import { CLOSE, end, type StepContext } from './step.ts';

const WRITER = 'remediate';
const CALL_DEADLINE_MS = 100_000;
const RECHECK_LIFE_MS = 60_000;

/** Starts the approved action, at most once, and follows it to its end. */
export async function remediate(context: StepContext): Promise<Route> {
  const { board, service, runtime } = context;
  const { proposal, actionStarted, actionEnded } = board.state;
  if (!proposal) throw new Error('Remediation was reached without a proposal.');
  if (actionEnded) return afterAction(context);
  if (actionStarted) return settle(context, proposal, await poll(context, proposal, new Date(actionStarted.at)));

  const refusal = await reasonNotToAct(context, proposal);
  if (refusal) return end(context, WRITER, 'escalated', `${sentenceAbout(proposal)} did not run: ${refusal}.`);
  const now = runtime.now();
  const lastLook = board.all('recheck').at(-1);
  if (!lastLook?.causeHolds || !isRecent(lastLook.at, now, RECHECK_LIFE_MS)) {
    return { next: 'recheck', round: nextRound('recheck', board) };
  }

  const action = await loadFix(context, proposal);
  await countRun(runtime, board.id, targetsOf(runtime, service, board.state), proposal);
  // Before the start, as its outcome may never be known.
  const left = action.versionLeft?.(proposal);
  const knownBad = left === undefined ? undefined : await rememberRollback(context, proposal.action, left);
  const mine = await board.writeIf(WRITER, (state) =>
    state.actionStarted || state.ending ? undefined : { actionStarted: { at: now.toISOString() } },
  );
  if (!mine) return { next: 'poll', seconds: 1 };
  runtime.log.count('ActionsStarted');
  return settle(context, proposal, await start(context, action, proposal, now, knownBad));
}

function runContext({ board, runtime }: StepContext, startedAt: Date): RunContext {
  const { workFolder } = runtime.deployment;
  return {
    incident: board.id,
    startedAt,
    now: runtime.now(),
    workFolder,
    signal: AbortSignal.timeout(CALL_DEADLINE_MS),
  };
}

async function start(
  context: StepContext,
  action: Action,
  proposal: Proposal,
  startedAt: Date,
  knownBad?: KnownBad,
): Promise<Progress> {
  try {
    return await action.start(proposal, { ...runContext(context, startedAt), knownBad });
  } catch (error) {
    // It may have begun all the same, so it is followed like any other.
    context.runtime.log.error('The action gave no answer.', { incident: context.board.id, error: messageOf(error) });
    await context.board.write(WRITER, { actionError: clip(messageOf(error), 500) });
    return { result: 'running' };
  }
}

async function poll(context: StepContext, proposal: Proposal, startedAt: Date): Promise<Progress> {
  const { board, service, runtime } = context;
  if (!service.actions[proposal.action]) return { result: 'unknown', detail: 'It is no longer in the configuration.' };
  const action = await loadFix(context, proposal);
  const progress = await action
    .poll(proposal, { ...runContext(context, startedAt), handle: board.state.actionHandle })
    .catch((error: unknown): Progress => {
      runtime.log.error('Could not follow the action.', { incident: board.id, error: messageOf(error) });
      return { result: 'running' };
    });
  const timeoutMs = timeoutOf(action, proposal);
  const overdue = !isRecent(startedAt.toISOString(), runtime.now(), timeoutMs);
  if (progress.result !== 'running' || !overdue) return progress;
  return { result: 'unknown', detail: `It was not seen to end within ${span(timeoutMs)}.` };
}

async function settle(context: StepContext, proposal: Proposal, progress: Progress): Promise<Route> {
  const { board, runtime } = context;
  const now = runtime.now();
  if (progress.changed && !board.state.actionChanged) await board.write(WRITER, { actionChanged: progress.changed });
  if (progress.result === 'running') {
    const { handle } = progress;
    if (handle && handle !== board.state.actionHandle) await board.write(WRITER, { actionHandle: handle });
    // Polls thin out as the action goes on, as each is billed and counts towards the limit on history events.
    const elapsed = now.getTime() - Date.parse(board.state.actionStarted?.at ?? '');
    return { next: 'poll', seconds: Math.min(Math.max(Math.ceil(elapsed / 2000), 1), 60) };
  }

  const { result } = progress;
  const what = { failed: 'failed', refused: 'did not run', succeeded: undefined, unknown: undefined }[result];
  const next = what && (await nextFix(context));
  if (proposal.undoes && result === 'succeeded') await forgetRollback(context, proposal.action, proposal.undoes);
  await board.writeIf(WRITER, (state) => {
    if (state.actionEnded) return {};
    const said = result === 'succeeded' ? [progress.detail] : [state.actionError, progress.detail];
    const detail = clip(runtime.redactor.text(said.filter(Boolean).join(' ')), 4000);
    const ending = what && endingFields(state, now, 'escalated', `${sentenceAbout(proposal)} ${what}. ${detail}`);
    return { actionEnded: { result, detail, at: now.toISOString() }, ...(ending ? { ...ending, next } : {}) };
  });
  return afterAction(context);
}

function afterAction({ board }: StepContext): Route {
  return board.state.ending ? CLOSE : { next: 'verify', round: nextRound('verify', board), seconds: 0 };
}
