import * as z from 'zod';
import { NoticeRefused } from '../notices/channel.ts';
import { credentialOf, post } from '../notices/post.ts';
import type { Bot } from './bots.ts';

const SLACK_API = 'https://slack.com/api';
const PASSING_ERRORS = /^(?:rate_?limited|internal_error|fatal_error|request_timeout|service_unavailable)$/;
const ADVICE: Record<string, string> = {
  not_in_channel: 'invite the bot to the channel',
  channel_not_found: "check the channel's ID, and invite the bot to it",
  invalid_auth: 'check the bot token',
  missing_scope: 'the bot needs the scope chat:write',
};

const answerSchema = z.object({
  ok: z.boolean(),
  // Only a word is repeated. Anything longer may echo the token.
  error: z
    .string()
    .regex(/^[a-z_]{1,60}$/)
    .catch('an error'),
  channel: z.string().optional(),
  ts: z.string().optional(),
});

/** Slack answered 200 with `ok: false`. */
export class SlackRefused extends NoticeRefused {
  constructor(
    readonly code: string,
    retryAfterMs?: number,
  ) {
    super(`Slack answered ${code}${Object.hasOwn(ADVICE, code) ? `: ${ADVICE[code]}` : ''}`, retryAfterMs);
  }
}

/** One try at one method of the Web API. The bot's token goes to the configured address and nowhere else. */
export async function callSlack(
  bot: Bot,
  method: 'chat.postMessage' | 'chat.update' | 'chat.postEphemeral',
  body: object,
  signal: AbortSignal,
): Promise<{ channel?: string; ts?: string }> {
  const token = await credentialOf(bot.token, bot.secret);
  // `fetch` would quote a header that it cannot send, and a webhook's URL must not be sent as a token.
  if (!/^[\w.-]+$/.test(token)) throw new NoticeRefused('its token is not a bot token, which begins with xoxb-');
  const response = await post(`${(bot.apiUrl ?? SLACK_API).replace(/\/+$/, '')}/${method}`, body, signal, {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json; charset=utf-8',
  });
  const answer = answerSchema.safeParse(await response.json().catch(() => signal.throwIfAborted())).data;
  if (!answer) throw new NoticeRefused("the answer is not one of Slack's Web API; check apiUrl");
  if (answer.ok) return answer;
  const pauseMs = 1000 * (Number(response.headers.get('retry-after')) || 0);
  throw new SlackRefused(answer.error, PASSING_ERRORS.test(answer.error) ? pauseMs : undefined);
}
