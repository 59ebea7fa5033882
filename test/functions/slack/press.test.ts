import { expect, it } from 'vitest';
import { buttonsOf, signed, wordsOf } from './slack-server.ts';
import { askInSlack } from './slack-shop.ts';

const names = (message) => buttonsOf(message).map(({ action_id }) => action_id);

it('shows the whole plan with two buttons, and a press runs the fix in the name of the person', async () => {
  const { message, incident, press, closed, shows, town, slack, errors } = await askInSlack();
  const { id, proposal } = incident;
  for (const words of [proposal.summary, ...proposal.details, proposal.undo.summary, 'Services affected: shop.']) {
    expect(wordsOf(message)).toContain(words.replaceAll('>', '&gt;'));
  }
  expect(buttonsOf(message)).toMatchObject([
    { action_id: 'approve', value: `${id} ${proposal.digest}` },
    { action_id: 'reject', value: `${id} ${proposal.digest}` },
  ]);

  expect((await press('approve', 'U0ANA')).status).toBe(200);
  expect(await closed(id)).toMatchObject({ status: 'resolved', outcome: { by: 'ana@example.com' } });
  await shows('the incident ended as resolved');
  expect(town.runs()).toBe(1);
  expect(names(message)).toEqual([]);
  const titles = slack.calls.filter(({ method }) => method === 'chat.update').map(({ body }) => body.text);
  expect(titles).toEqual(expect.arrayContaining(['shop: restart was approved', 'shop: restart is running']));
  expect(errors).toEqual([]);
});

it('counts one person once across Slack and the console, and shows the count', async () => {
  const run = await askInSlack({ service: { approval: { count: 2 } } });
  const { message, incident, press, shows, whispered, town } = run;
  expect(wordsOf(message)).toContain('2 different people');
  const ana = { name: 'ana@example.com', person: 'ana@example.com', via: 'console', may: new Set(['read', 'decide']) };
  await run.approve(incident, run.as(ana));
  await shows('1 of 2 approvals');

  await press('approve', 'U0ANA');
  expect(await whispered()).toMatchObject({ user: 'U0ANA', text: expect.stringContaining('already') });
  expect(town.runs()).toBe(0);
  expect(names(message)).toEqual(['approve', 'reject']);

  await press('approve', 'U0BEN');
  expect((await run.closed(incident.id)).status).toBe('resolved');
  await shows('Approved by ana@example.com.\nApproved by ben@example.com.');
});

it("keeps a rejection's reason, as text, and tells a later presser that it is too late", async () => {
  const { message, incident, press, closed, shows, whispered } = await askInSlack();
  await press('reject', 'U0BEN', { reason: 'the disk is full <!channel>' });
  expect((await closed(incident.id)).outcome).toMatchObject({
    result: 'rejected',
    reason: 'the disk is full <!channel>',
  });
  await shows('Rejected by ben@example.com: the disk is full &lt;!channel&gt;');
  expect(names(message)).toEqual([]);

  await press('approve', 'U0ANA');
  expect((await whispered()).text).toContain('ben@example.com has already rejected this.');
});

it('refuses a request that is unsigned, altered, stale, from the future or too large', async () => {
  const { send, bodyOf, current, slack } = await askInSlack();
  const body = bodyOf('approve', 'U0ANA');
  const good = signed(body);
  const statuses = [
    { method: 'POST', body },
    signed(body, { secret: 'another' }),
    { ...good, body: body.replace('U0ANA', 'U0BEN') },
    // The same form in other bytes.
    { ...good, body: body.replace('+', '%20') },
    { ...good, headers: { ...good.headers, 'x-slack-request-timestamp': String(Math.floor(Date.now() / 1000) - 9) } },
    signed(body, { at: Date.now() - 310_000 }),
    signed(body, { at: Date.now() + 310_000 }),
    signed(`${body}&more=${'x'.repeat(200_000)}`),
  ].map(async (request) => (await send(request)).status);
  expect(await Promise.all(statuses)).toEqual([401, 401, 401, 401, 401, 401, 401, 413]);

  for (const other of ['', 'payload=%7B', 'payload=null', bodyOf('approve', 'U0ANA', { type: 'shortcut' })]) {
    expect((await send(signed(other))).status).toBe(200);
  }
  expect((await current()).approvals).toEqual([]);
  expect(slack.calls).toHaveLength(1);
});

it('takes a request once, however many copies of it race', async () => {
  const { send, bodyOf, whispered, slack } = await askInSlack();
  const request = signed(bodyOf('approve', 'U0STRANGER'));
  await Promise.all([1, 2, 3].map(() => send(request)));
  await whispered();
  expect((await send(request)).status).toBe(409);
  expect(slack.count('chat.postEphemeral')).toBe(1);
});

it('tells the presser alone why a press did not count, and never calls the address in the request', async () => {
  const people = { 'ana@example.com': { slack: 'U0ANA' }, 'eve@example.com': { slack: 'U0EVE', groups: [] } };
  const { press, whispered, current, incident, town, slack } = await askInSlack({ config: { people } });
  const cases = [
    ['U0STRANGER', {}, 'U0STRANGER, is not under "people"'],
    ['U0EVE', {}, 'eve@example.com may not'],
    ['U0ANA', { team: { id: 'T0OTHER' } }, 'workspace'],
    ['U0ANA', { team: null }, 'workspace'],
    ['U0ANA', { user: { id: 'U0ANA', team_id: 'T0OTHER' } }, 'workspace'],
    ['U0ANA', { value: `${incident.id} ${'0'.repeat(64)}` }, 'digest'],
    ['U0ANA', { value: '../config x' }, 'names no incident'],
  ];
  for (const [member, more, why] of cases) {
    await press('approve', member, { ...more, response_url: `${town.url}/hook` });
    expect(await whispered()).toMatchObject({ user: member, text: expect.stringContaining(why) });
  }
  expect(await current()).toMatchObject({ status: 'awaiting-approval', approvals: [] });
  expect(town.notices).toEqual([]);
  expect(slack.messages).toHaveLength(1);
});

it("does not let one service's app decide for another service", async () => {
  const run = await askInSlack({ service: { notify: [] } });
  const other = { ...run.slack.bot, signingSecret: 'another4app9z8y7x6w' };
  const services = { ...run.input.services, blog: { endpoints: [{ url: `${run.town.url}/health` }], notify: [other] } };
  const { send, bodyOf, whispered, current } = await askInSlack({ slack: run.slack, config: { services } });
  await send(signed(bodyOf('approve', 'U0ANA'), { secret: other.signingSecret }));
  expect((await whispered()).text).toContain('does not take decisions for shop');
  expect((await current()).approvals).toEqual([]);
});

it('gives a plan that is too long once escaped no Approve, and refuses one that is sent all the same', async () => {
  const actions = { restart: { type: 'command', command: ['echo', '&'.repeat(700)] } };
  const { message, press, whispered, current, shows } = await askInSlack({ service: { actions } });
  expect(wordsOf(message)).toContain('The plan is too long to show here.');
  expect(names(message)).toEqual(['reject']);

  await press('approve', 'U0ANA');
  expect((await whispered()).text).toContain('too long');
  expect((await current()).approvals).toEqual([]);
  await press('reject', 'U0ANA');
  await shows('was rejected');
});

it.each([{ decideWithoutMfa: false }, { signingSecret: undefined }])(
  'has no buttons and takes no press with %j',
  async (bot) => {
    const { message, press, incident } = await askInSlack({ bot });
    expect(names(message)).toEqual([]);
    expect(wordsOf(message)).toContain(`pizarra approve ${incident.id}`);
    expect((await press('approve', 'U0ANA')).status).toBe(403);
  },
);
