import { isRecent } from '../../shared/clock.ts';
import { findService } from '../../shared/config/config.ts';
import { alarmNames } from '../../shared/incident/alerts.ts';
import { heirOf } from '../../shared/incident/chain.ts';
import { composeNotice } from '../../shared/incident/notices.ts';
import { isHealthy, type NoticeKind } from '../../shared/incident/records.ts';
import { attemptsIn, reachedAnyone, wasTold } from '../../shared/incident/told.ts';
import { urgencyOf } from '../../shared/incident/urgency.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { reminderTime } from '../../shared/incident/waiting.ts';
import { clip } from '../../shared/text.ts';
import { earlierAttempts } from '../follow-ups/earlier.ts';
import { SeenAlerts } from '../intake/seen-alerts.ts';
import { deliverTo, ONE_TRY } from '../notices/deliver.ts';
import { channelsFor, type Destination, hasAnyChannel } from '../notices/destinations.ts';
import { type AttemptResult, recordAttempt } from '../notices/record-attempt.ts';
import { whoNeedsTelling } from '../notices/withholding.ts';
import { servicesAffected } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';

/** How long a notice is tried where no firing alarm can show that it still matters. */
const TRIED_FOR_MS = 86_400_000;

type Outcome = AttemptResult & {
  /** Nothing more is to be done about this notice. */
  readonly done: boolean;
};

/**
 * Sends the notice that the incident's present state calls for, to each channel that has not yet taken it, and records
 * what came of that. Call it any number of times; it returns true once nothing is left to try. The record follows the
 * sending, so a crash between the two repeats a notice and never loses one.
 */
export async function announce(runtime: Runtime, board: Board): Promise<boolean> {
  for (;;) {
    const kind = noticeDue(runtime, board);
    if (!kind || !hasAnyChannel(runtime.config)) return true;
    const before = concernsOf(board);
    const { done, ...outcome } = await attempt(runtime, board, kind);
    await recordAttempt(runtime, board, kind, outcome);
    // Whoever joined meanwhile saw no record, and so left it to this call to speak for them.
    const settled = outcome.state !== 'withheld' && unaskedChannels(runtime, board, kind).length === 0;
    if (settled || concernsOf(board) === before) return done;
  }
}

/** The channels that the incident concerns now, but did not when its notice was sent. */
export function unaskedChannels(runtime: Runtime, board: Board, kind: NoticeKind): Destination[] {
  const attempts = attemptsIn(board, kind);
  const asked = new Set(attempts.flatMap(({ receipts = [] }) => receipts.map(({ id }) => id)));
  const channels = channelsFor(servicesAffected(runtime, board), runtime.config);
  return channels.filter(({ id }) => !asked.has(id) && !wasTold(attempts, id));
}

const concernsOf = (board: Board) => alarmNames(board).length + board.all('follower').length;

function noticeDue({ config, now }: Runtime, board: Board): NoticeKind | undefined {
  const { ending, proposal, outcome } = board.state;
  if (ending) return 'closed';
  const service = findService(config, openingOf(board).service);
  if (!service || !proposal || outcome) return undefined;
  const asked = attemptsIn(board, 'approval-requested').some(reachedAnyone);
  return asked && now().getTime() >= reminderTime(proposal, service) ? 'reminder' : 'approval-requested';
}

async function attempt(runtime: Runtime, board: Board, kind: NoticeKind): Promise<Outcome> {
  const earlier = attemptsIn(board, kind);
  const services = servicesAffected(runtime, board);
  const before = await earlierAttempts(runtime, board);
  // A follow-up can blame something else, and must still end the page of whoever was told of the earlier cause.
  const concerned = [...services, ...before.flatMap((one) => servicesAffected(runtime, one))];
  const channels = channelsFor(concerned, runtime.config);
  let owed = channels.filter(({ id }) => !wasTold(earlier, id));
  if (owed.length === 0 && channels.length > 0) return { state: 'sent', receipts: [], done: true };
  const { next } = board.state;
  // An incident that ended well settles its own page, as its follow-up is about something else.
  if (next && heirOf(board.state))
    return { state: 'withheld', detail: `People are told through its follow-up, ${next.incident}.`, done: true };

  if (kind === 'closed' && earlier.length > 0 && !(await stillMatters(runtime, board))) {
    // A page that a channel did take stays open there until it hears of the end.
    const lastWord =
      urgencyOf(kind, board, runtime.config) === 'settled' &&
      isRecent(board.state.ending?.at ?? '', runtime.now(), TRIED_FOR_MS);
    owed = owed.filter(
      ({ id }) =>
        lastWord &&
        wasTold(
          [...before, board].flatMap((one) => attemptsIn(one)),
          id,
          'page',
        ),
    );
    if (owed.length === 0) return { state: 'withheld', detail: 'Nobody is needed any more.', done: true };
  }

  const verdict = await whoNeedsTelling(runtime, board, kind, owed, before);
  if (verdict.withheld)
    return { state: 'withheld', detail: verdict.withheld, through: verdict.through, done: !verdict.forNow };
  if (channels.length === 0) {
    const detail = `No channel under notify covers ${openingOf(board).service}.`;
    return { state: 'uncovered', detail, done: false };
  }

  const { notice, background } = runtime.redactor.value(
    composeNotice(kind, board, services, runtime, { remark: verdict.remark, earlier: before }),
  );
  const isRetry = earlier.some(({ state }) => state === 'failed');
  const asOf = board.head.seq;
  const answers = await deliverTo(verdict.channels, notice, isRetry ? ONE_TRY : undefined, {
    runtime,
    board,
    background,
  });
  const receipts = answers.map((answer, index) => ({ ...answer, id: verdict.channels[index]?.id ?? '' }));
  const reached = verdict.channels.filter((_, index) => receipts[index]?.ok);
  if (reached.length > 0) await verdict.onReceipt?.();
  if (kind !== 'closed') await repeatEnd(runtime, await board.refresh(), reached);

  const failures = receipts.filter(({ ok }) => !ok).map(({ channel, detail }) => `${channel}: ${detail}`);
  if (failures.length === 0) return { state: 'sent', receipts, asOf, done: true };
  runtime.log.count('NoticeFailed');
  return { state: 'failed', detail: clip(failures.join('; '), 2000), receipts, asOf, done: false };
}

/** A slow request for approval can arrive after the notice of the end, and would then open a page that nothing resolves. */
async function repeatEnd(runtime: Runtime, board: Board, channels: readonly Destination[]): Promise<void> {
  const heir = heirOf(board.state);
  if (heir) return repeatEnd(runtime, await runtime.boards.open(heir), channels);
  if (attemptsIn(board, 'closed').length === 0) return;
  const earlier = await earlierAttempts(runtime, board);
  const { notice } = composeNotice('closed', board, servicesAffected(runtime, board), runtime, { earlier });
  await deliverTo(channels, runtime.redactor.value(notice));
}

/** Whether people still need to hear of an incident that has ended. */
async function stillMatters(runtime: Runtime, board: Board): Promise<boolean> {
  const { ending } = board.state;
  if (!ending || isHealthy(ending.status)) return false;
  if (!board.all('alert').some(({ state }) => state === 'firing'))
    return urgencyOf('closed', board, runtime.config) !== 'settled' && isRecent(ending.at, runtime.now(), TRIED_FOR_MS);
  return (await new SeenAlerts(runtime, openingOf(board).service).firingIn(board.id)).length > 0;
}
