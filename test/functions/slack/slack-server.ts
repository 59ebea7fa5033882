import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = 'xoxb-for-tests-0123456789';
export const SIGNING_SECRET = 'signs4tests0f1e2d3c4b5a';
export const TEAM = 'T0TEAM';
export const CHANNEL = 'C0ONCALL';

/** Every text object within a message's blocks. */
export function textsIn(value) {
  if (!(value instanceof Object)) return [];
  return /^(plain_text|mrkdwn)$/.test(value.type) ? [value] : Object.values(value).flatMap(textsIn);
}

export const wordsOf = ({ blocks }) =>
  textsIn(blocks)
    .map(({ text }) => text)
    .join('\n');

export const buttonsOf = ({ blocks }) => blocks.find(({ type }) => type === 'actions')?.elements ?? [];

/** The error with which Slack would refuse the message, by its stated limits and the one on size that users report. */
export function faultOf({ text, blocks }) {
  if (!text || !Array.isArray(blocks)) return 'no_text';
  if (text.length > 4000) return 'msg_too_long';
  if (JSON.stringify(blocks).length > 13_000) return 'msg_blocks_too_long';
  const isValid =
    blocks.length <= 50 &&
    textsIn(blocks).every((one) => one.text.length >= 1 && one.text.length <= 3000) &&
    blocks.every((block) => block.type !== 'header' || block.text.text.length <= 150) &&
    buttonsOf({ blocks }).every(({ value }) => value.length <= 2000);
  return isValid ? undefined : 'invalid_blocks';
}

/** Slack's Web API on loopback. `before(method, body)` can hold a call back, or give `[status, body, headers]` in its place. */
export async function startSlack() {
  const slack = { calls: [], messages: [], whispers: [], before: () => {} };
  const methods = {
    'chat.postMessage'(body) {
      const ts = `1773284400.${String(slack.messages.length + 1).padStart(6, '0')}`;
      slack.messages.push({ ...body, channel: CHANNEL, ts });
      return { ok: true, channel: CHANNEL, ts };
    },
    'chat.update'(body) {
      const message = slack.messages.find(({ channel, ts }) => channel === body.channel && ts === body.ts);
      if (!message) return { ok: false, error: 'message_not_found' };
      Object.assign(message, body);
      return { ok: true, channel: CHANNEL, ts: body.ts };
    },
    'chat.postEphemeral'(body) {
      slack.whispers.push(body);
      return { ok: true };
    },
  };
  function errorOf(request, method, body) {
    if (!methods[method]) return 'unknown_method';
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return 'invalid_auth';
    return [CHANNEL, '#on-call'].includes(body.channel) ? faultOf(body) : 'channel_not_found';
  }
  const server = createServer(async (request, response) => {
    const method = request.url.replace('/api/', '');
    const body = await json(request);
    slack.calls.push({ method, body });
    const instead = await slack.before(method, body);
    const error = errorOf(request, method, body);
    const [status, answer, headers] = instead ?? [200, error ? { ok: false, error } : methods[method](body)];
    response.writeHead(status, headers).end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const apiUrl = `http://127.0.0.1:${server.address().port}/api`;
  const bot = { type: 'slack', token: TOKEN, channel: CHANNEL, signingSecret: SIGNING_SECRET, team: TEAM, apiUrl };
  return Object.assign(slack, { bot, count: (name) => slack.calls.filter(({ method }) => method === name).length });
}

export function signed(body, { secret = SIGNING_SECRET, at = Date.now() } = {}) {
  const timestamp = String(Math.floor(at / 1000));
  const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:`).update(body).digest('hex')}`;
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': signature,
  };
  return { method: 'POST', headers, body };
}

let presses = 0;

/** The body of the request that Slack sends when a member presses a button of that message. */
export function pressOf(message, decision, member, { reason = null, value, ...more } = {}) {
  const action = { action_id: decision, value: value ?? buttonsOf(message)[0].value, action_ts: `1.${++presses}` };
  const payload = {
    type: 'block_actions',
    api_app_id: 'A0APP',
    user: { id: member, username: 'añadido por él', team_id: TEAM },
    team: { id: TEAM },
    channel: { id: message.channel },
    message: { ts: message.ts, blocks: message.blocks },
    state: { values: { reason: { reason: { type: 'plain_text_input', value: reason } } } },
    actions: [{ type: 'button', block_id: 'decision', ...action }],
    ...more,
  };
  return String(new URLSearchParams({ payload: JSON.stringify(payload) }));
}
