import type { Notice } from '../../shared/contract/notice.ts';
import { messageOf } from '../../shared/errors.ts';
import { hashOf } from '../../shared/hash.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { footerOf, type Source } from '../notices/channel.ts';
import { firstLines } from './blocks.ts';
import { type Bot, botsIn } from './bots.ts';
import { addPost } from './posts.ts';
import { requestMessage } from './request-message.ts';
import { callSlack } from './web-api.ts';

export const BACKGROUND_SIZE = 2200;

/** Posts a request for approval or its reminder, and keeps its name so that it can be updated. */
export async function postRequest(
  bot: Bot,
  notice: Notice,
  proposal: Proposal,
  { runtime, board, background }: Source,
  signal: AbortSignal,
): Promise<void> {
  const frame = {
    title: notice.title,
    background: firstLines(background, BACKGROUND_SIZE),
    facts: footerOf({ ...notice, lines: [] }),
    link: notice.link,
  };
  const message = requestMessage(runtime, board, proposal, bot, frame);
  const { channel, ts } = await callSlack(bot, 'chat.postMessage', { ...message, channel: bot.channel }, signal);
  const destination = botsIn(runtime.config).find((one) => one.channel === bot)?.id;
  if (!destination || !channel || !ts) return;
  const post = { destination, channel, ts, frame, shown: hashOf(message), unconfirmed: {} };
  // People have been told, so this must not count as a failure and page them again.
  await addPost(runtime.control, board.id, post).catch((error: unknown) =>
    runtime.log.error('A message in Slack will not be kept up to date.', {
      incident: board.id,
      error: messageOf(error),
    }),
  );
}
