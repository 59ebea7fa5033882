import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ENVIRONMENT, TOOL_FUNCTIONS } from '../../../functions/catalogue.ts';
import { storeDeployedConfig } from '../../../functions/storage/deployed-config.ts';
import { builtPath } from '../../../local/built.ts';
import { GATEWAY_VARIABLE } from '../../../shared/contract/gateway.ts';
import { MANDATORY_TOOLS } from '../../../shared/evidence/evidence.ts';
import { startDatabase } from '../../support/database.ts';
import { gatewayEvent, signedIn } from '../../support/gateway-events.ts';

const signIn = {
  kind: 'oidc',
  authority: 'https://cognito-idp.us-east-1.amazonaws.com/us-east-1_Example',
  clientId: '1example23456789',
  scope: 'openid email',
  logoutUrl: 'https://auth.example.com/logout',
};

it('serves the console and the API from the built bundle, given only its environment', async () => {
  const { client, endpoint, tables, stop } = await startDatabase();
  onTestFinished(stop);
  onTestFinished(() => vi.unstubAllEnvs());
  const config = { services: { checkout: { logs: [{ group: '/ecs/checkout' }] } } };
  const tools = Object.fromEntries(MANDATORY_TOOLS.map((tool) => [tool, TOOL_FUNCTIONS[tool]]));
  const environment = {
    AWS_ENDPOINT_URL: endpoint,
    [ENVIRONMENT.blackboardTable]: tables.blackboard,
    [ENVIRONMENT.controlTable]: tables.control,
    [ENVIRONMENT.configVersion]: await storeDeployedConfig({ client, table: tables.control }, config),
    [GATEWAY_VARIABLE]: JSON.stringify({ console: { signIn, approversGroup: 'approvers' }, secrets: {}, tools }),
  };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  const { handler } = await import(pathToFileURL(builtPath('functions', 'api', 'index.mjs')).href);
  const open = (path, headers) => handler(gatewayEvent('$default', `GET ${path}`, { headers }));

  const page = await open('/');
  expect(page.headers['content-security-policy']).toContain('https://auth.example.com');
  const script = await open(/\/assets\/[\w-]+\.js/.exec(page.body)[0], { 'accept-encoding': 'gzip' });
  expect(script.isBase64Encoded).toBe(true);
  expect(String(gunzipSync(Buffer.from(script.body, 'base64')))).toContain('/console.json');
  expect(JSON.parse((await open('/console.json')).body)).toEqual(signIn);

  expect((await open('/api/incidents')).statusCode).toBe(401);
  expect(await handler(signedIn({}, 'GET /api/incidents'))).toMatchObject({ statusCode: 200, body: '[]' });
  const session = await handler(signedIn({ 'cognito:groups': '[approvers]' }, 'GET /api/session'));
  expect(JSON.parse(session.body)).toMatchObject({
    name: 'on-call@example.com',
    mayDecide: true,
    services: ['checkout'],
  });
});
