import { App, CfnParameter, Stack } from 'aws-cdk-lib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configSchema } from '../../../shared/config/config.ts';
import { configProblems } from '../../../shared/config/problems.ts';
import { duration } from '../../../shared/config/values.ts';

const DB = { type: 'postgres', url: 'postgres://app@db/shop' };
const shop = (more) => ({ services: { shop: { dependencies: { db: DB }, ...more } } });
const acting = (action, more) => shop({ actions: { fix: action }, ...more });
const messagesFor = (input) => configProblems(input).map(({ message }) => message);

describe('a duration', () => {
  it.each([
    ['1s', 1000],
    ['30 min', 1_800_000],
    ['1h30m', 5_400_000],
    ['1.5 Hours', 5_400_000],
    ['2 days 1 sec', 172_801_000],
    ['1500ms', 1500],
  ])('%s is %i ms', (text, ms) => {
    expect(duration.parse(text)).toBe(ms);
  });

  it.each(['30', '', '-5m', '0s', '500ms', '1,5h', '1 month', '1h30', '9999d', 30])('%j is refused', (text) => {
    expect(duration.safeParse(text).success).toBe(false);
  });
});

describe('checks across keys', () => {
  it.each([
    [{ services: { shop: { alarms: ['a'], runsOn: {} } } }, /^services\.shop has no source of evidence/],
    [shop({ runbook: [{ cause: 'service-down', action: 'constructor' }] }), /names the action "constructor"/],
    [shop({ runbook: [{ cause: 'service-down' }] }), /needs an action, notes or both/],
    [shop({ runbook: [{ cause: 'database-down', subject: 'bd', notes: 'x' }] }), /Did you mean "db"/],
    [shop({ metrics: [{ namespace: 'N', name: 'M', subject: 'bd' }] }), /metrics\[0\]\.subject .* Did you mean "db"/],
    [
      { services: { a: { metrics: [{ namespace: 'N', name: 'M', subject: 'b' }] }, b: { readAlarms: true } } },
      /which a does not call\. Add it to calls/,
    ],
    [shop({ alarms: [{ labels: {} }] }), /alarms\[0\] needs a name, labels or both/],
    [shop({ alarms: [{ name: 'a', label: {} }] }), /"label" in services\.shop\.alarms\[0\]\. Did you mean "labels"/],
    [shop({ ignoreAlarms: [{ labels: { app: ['a', 'b'] } }] }), /ignoreAlarms\[0\]\.labels\.app must be text/],
    [shop({ alarms: [['a']] }), /alarms\[0\] must be text/],
    [shop({ metrics: [{ prometheus: 'http://p' }] }), /metrics\[0\]\.query is missing/],
    [shop({ metrics: [{ query: 'up' }] }), /metrics\[0\]\.prometheus is missing/],
    [shop({ metrics: [{ name: 'M' }] }), /metrics\[0\]\.namespace is missing/],
    [shop({ metrics: [{ prometheus: 'p:9090', query: 'up' }] }), /prometheus must be a whole URL/],
    [shop({ metrics: [{ prometheus: 'http://p', query: 'up', signal: 'erors' }] }), /Did you mean "errors"/],
    [shop({ metrics: [{ prometheus: 'http://p', query: 'up', statistic: 'Sum' }] }), /"statistic" in .*metrics\[0\]/],
    [shop({ metrics: [{ prometheus: 'http://a:b@p', query: 'up', token: 'c' }] }), /more than one of a user/],
    [shop({ metrics: [{ prometheus: 'http://p', query: 'up', subject: 'bd' }] }), /Did you mean "db"/],
    [shop({ calls: ['billing'] }), /names the service "billing"/],
    [shop({ dependencies: { db: { type: 'postgres' } } }), /needs a url/],
    [shop({ dependencies: { c: { type: 'tcp', host: 'cache:6379', port: 6379 } } }), /no port/],
    [acting({ type: 'ecs-redeploy' }), /needs runsOn\.ecs/],
    [acting({ type: 'lambda-rollback' }, { runsOn: { lambda: { function: 'f' } } }), /with an alias/],
    [acting({ type: 'rds-restart', dependency: 'db' }), /needs rds or rdsCluster/],
    [acting({ type: 'rds-restart', dependency: 'orders' }), /names the dependency "orders"/],
    [
      acting(
        { type: 'postgres-terminate-blockers', dependency: 'c' },
        { dependencies: { c: { type: 'tcp', host: 'h', port: 1 } } },
      ),
      /must name a postgres dependency/,
    ],
    [acting({ type: 'command', command: [''] }), /must begin with the program/],
    [acting({ type: 'command', command: ['x'], timeout: '7h' }), /at most 6h/],
    [shop({ approval: { expiresAfter: '25h' } }), /at most 24h/],
    [shop({ verify: { within: '25h' } }), /at most 24h/],
    [shop({ verify: { every: '2h' } }), /at most 1h/],
    [{ notify: [{ type: 'slack' }] }, /needs a url, or a secret/],
    [{ notify: [{ type: 'pagerduty', routingKey: 'a', secret: 'b' }] }, /both routingKey and secret/],
    [{ notify: [{ type: 'sns', topic: 'on-call' }] }, /topic's ARN/],
    [{ ...shop(), notify: [{ type: 'slack', secret: 's', services: ['shpo'] }] }, /Did you mean "shop"/],
    [{ api: { alarmSecret: 'same', agentSecret: 'same' } }, /must differ/],
    [shop({ endpoint: [] }), /^Unknown key "endpoint" in services\.shop\. Did you mean "endpoints"\?$/],
  ])('refuse %j', (input, message) => {
    expect(messagesFor(input)).toEqual([expect.stringMatching(message)]);
  });

  it('accept the quickest verification, a service that is only called, and one that only has alarms to read', () => {
    const services = { a: { calls: ['b'], verify: { every: '1s' } }, b: {}, c: { alarms: ['c-*'], readAlarms: true } };
    expect(messagesFor({ services })).toEqual([]);
  });

  it('accept values that only the deployment knows', () => {
    const parameter = (type) => new CfnParameter(new Stack(new App()), 'Late', { type });
    const late = parameter('String').valueAsString;
    const input = shop({
      endpoints: [{ url: late }, { url: `https://${late}/health` }],
      dependencies: {
        db: { type: 'postgres', url: late },
        c: { type: 'tcp', host: late, port: parameter('Number').valueAsNumber },
      },
      notify: [
        { type: 'sns', topic: late },
        { type: 'slack', secret: late },
      ],
    });
    expect(messagesFor(input)).toEqual([]);
  });

  it('never throw, whatever stands in place of any value', () => {
    const whole = {
      ...acting(
        { type: 'postgres-terminate-blockers', dependency: 'db' },
        {
          calls: ['other'],
          metrics: [
            { namespace: 'N', name: 'M', subject: 'other' },
            { prometheus: 'http://p', query: 'up', token: 't' },
          ],
          alarms: ['a', { name: 'b', labels: { c: 'd' } }],
          runsOn: { lambda: { function: 'f', alias: 'a' } },
          runbook: [{ cause: 'database-down', subject: 'db', action: 'fix' }],
          verify: { passes: 2, every: '1s', within: '1m' },
        },
      ),
      notify: [{ type: 'slack', secret: 's', services: ['shop'] }],
      api: { alarmSecret: 'a' },
    };
    whole.services.other = {
      logs: [{ file: 'a' }],
      actions: { a: { type: 'command', command: ['x'] }, b: { type: 'lambda-rollback' } },
    };
    const paths = (value) =>
      typeof value === 'object'
        ? Object.entries(value).flatMap(([key, item]) => [[key], ...paths(item).map((rest) => [key, ...rest])])
        : [];
    const junk = fc.oneof(
      fc.constantFrom(null, undefined, '', 'x', 0, [], {}, [null], { a: null }),
      fc.jsonValue({ maxDepth: 1 }),
    );
    const property = fc.property(fc.constantFrom(...paths(whole)), junk, (path, value) => {
      const input = structuredClone(whole);
      path.slice(0, -1).reduce((parent, key) => parent[key], input)[path.at(-1)] = value;
      expect(configProblems(input).length === 0).toBe(configSchema.safeParse(input).success);
    });
    fc.assert(property, { seed: 4, numRuns: 1000 });
  });
});
