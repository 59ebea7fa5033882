import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { ENVIRONMENT } from '../../../functions/catalogue.ts';
import { takeHandedPress } from '../../../functions/slack/gateway.ts';
import { storeDeployedConfig } from '../../../functions/storage/deployed-config.ts';
import { builtPath } from '../../../local/built.ts';
import { SLACK_ROUTE, SLACK_VARIABLE } from '../../../shared/contract/gateway.ts';
import { startDatabase } from '../../support/database.ts';
import { gatewayEvent } from '../../support/gateway-events.ts';
import { CHANNEL, pressOf, SIGNING_SECRET, signed, startSlack, TOKEN } from './slack-server.ts';
import { askInSlack, PEOPLE } from './slack-shop.ts';

const SECRETS = { 'slack/bot': TOKEN, 'slack/signing': JSON.stringify({ value: SIGNING_SECRET }) };
const IN_SECRETS = { token: undefined, secret: 'slack/bot', signingSecret: { secret: 'slack/signing' } };
const MESSAGE = { channel: CHANNEL, ts: '1.1', blocks: [] };

/** Secrets Manager and Lambda's queue of events. A call to a table gets no answer. */
const aws = { queued: [], lambda: 'up' };
const server = createServer(async (request, response) => {
  const input = await json(request);
  if (input.SecretId) return response.end(JSON.stringify({ SecretString: SECRETS[input.SecretId] }));
  if (!request.url.endsWith('/functions/the-api/invocations') || aws.lambda === 'hangs') return;
  aws.queued.push({ type: request.headers['x-amz-invocation-type'], event: input });
  response.writeHead(202).end();
});

let handler;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('AWS_ENDPOINT_URL', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('AWS_LAMBDA_FUNCTION_NAME', 'the-api');
  vi.stubEnv(SLACK_VARIABLE, JSON.stringify(['slack/signing']));
  ({ handler } = await import(`${pathToFileURL(builtPath('functions', 'api', 'index.mjs')).href}`));
});
afterAll(() => {
  vi.unstubAllEnvs();
  server.close().closeAllConnections();
});

/** API Gateway gives a form's body in base64. */
const eventOf = ({ headers, body }) => gatewayEvent(SLACK_ROUTE, SLACK_ROUTE, { headers, body: Buffer.from(body) });

it('answers while no table does, and the press that it hands on decides once', async () => {
  const { bodyOf, engine, closed, incident, shows, slack, errors } = await askInSlack({ bot: IN_SECRETS });
  expect(await handler(eventOf(signed(bodyOf('approve', 'U0ANA'))))).toMatchObject({ statusCode: 200, body: '' });
  const [{ type, event }] = aws.queued.splice(0);
  expect(type).toBe('Event');

  for (const _delivery of [1, 2]) await takeHandedPress(engine.runtime, event.slackPress);
  expect(await closed(incident.id)).toMatchObject({ status: 'resolved', outcome: { by: 'ana@example.com' } });
  await shows('ended as resolved');
  expect(slack.whispers).toEqual([]);
  expect(errors).toMatchObject([{ reason: 'That request has been taken before.' }]);
});

it('verifies a body that comes as text too, and hands on nothing that is forged or stale', async () => {
  const body = pressOf(MESSAGE, 'approve', 'U0ANA', { value: 'x y' });
  for (const how of [{ secret: 'another' }, { secret: 'slack/signing' }, { at: Date.now() - 400_000 }]) {
    expect((await handler(eventOf(signed(body, how)))).statusCode).toBe(401);
  }
  expect(aws.queued).toEqual([]);
  expect((await handler({ ...eventOf(signed(body)), body, isBase64Encoded: false })).statusCode).toBe(200);
  expect(aws.queued.splice(0)).toHaveLength(1);
});

it('says that it could not take a press which Lambda does not take', async () => {
  aws.lambda = 'hangs';
  const answer = await handler(eventOf(signed(pressOf(MESSAGE, 'approve', 'U0ANA', { value: 'x y' }))));
  aws.lambda = 'up';
  expect(answer.statusCode).toBe(503);
});

it('takes the handed-on event in the built bundle, and checks its signature again', async () => {
  const [slack, { client, endpoint, tables, stop }] = [await startSlack(), await startDatabase()];
  const config = {
    services: { checkout: { logs: [{ group: '/ecs/checkout' }] } },
    notify: [{ ...slack.bot, ...IN_SECRETS }],
    people: PEOPLE,
  };
  vi.stubEnv('AWS_ENDPOINT_URL_DYNAMODB', endpoint);
  vi.stubEnv(ENVIRONMENT.controlTable, tables.control);
  vi.stubEnv(ENVIRONMENT.configVersion, await storeDeployedConfig({ client, table: tables.control }, config));
  await handler(eventOf(signed(pressOf(MESSAGE, 'approve', 'U0STRANGER', { value: 'x y' }))));
  const [{ event }] = aws.queued.splice(0);

  const body = Buffer.from(pressOf(MESSAGE, 'approve', 'U0OTHER', { value: 'x y' })).toString('base64');
  await handler({ slackPress: { ...event.slackPress, body } });
  await handler(event).finally(stop);
  expect(slack.whispers).toMatchObject([{ user: 'U0STRANGER' }]);
});
