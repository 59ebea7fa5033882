import type { Notice } from '../../shared/contract/notice.ts';
import { consoleLink, firstLines, footer, header, message, section, shownLines } from '../slack/blocks.ts';
import { isBot } from '../slack/bots.ts';
import { footerOf, type Send } from './channel.ts';
import { credentialOf, postJson } from './post.ts';

const MAX_LINES = 40;
// The Web API refuses a message of about 13,000 characters, its blocks' own JSON included.
const BOT_BODY_SIZE = 8000;

/** Every notice is a new post, since an edit notifies nobody. */
export const sendSlack: Send<'slack'> = async (channel, notice, signal, source) => {
  if (!isBot(channel)) {
    return postJson(await credentialOf(channel.url, channel.secret), noticeMessage(notice, notice.lines), signal);
  }
  const proposal = notice.incident?.proposal;
  if (source && proposal && notice.kind !== 'closed') {
    const { postRequest } = await import('../slack/post-request.ts');
    return postRequest(channel, notice, proposal, source, signal);
  }
  const { callSlack } = await import('../slack/web-api.ts');
  const body = noticeMessage(notice, firstLines(notice.lines, BOT_BODY_SIZE));
  await callSlack(channel, 'chat.postMessage', { ...body, channel: channel.channel }, signal);
};

function noticeMessage(notice: Notice, given: readonly string[]) {
  const lines = shownLines(given);
  const shown = lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), `… ${lines.length - MAX_LINES} more`] : lines;
  return message(notice.title, [
    header(notice.title),
    ...shown.map((line) => section(line)),
    ...consoleLink(notice.link),
    ...footer(footerOf(notice)),
  ]);
}
