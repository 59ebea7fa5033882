import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRecent } from '../../shared/clock.ts';
import { messageOf } from '../../shared/errors.ts';
import { hashOf } from '../../shared/hash.ts';
import { NoticeRefused } from '../notices/channel.ts';
import { type Patience, persist } from '../notices/persist.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { type Bot, botsIn } from './bots.ts';
import { changePost, type Post, posts } from './posts.ts';
import { requestMessage } from './request-message.ts';
import { callSlack, SlackRefused } from './web-api.ts';

/** An update that got no answer is taken to have arrived by then, or never to. */
const ARRIVES_WITHIN_MS = 60_000;
const TRIED_FOR_MS = 86_400_000;
const LONGEST_PAUSE_MS = 3_600_000;
const NO_SUCH_MESSAGE = ['message_not_found', 'cant_update_message', 'edit_window_closed'];

/** Makes an incident's messages show where it stands now. It never throws: what fails is left to the sweeper. */
export async function updatePosts(runtime: Runtime, incident: string, patience: Patience): Promise<void> {
  const logFailure = (error: unknown) =>
    runtime.log.error('A message in Slack could not be updated.', { incident, error: messageOf(error) });
  try {
    const all = await posts(runtime.control).get(incident);
    if (!all) return;
    const board = await runtime.boards.open(incident);
    await Promise.all(all.map((post) => keepPost(runtime, board, post, patience).catch(logFailure)));
  } catch (error) {
    logFailure(error);
  }
}

async function keepPost(runtime: Runtime, board: Board, post: Post, patience: Patience): Promise<void> {
  const { control, now } = runtime;
  const bot = botsIn(runtime.config).find(({ id }) => id === post.destination)?.channel;
  const { proposal, closed } = board.state;
  if (!bot || !proposal || (closed && !isRecent(closed.at, now(), TRIED_FOR_MS))) {
    return changePost(control, board.id, post, () => undefined);
  }
  const render = () => requestMessage(runtime, board, proposal, bot, post.frame);
  if (post.shown !== hashOf(render()) || Object.keys(post.unconfirmed).length > 0) {
    const pauseMs = post.notBefore && isRecent(post.notBefore, now(), LONGEST_PAUSE_MS) ? untilMs(post.notBefore) : 0;
    if (pauseMs >= patience.totalMs) return;
    await sleep(pauseMs);
    await update(runtime, board, bot, post, render, { ...patience, totalMs: patience.totalMs - pauseMs });
  }
  if (!closed) return;
  const last = hashOf(render());
  await changePost(control, board.id, post, (one) =>
    one.shown === last && Object.keys(one.unconfirmed).length === 0 ? undefined : one,
  );

  function untilMs(time: string): number {
    return Math.max(Date.parse(time) - now().getTime(), 0);
  }
}

/**
 * Two functions can update one message at once, and Slack keeps whichever arrives last. So each reads the blackboard
 * again after its own has arrived, and sends again if that was stale. One that cannot tell, as it timed out or crashed,
 * leaves its mark in `unconfirmed`, and the message is sent again until that update can no longer arrive.
 */
async function update(
  { control, now }: Runtime,
  board: Board,
  bot: Bot,
  post: Post,
  render: () => object,
  patience: Patience,
): Promise<void> {
  const [mark, began] = [randomUUID(), now()];
  const change = (to: (one: Post) => Post | undefined) => changePost(control, board.id, post, to);
  const marksOf = (one: Post, keep: (key: string, at: string) => boolean) =>
    Object.fromEntries(Object.entries(one.unconfirmed).filter(([key, at]) => keep(key, at)));
  // The new mark stands in for the old ones, so they do not pile up while Slack is down.
  await change((one) => ({
    ...one,
    unconfirmed: { ...marksOf(one, (_key, at) => isRecent(at, began, ARRIVES_WITHIN_MS)), [mark]: began.toISOString() },
  }));

  let shown: string | undefined;
  let refusal: NoticeRefused | undefined;
  let [begun, answered] = [0, 0];
  const { ok, detail } = await persist(async (signal) => {
    for (await board.refresh(); hashOf(render()) !== shown; await board.refresh()) {
      const message = render();
      begun++;
      await callSlack(bot, 'chat.update', { ...message, channel: post.channel, ts: post.ts }, signal).catch(
        (error: unknown) => {
          refusal = error instanceof NoticeRefused ? error : undefined;
          if (refusal) answered++;
          throw error;
        },
      );
      answered++;
      shown = hashOf(message);
    }
  }, patience);

  if (refusal instanceof SlackRefused && NO_SUCH_MESSAGE.includes(refusal.code)) return change(() => undefined);
  const pauseMs = ok ? undefined : refusal?.retryAfterMs;
  await change((one) => ({
    ...one,
    shown: ok ? shown : undefined,
    unconfirmed: marksOf(one, (key) => key !== mark || answered < begun || !ok),
    notBefore: pauseMs ? new Date(now().getTime() + pauseMs).toISOString() : undefined,
  }));
  if (!ok) throw new Error(detail);
}
