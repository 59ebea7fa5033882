import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { SLACK_PATH } from '../../../shared/contract/gateway.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { fixableOutage } from '../../support/fixable-outage.ts';
import { eventually, pizarra, scratchFolder, serve } from '../../support/pizarra.ts';
import { buttonsOf, pressOf, SIGNING_SECRET, signed, startSlack, TOKEN } from './slack-server.ts';
import { PEOPLE } from './slack-shop.ts';

/** The status of a request as a tunnel passes it on: to the loopback port, under the tunnel's own name. */
function throughTunnel(url, { method = 'GET', headers, body } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { method, headers: { ...headers, host: 'tunnel.example.com' } }, (answer) =>
      resolve(answer.resume().statusCode),
    )
      .on('error', reject)
      .end(body);
  });
}

async function serveWithSlack(more = {}, bot = {}) {
  const [slack, outage, cwd] = [await startSlack(), await fixableOutage(), scratchFolder()];
  const config = {
    services: { checkout: outage.service },
    notify: [{ ...slack.bot, ...bot }],
    people: PEOPLE,
    ...more,
  };
  writeFileSync(join(cwd, 'pizarra.yaml'), JSON.stringify(config));
  const server = await serve(cwd);
  const [{ incident: id }] = (await server.api.deliverAlarm(alarmEvent('checkout'))).alerts;
  await eventually(() => expect(slack.messages).toHaveLength(1));
  const { proposal } = await server.api.incident(id);
  const [message] = slack.messages;
  const press = (member) => signed(pressOf(message, 'approve', member, { value: `${id} ${proposal.digest}` }));
  return { ...outage, slack, cwd, server, id, message, press };
}

it("lets Slack's route through a tunnel, and nothing else even with the token", async () => {
  const { server, press, message, wasFixed, slack, cwd, id } = await serveWithSlack();
  const headers = { authorization: `Bearer ${server.token}` };
  for (const path of ['/', '/api/incidents', SLACK_PATH]) {
    expect(await throughTunnel(server.url + path, { headers })).toBe(403);
  }
  for (const path of [`${SLACK_PATH}/`, `${SLACK_PATH}/..%2f..%2fapi/alarms`, '/api/alarms']) {
    expect(await throughTunnel(server.url + path, { ...press('U0ANA'), headers })).toBe(403);
  }
  expect(await throughTunnel(server.url + SLACK_PATH, { method: 'POST', headers })).toBe(401);

  expect(await throughTunnel(server.url + SLACK_PATH, press('U0ANA'))).toBe(200);
  await eventually(() => expect(message.text).toContain('ended as resolved'));
  expect(wasFixed()).toBe(true);

  await server.api.addNote(id, { text: `pasted ${TOKEN} and ${SIGNING_SECRET}` });
  const everything = JSON.stringify([await pizarra(['log', id, '--json'], { cwd }), server.output, slack.calls]);
  expect(everything).toContain('pasted');
  for (const secret of [TOKEN, SIGNING_SECRET]) expect(everything).not.toContain(secret);
});

it('refuses a replay after a restart, and updates the message for a command with no server', async () => {
  const { server, press, message, cwd, id } = await serveWithSlack();
  const first = press('U0STRANGER');
  expect(await throughTunnel(server.url + SLACK_PATH, first)).toBe(200);
  await server.stop();
  const again = await serve(cwd);
  await eventually(async () => expect(await throughTunnel(again.url + SLACK_PATH, first)).toBe(409), 10_000);
  await again.stop();

  expect((await pizarra(['reject', id, '--reason', 'not now'], { cwd })).code).toBe(0);
  expect(message.text).toContain('was rejected');
});

it.each([
  [undefined, 0, 403],
  [true, 2, 200],
])('with requireMfa and decideWithoutMfa %s, shows %i buttons', async (decideWithoutMfa, count, status) => {
  const { server, press, message } = await serveWithSlack({ console: { requireMfa: true } }, { decideWithoutMfa });
  expect(buttonsOf(message)).toHaveLength(count);
  expect(await throughTunnel(server.url + SLACK_PATH, press('U0ANA'))).toBe(status);
});

it('ships a manifest that asks for one scope and names the route', () => {
  const { oauth_config, settings } = parse(readFileSync('docs/slack-manifest.yaml', 'utf8'));
  expect(oauth_config.scopes).toEqual({ bot: ['chat:write'] });
  expect(settings.interactivity.is_enabled).toBe(true);
  expect(new URL(settings.interactivity.request_url).pathname).toBe(SLACK_PATH);
});
