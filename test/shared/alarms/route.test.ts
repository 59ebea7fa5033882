import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { matchesGlob } from '../../../shared/alarms/glob.ts';
import { readAlarms } from '../../../shared/alarms/read.ts';
import { routeAlerts, serviceFor } from '../../../shared/alarms/route.ts';
import { OWN_ALARM_MARK } from '../../../shared/alarms/selector.ts';
import { configSchema } from '../../../shared/config/config.ts';
import { alertmanager, eventBridge, lambdaAction, promAlert, snsMessage } from './payloads.ts';

function configOf(alarmsByService, ignored = {}) {
  const services = Object.entries(alarmsByService).map(([name, alarms]) => [
    name,
    { alarms, ignoreAlarms: ignored[name], readAlarms: true },
  ]);
  return configSchema.parse({ services: Object.fromEntries(services) });
}

const routing = (alarmsByService) => (name) => serviceFor(configOf(alarmsByService), { name })?.name;

function routeOf(config, payload) {
  const [{ service, quiet }] = routeAlerts(config, readAlarms(payload));
  return [service?.name, quiet].filter(Boolean).join(' ');
}

const sent = (labels) => alertmanager(promAlert({ alertname: 'JobFailed', ...labels }));

describe('routing', () => {
  it('prefers an exact name, then the longer glob, then the first service', () => {
    const route = routing({ rest: ['*'], shop: ['shop-*'], twin: ['shop-*'], db: ['shop-db-*'], cpu: ['shop-db-cpu'] });
    expect(['shop-db-cpu', 'shop-db-cpu2', 'shop-5xx', 'other'].map(route)).toEqual(['cpu', 'db', 'shop', 'rest']);
  });

  it('gives a service with no alarms those of its own name, and no others', () => {
    const route = routing({ shop: undefined, named: ['x'] });
    expect(['shop', 'shop-5xx', 'named', 'constructor'].map(route)).toEqual(['shop', undefined, undefined, undefined]);
  });

  it("never takes one of Pizarra's own alarms", () => {
    expect(routing({ rest: ['*'] })(`Stack-${OWN_ALARM_MARK}Failed-1AB`)).toBeUndefined();
  });
});

describe('routing by label', () => {
  const labels = { team: 'billing', zone: 'eu-1' };
  const mostSpecificFirst = [
    { name: 'JobFailed', labels },
    { name: 'Job*', labels: { team: 'billing', zone: 'eu-*' } },
    { name: 'JobFailed', labels: { team: 'billing' } },
    { name: 'JobFailed', labels: { team: 'bill*' } },
    { name: 'JobFailed', labels: { team: 'b*' } },
    { name: 'Job*', labels: { team: 'billing' } },
    'JobFailed',
    { labels: { team: 'billing' } },
    'Job*',
    '*',
  ];

  it('gives an alert to the most specific match, wherever that is in the file', () => {
    const places = mostSpecificFirst.map((_, place) => place);
    const property = fc.property(fc.shuffledSubarray(places, { minLength: 1 }), (order) => {
      const config = configOf(Object.fromEntries(order.map((place) => [`s${place}`, [mostSpecificFirst[place]]])));
      expect(routeOf(config, sent(labels))).toBe(`s${Math.min(...order)}`);
    });
    fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it.each([
    [{ team: 'billing', zone: 'us-*' }, ''],
    [{ owner: '*' }, ''],
    [{ constructor: '*' }, ''],
    [{ team: 'Billing' }, ''],
    [{ alertname: 'Job*', zone: 'eu-?' }, 'a'],
  ])('needs all of %j to match', (wanted, service) => {
    expect(routeOf(configOf({ a: [{ labels: wanted }] }), sent(labels))).toBe(service);
  });

  it('sees the labels that are too many or too long to be stored', () => {
    const crowd = Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`label_${n}`, 'x'.repeat(60)]));
    const config = configOf({ a: [{ labels: { team: 'billing', path: '*/end' } }] });
    expect(routeOf(config, sent({ path: `${'/a'.repeat(200)}/end`, ...crowd, ...labels }))).toBe('a');
  });

  it("takes a CloudWatch alarm's dimensions as its labels, in each form", () => {
    const config = configOf({ any: ['*'], a: [{ labels: { Queue: 'mail' } }] });
    const withMetrics = (detail, ...queues) => {
      const metrics = queues.map((Queue) => ({ metricStat: { metric: { dimensions: { Queue } } } }));
      return { ...detail, configuration: { metrics: [{ expression: 'm1+m2' }, ...metrics] } };
    };
    const [event, action, Dimensions] = [eventBridge('x'), lambdaAction('x'), [{ name: 'Queue', value: 'mail' }]];
    const payloads = [
      { ...event, detail: withMetrics(event.detail, 'mail', 'mail') },
      { ...action, alarmData: withMetrics(action.alarmData, 'mail') },
      { ...snsMessage('x'), Trigger: { Dimensions } },
      { ...snsMessage('x'), Trigger: { Metrics: [{ MetricStat: { Metric: { Dimensions } } }] } },
      { ...event, detail: withMetrics(event.detail, 'mail', 'post', 'mail') },
    ];
    expect(payloads.map((payload) => routeOf(config, payload))).toEqual(['a', 'a', 'a', 'a', 'any']);
  });
});

describe('what opens nothing', () => {
  it.each([
    [{ a: ['*'] }, { a: ['Job*'] }, {}, 'a ignored'],
    [{ a: ['Other'] }, { a: ['Job*'] }, {}, 'a ignored'],
    [{ a: ['JobFailed'], b: ['*'] }, { a: [{ labels: { env: 'test' } }] }, { env: 'test' }, 'b'],
    [{ a: ['*'] }, { a: [{ labels: { env: 'test' } }] }, { env: 'live' }, 'a'],
    [{ a: ['*'] }, {}, { severity: 'none' }, 'a severity-none'],
    [{ a: ['*'] }, {}, { severity: 'info' }, 'a'],
    [{ a: [{ labels: { severity: 'none' } }] }, {}, { severity: 'none' }, 'a'],
  ])('with alarms %j, less %j, an alert with %j is for "%s"', (alarms, ignored, labels, route) => {
    expect(routeOf(configOf(alarms, ignored), sent(labels))).toBe(route);
  });
});

describe('a glob', () => {
  it.each([
    ['shop-*', 'shop-a/b\nc 🔥', true],
    ['? down', '🔥 down', true],
    ['[prod] (5xx) a.b+', '[prod] (5xx) a.b+', true],
    ['a.*', 'ab', false],
    ['Shop-*', 'shop-a', false],
    ['caf\u00e9*', 'cafe\u0301 slow', true],
    [`${'*a'.repeat(100)}b`, 'a'.repeat(255), false],
  ])('%j against %j is %s', (pattern, name, matches) => {
    expect(matchesGlob(pattern, name)).toBe(matches);
  });

  it('agrees with the regular expression that it stands for', () => {
    const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const property = fc.property(textOf('a', '🔥', '*', '?'), textOf('a', '🔥', '\n', '*'), (pattern, name) => {
      const reference = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'su');
      expect(matchesGlob(pattern, name)).toBe(reference.test(name));
    });
    fc.assert(property, { seed: 4, numRuns: 2000 });
  });
});
