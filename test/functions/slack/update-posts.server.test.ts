import { expect, it } from 'vitest';
import { wake } from '../../../functions/executions.ts';
import { PATIENTLY } from '../../../functions/slack/keep-current.ts';
import { posts } from '../../../functions/slack/posts.ts';
import { updatePosts } from '../../../functions/slack/update-posts.ts';
import { eventually } from '../../support/pizarra.ts';
import { buttonsOf, startSlack, TOKEN, wordsOf } from './slack-server.ts';
import { askInSlack } from './slack-shop.ts';

const IN_TWO = { approval: { count: 2 } };
const refusal = (error) => [200, { ok: false, error }];

/** Holds back the next update, which Slack then applies once `release` is called. */
function holdNextUpdate(slack) {
  const held = { arrived: false };
  slack.before = (method) => {
    if (method !== 'chat.update' || held.arrived) return undefined;
    held.arrived = true;
    return new Promise((resolve) => Object.assign(held, { release: () => resolve() }));
  };
  return held;
}

it('posts a reminder and the page for an expiry anew, and takes the buttons from both requests', async () => {
  const { slack, clock, engine, incident, shows, closed } = await askInSlack({
    service: { approval: { expiresAfter: '30m' } },
  });
  const after = async (minutes) => {
    clock.skip(minutes);
    await wake(engine.runtime, incident.id);
    await engine.settled();
  };
  await after(25);
  expect(slack.messages.map((one) => buttonsOf(one).length)).toEqual([2, 2]);
  expect(slack.messages[1].text).toContain('Still waiting');

  await after(10);
  await closed(incident.id);
  for (const post of slack.messages.slice(0, 2)) await shows('restart expired', post);
  expect(slack.messages.map((one) => buttonsOf(one).length)).toEqual([0, 0, 0]);
  await eventually(async () => expect(await posts(engine.runtime.control).list()).toEqual([]));
});

it('shows a proposal as withdrawn once someone takes over', async () => {
  const { api, incident, shows, message } = await askInSlack();
  await api.takeOver(incident.id);
  await shows('restart was withdrawn');
  expect(buttonsOf(message)).toEqual([]);
});

it('fixes the service while every update fails, and the sweeper then shows the end', async () => {
  const { slack, press, closed, incident, engine, message, errors } = await askInSlack();
  slack.before = (method) => (method === 'chat.update' ? refusal('token_expired') : undefined);
  await press('approve', 'U0ANA');
  expect((await closed(incident.id)).status).toBe('resolved');
  await engine.settled();
  expect(buttonsOf(message)).toHaveLength(2);
  expect(errors[0].error).toBe('Slack answered token_expired');

  slack.before = () => {};
  await engine.sweep();
  expect(message.text).toContain('ended as resolved');
});

it('makes no update until Retry-After has passed', async () => {
  const run = await askInSlack({ service: IN_TWO });
  const { slack, engine, clock, message } = run;
  slack.before = () => [429, { ok: false, error: 'ratelimited' }, { 'retry-after': '120' }];
  await run.press('approve', 'U0ANA');
  await engine.settled();
  await eventually(async () => expect((await posts(engine.runtime.control).list())[0][0].notBefore).toBeDefined());
  const refused = slack.count('chat.update');
  slack.before = () => {};
  await engine.sweep();
  expect(slack.count('chat.update')).toBe(refused);

  clock.skip(2);
  await engine.sweep();
  expect(wordsOf(message)).toContain('1 of 2');
});

it('sends the newer state again when an older update overtakes it', async () => {
  const run = await askInSlack({ service: IN_TWO });
  const held = holdNextUpdate(run.slack);
  await run.press('approve', 'U0ANA');
  await run.press('reject', 'U0BEN');
  await run.shows('was rejected');
  const sent = run.slack.count('chat.update');
  held.release();
  await eventually(() => expect(run.slack.count('chat.update')).toBeGreaterThan(sent));
  await run.shows('was rejected');
  expect(buttonsOf(run.message)).toEqual([]);
});

it('mends an older update that Slack applies after its sender has given up, and then forgets the message', async () => {
  const run = await askInSlack();
  const { slack, engine, clock, incident, message } = run;
  const { runtime } = engine;
  await posts(runtime.control).update(incident.id, ([post]) => [{ ...post, shown: undefined }]);
  const held = holdNextUpdate(slack);
  await updatePosts(runtime, incident.id, { ...PATIENTLY, tryMs: 500, pausesMs: [] });
  await run.reject(incident);
  await run.closed(incident.id);
  await engine.settled();
  held.release();
  await eventually(() => expect(buttonsOf(message)).toHaveLength(2));

  clock.skip(2);
  await engine.sweep();
  expect(message.text).toContain('was rejected');
  expect(await posts(runtime.control).list()).toEqual([]);
});

it('stops updating a message that someone has deleted', async () => {
  const { slack, reject, incident, closed, engine } = await askInSlack();
  slack.messages.length = 0;
  slack.before = (method) => (method === 'chat.update' ? refusal('message_not_found') : undefined);
  await reject(incident);
  await closed(incident.id);
  await engine.settled();
  await engine.sweep();
  expect(slack.count('chat.update')).toBe(1);
});

it('answers a press, and decides, while Slack hangs', async () => {
  const { slack, press, until, incident } = await askInSlack();
  slack.before = () => new Promise(() => {});
  expect((await press('reject', 'U0ANA')).status).toBe(200);
  expect((await until(incident.id, ({ outcome }) => outcome)).outcome.by).toBe('ana@example.com');
});

it('takes ok: false for a failure, with advice and without the token, and posts at the next sweep', async () => {
  const slack = await startSlack();
  slack.before = () => refusal('not_in_channel');
  const { current, engine, api, incident } = await askInSlack({ slack, bot: { channel: '#on-call' } });
  expect((await current()).notices).toMatchObject([
    { state: 'failed', detail: 'slack (notify[0]): Slack answered not_in_channel: invite the bot to the channel' },
  ]);
  slack.before = () => refusal(`no such token ${TOKEN}`);
  expect(await api.testChannels()).toMatchObject([{ ok: false, detail: 'Slack answered an error' }]);

  slack.before = () => {};
  await engine.sweep();
  await api.decide(incident.id, { decision: 'reject', digest: incident.proposal.digest });
  await eventually(() => expect(slack.messages[0].text).toContain('was rejected'));
});

it('posts again after a 429, and updates a twin that Slack never confirmed once it is pressed', async () => {
  const slack = await startSlack();
  slack.before = () => (slack.calls.length === 1 ? [429, {}, { 'retry-after': '1' }] : undefined);
  const { message, press, shows } = await askInSlack({ slack });
  expect(slack.count('chat.postMessage')).toBe(2);

  const twin = { ...message, ts: '1773284399.000001' };
  slack.messages.push(twin);
  await press('reject', 'U0ANA', { message: { ts: twin.ts } });
  for (const post of [message, twin]) await shows('was rejected', post);
});
