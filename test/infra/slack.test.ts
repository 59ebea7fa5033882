import { Key } from 'aws-cdk-lib/aws-kms';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { beforeAll, describe, expect, it } from 'vitest';
import { IncidentResponder } from '../../infra/index.ts';
import { keepDeployed } from '../../infra/upgrade/kept.ts';
import { SLACK_ROUTE, SLACK_VARIABLE } from '../../shared/contract/gateway.ts';
import { arn, deploy, inVpc, newStack, warningsOf } from './deployed.ts';
import { createEstate } from './estate.ts';
import { COMPANY, stackOf } from './upgrade/files.ts';

const BOT = { type: 'slack', channel: 'C0ONCALL', team: 'T0TEAM' };
const NAMED = { ...BOT, secret: 'slack/bot', signingSecret: { secret: 'slack/signing' } };
const CHECKOUT = { logs: [{ group: '/ecs/checkout' }] };
const fileWith = (bot, more) => ({ services: { checkout: { ...CHECKOUT, notify: [{ ...NAMED, ...bot }] } }, ...more });
const routeOf = (deployed) => deployed.all('ApiGatewayV2::Route').find(({ RouteKey }) => RouteKey === SLACK_ROUTE);
const slackWarningsOf = (stack) => warningsOf(stack).filter((warning) => warning.includes('Slack'));
const signers = (deployed) =>
  deployed.whoMay('secretsmanager:GetSecretValue', arn('secretsmanager', 'secret:slack/signing-Ab12Cd'));

describe("a responder with Slack's secrets as objects", () => {
  let deployed;
  beforeAll(() => {
    const stack = newStack();
    const estate = createEstate(stack);
    const signingSecret = new Secret(stack, 'Signing', { encryptionKey: new Key(stack, 'SigningKey') });
    const notify = [{ ...BOT, secret: new Secret(stack, 'Bot'), signingSecret }];
    new IncidentResponder(stack, 'Responder', { ...estate.responder, notify }).watch('checkout', estate.checkout);
    deployed = deploy(stack);
  });

  it('has a throttled route with no authorizer, and gives its address', () => {
    expect(routeOf(deployed).AuthorizationType).toBe('NONE');
    expect(deployed.all('ApiGatewayV2::Stage')[0].DefaultRouteSettings.ThrottlingRateLimit).toBeGreaterThan(0);
    const [, output] = Object.entries(deployed.template.Outputs).find(([key]) => key.includes('SlackRequestUrl'));
    expect(JSON.stringify(output.Value)).toContain('/slack/interactions');
  });

  it('lets the API alone read the signing secret, and invoke itself', () => {
    const { api } = deployed.functions;
    expect(JSON.parse(api.Environment.Variables[SLACK_VARIABLE])).toEqual(['<Signing>']);
    expect(deployed.whoMay('secretsmanager:GetSecretValue', '<Signing>')).toEqual(['api']);
    expect(deployed.whoMay('kms:Decrypt', '<SigningKey.Arn>')).toEqual(['api']);
    expect(deployed.whoMay('lambda:InvokeFunction', `<${api.reference}.Arn>`)).toEqual(['api']);
    expect(deployed.whoMay('dynamodb:PutItem', '<ResponderControl.Arn>', 'presses')).toEqual(['api']);
  });

  it('gives the token to those that post or update, none of which is in the VPC', () => {
    const readers = deployed.whoMay('secretsmanager:GetSecretValue', '<Bot>');
    expect(readers).toEqual(['api', 'await-approval', 'close', 'read-outcome', 'recheck', 'sweeper', 'verify']);
    expect(deployed.whoMay('dynamodb:PutItem', '<ResponderControl.Arn>', 'posts')).toEqual(readers);
    expect(inVpc(deployed).length).toBeGreaterThan(0);
    expect(inVpc(deployed).filter((name) => readers.includes(name))).toEqual([]);
  });
});

it.each([
  ['requires MFA', () => fileWith({}, { console: { requireMfa: true } })],
  ["uses a company's pool", () => fileWith({}, { console: { company: COMPANY } })],
  ['keeps required MFA', () => keepDeployed(fileWith({}), stackOf({ console: { requireMfa: true } })).input],
])('has no buttons, no route and no right to the signing secret where the console %s', (_case, file) => {
  const { stack } = stackOf(file());
  const deployed = deploy(stack);
  expect(deployed.config.services.checkout.notify[0].decideWithoutMfa).toBe(false);
  expect(routeOf(deployed)).toBeUndefined();
  expect(signers(deployed)).toEqual([]);
  expect(slackWarningsOf(stack)).toEqual([expect.stringContaining('decideWithoutMfa: true')]);
});

it.each([
  ['is switched on beside MFA', fileWith({ decideWithoutMfa: true }, { console: { requireMfa: true } })],
  ['has no console', fileWith({}, { console: false })],
])('takes presses where the file %s', (_case, file) => {
  const { stack } = stackOf(file);
  const deployed = deploy(stack);
  expect(routeOf(deployed)).toBeDefined();
  expect(signers(deployed)).toEqual(['api']);
  expect(slackWarningsOf(stack)).toEqual([]);
});

it('opens the route only after the check that the deployed pool does not require MFA', () => {
  const deployed = deploy(stackOf(fileWith({})).stack);
  expect(routeOf(deployed).DependsOn).toContain(deployed.all('Custom::PizarraMfaGuard')[0].id);
});

it.each([
  [{ secret: undefined, token: 'xoxb-for-tests-0123456789' }, /notify\[0\] holds a bot token/],
  [{ signingSecret: 'signs4tests0f1e2d3c4b5a' }, /notify\[0\] holds a signing secret/],
  [{ signingSecret: 'signs4tests0f1e2d3c4b5a', decideWithoutMfa: false }, /holds a signing secret/],
  [{ apiUrl: 'http://127.0.0.1:9/api' }, /apiUrl is on this machine/],
])('refuses to deploy %j', (bot, problem) => {
  expect(() => stackOf(fileWith(bot))).toThrow(problem);
});
