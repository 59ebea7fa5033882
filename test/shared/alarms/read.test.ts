import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { alertSchema } from '../../../shared/alarms/alert.ts';
import { MAX_ALARM_BYTES, parseAlarmBody, readAlarms } from '../../../shared/alarms/read.ts';
import {
  AT,
  alertmanager,
  eventBridge,
  grafana,
  lambdaAction,
  promAlert,
  snsEnvelope,
  snsEvent,
  snsMessage,
  sqsEvent,
} from './payloads.ts';

const NOW = new Date('2026-03-04T06:00:00.000Z');
const SEEDED = { seed: 4, numRuns: 300 };
const read = (payload) => readAlarms(payload, NOW);
const first = (payload) => read(payload).alerts[0];

const FORMS = Object.entries({
  EventBridge: eventBridge,
  'a Lambda action': lambdaAction,
  'a raw SNS message': snsMessage,
  'an SNS envelope': (...alarm) => snsEnvelope(snsMessage(...alarm)),
  'an SNS event': (...alarm) => snsEvent(snsMessage(...alarm)),
  'SNS inside SQS': (...alarm) => sqsEvent(snsEnvelope(snsMessage(...alarm))),
  'raw SNS inside SQS': (...alarm) => sqsEvent(snsMessage(...alarm)),
  'EventBridge inside SNS': (...alarm) => snsEvent(eventBridge(...alarm)),
  'an EventBridge pipe': (...alarm) => sqsEvent(eventBridge(...alarm)).Records,
  'SNS with no ARN': (...alarm) => ({ ...snsMessage(...alarm), AlarmArn: undefined }),
  'SNS with no ARN and an unknown place': (...alarm) =>
    snsEnvelope({ ...snsMessage(...alarm), AlarmArn: undefined, Region: 'Somewhere' }),
  'a dead letter': (...alarm) => ({
    Messages: [{ Body: JSON.stringify({ requestPayload: sqsEvent(snsEnvelope(snsMessage(...alarm))) }) }],
  }),
});

describe('CloudWatch', () => {
  it.each(FORMS)('is read from %s', (_form, make) => {
    const alert = { source: 'cloudwatch', name: 'checkout-5xx', at: AT, account: '123456789012', region: 'eu-west-1' };
    expect(read(make('checkout-5xx'))).toEqual({
      source: 'cloudwatch',
      alerts: [{ ...alert, key: expect.any(String), state: 'firing', reason: 'Threshold Crossed' }],
    });
    expect(first(make('checkout-5xx', 'OK')).state).toBe('resolved');
    expect(first(make('checkout-5xx', 'INSUFFICIENT_DATA')).state).toBe('insufficient-data');
  });

  it('gives an alarm one key in every form and state, and its name whole', () => {
    const names = fc.string({ unit: 'binary', minLength: 1, maxLength: 255, size: 'max' });
    const property = fc.property(names, (name) => {
      const alerts = FORMS.flatMap(([, make]) => [first(make(name)), first(make(name, 'OK'))]);
      expect(new Set(alerts.map(({ key }) => key)).size).toBe(1);
      expect(new Set(alerts.map((alert) => alert.name))).toEqual(new Set([name]));
    });
    fc.assert(property, { ...SEEDED, numRuns: 50 });
  });

  it('keeps apart names that differ at the end, and one name in two accounts or Regions', () => {
    const long = `🔥 line\n${'x'.repeat(246)}`;
    const elsewhere = (from, to) => JSON.parse(JSON.stringify(eventBridge(`${long}a`)).replaceAll(from, to));
    const events = [
      eventBridge(`${long}a`),
      eventBridge(`${long}b`),
      elsewhere('eu-west-1', 'us-east-2'),
      elsewhere('1234', '4321'),
    ];
    expect(new Set(events.map((event) => first(event).key)).size).toBe(4);
  });

  it('marks a suppressed or muted alarm, and not one that was suppressed before', () => {
    expect(first(eventBridge('a', 'ALARM', { actionsSuppressedBy: 'Alarm' })).suppressed).toMatch(
      /suppressed by Alarm/,
    );
    const muted = eventBridge('a');
    muted.detail.muteDetail = { mutedByArn: 'arn:aws:cloudwatch:eu-west-1:123456789012:alarm-mute-rule:night' };
    expect(first(muted).suppressed).toMatch(/Muted/);
    const released = lambdaAction('a');
    released.alarmData.previousState.actionsSuppressedBy = 'WaitPeriod';
    expect(first(released).suppressed).toBeUndefined();
  });

  it("takes the envelope's time where the state has none, and says so where it must take its own", () => {
    expect(first(eventBridge('a', 'ALARM', { timestamp: undefined })).at).toBe('2026-03-04T05:06:07.000Z');
    expect(read({ ...snsMessage('a'), StateChangeTime: '04/03/2026' })).toMatchObject({
      alerts: [{ at: NOW.toISOString() }],
      reason: expect.stringContaining('no readable time'),
    });
  });

  it.each([
    '2026-03-04T05:06:07.890Z',
    '2026-03-04 05:06:07.8909',
    '2026-03-04T00:06:07,89-05:00',
    '2026-03-04T10:36:07.890+0530',
    '2026-03-04 05:06:07.890123456 +0000 UTC',
    1772600767890,
  ])('reads the time %s', (time) => {
    expect(first({ ...snsMessage('a'), StateChangeTime: time }).at).toBe(AT);
  });
});

describe('Alertmanager and Grafana', () => {
  const labels = { alertname: 'HighErrors', instance: 'a:80' };

  it.each([
    ['alertmanager', alertmanager],
    ['grafana', grafana],
  ])("reads %s, where an alert's own status and time beat its group's", (source, group) => {
    const annotations = { SUMMARY: 'Errors', description: '7% fail' };
    const cleared = promAlert({ alertname: 'Slow' }, { status: 'resolved', endsAt: '2026-03-04T05:30:00Z' });
    expect(read(group(promAlert(labels, { annotations }), cleared))).toMatchObject({
      source,
      alerts: [
        { name: 'HighErrors', state: 'firing', at: AT, reason: 'Errors\n7% fail', labels: { instance: 'a:80' } },
        { name: 'Slow', state: 'resolved', at: '2026-03-04T05:30:00.000Z' },
      ],
    });
  });

  it("falls back on the group's status and name", () => {
    const alert = promAlert({ job: 'api' }, { status: undefined, endsAt: '2026-03-04T05:30:00Z' });
    const group = { ...alertmanager(alert), status: 'RESOLVED', commonLabels: { alertname: 'Down' } };
    expect(first(group)).toMatchObject({ name: 'Down', state: 'resolved' });
    expect(first(alertmanager(promAlert({ job: 'api', env: 'prod' }))).name).toBe('env=prod, job=api');
  });

  it("keys an alert by its labels, whatever their order, its state or its group's other alerts", () => {
    const { key } = first(alertmanager(promAlert(labels)));
    const again = promAlert({ instance: 'a:80', alertname: 'HighErrors' }, { status: 'resolved', endsAt: AT });
    expect(read(alertmanager(promAlert({ alertname: 'Other' }), again)).alerts[1].key).toBe(key);
  });

  it('keeps apart alerts that differ only in a fingerprint, or past where a name or label is cut', () => {
    const long = 'x'.repeat(5000);
    const alerts = ['a', 'b'].flatMap((end) => [
      promAlert(labels, { fingerprint: end }),
      promAlert({ ...labels, pod: long + end }),
      promAlert({ alertname: long + end }),
    ]);
    expect(new Set(read(alertmanager(...alerts)).alerts.map(({ key }) => key)).size).toBe(6);
  });

  it('cuts an alert to fit one blackboard write, and leaves no half of a secret', () => {
    const huge = '\u0001'.repeat(3000);
    const many = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [index + huge, huge]));
    const alert = first(alertmanager(promAlert({ alertname: huge, ...many }, { annotations: { summary: huge } })));
    expect(Buffer.byteLength(JSON.stringify(alert))).toBeLessThan(30_000);
    expect(alert.labels['…']).toMatch(/^\d+ more$/);

    const summary = `${'x'.repeat(970)} postgres://app:Zq81xKp0Zq81xKp0Zq81xKp0@db`;
    expect(first(alertmanager(promAlert(labels, { annotations: { summary } }))).reason).not.toContain('Zq81');
  });

  it('says when the sender left alerts out', () => {
    expect(read({ ...grafana(promAlert(labels)), truncatedAlerts: 2 }).reason).toMatch(/left out 2 more/);
  });

  it("reads the list of Alertmanager's API, where a silenced alert is suppressed", () => {
    const { alerts } = read(['active', 'suppressed'].map((state) => promAlert(labels, { status: { state } })));
    expect(alerts.map(({ state, suppressed }) => [state, Boolean(suppressed)])).toEqual([
      ['firing', false],
      ['firing', true],
    ]);
  });

  it("reads Grafana's legacy alerts, at their time of arrival", () => {
    const legacy = (state) => ({ ruleId: 7, ruleName: 'Disk', state, message: 'Nearly full', evalMatches: [] });
    const alerts = ['alerting', 'ok', 'no_data'].map((state) => first(legacy(state)));
    expect(alerts.map(({ state }) => state)).toEqual(['firing', 'resolved', 'insufficient-data']);
    expect(alerts[1]).toMatchObject({ source: 'grafana', name: 'Disk', key: alerts[0].key, at: NOW.toISOString() });
    expect(read(legacy('paused'))).toMatchObject({ source: null, reason: expect.stringContaining('paused') });
  });
});

describe('what is no alarm', () => {
  const change = { ...eventBridge('a'), 'detail-type': 'CloudWatch Alarm Configuration Change' };

  it.each([
    ['a configuration change that says ALARM', change, /Configuration Change/],
    ['its detail alone', { ...change.detail, operation: 'update' }, /configuration/],
    ['plain text by SNS', snsEvent('ALARM: all fine'), /plain text/],
    ['cut JSON by SNS', snsEvent('{"AlarmName":"a'), /broken JSON/],
    ['other JSON by SQS', sqsEvent(snsEnvelope({ hello: 'world' })), /not an alarm/],
    [
      'a subscription request',
      { Type: 'SubscriptionConfirmation', Message: JSON.stringify(snsMessage('a')) },
      /follows no link/,
    ],
    ['an unknown state', snsMessage('a', 'MAYBE'), /"MAYBE"/],
    ['an empty group', alertmanager(), /no alerts/],
    ["another product's alerts", { alerts: [{ id: 1 }] }, /not an alarm/],
    ['null', null, /not an alarm/],
    ['endless nesting', JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`), /nested/],
  ])('gives a reason for %s', (_what, payload, reason) => {
    expect(read(payload)).toEqual({ source: null, alerts: [], reason: expect.stringMatching(reason) });
  });

  it('keeps the good records of a batch and names the others, briefly', () => {
    const { alerts, reason } = read(sqsEvent(snsMessage('a'), 'hello', eventBridge('b'), ...Array(500).fill('{')));
    expect(alerts.map(({ name }) => name)).toEqual(['a', 'b']);
    expect(reason).toMatch(/^Record 2 of 503: The message is plain text.*498 more/);
    expect(reason.length).toBeLessThan(400);
  });

  it('gives valid alerts or a reason for any payload, however one part of it is spoiled', () => {
    const paths = (value, path = []) => [
      path,
      ...(typeof value === 'object' ? Object.entries(value).flatMap(([key, item]) => paths(item, [...path, key])) : []),
    ];
    const replaced = (value, [key, ...rest], junk) =>
      key === undefined ? junk : Object.assign(structuredClone(value), { [key]: replaced(value[key], rest, junk) });
    const samples = [
      eventBridge('a'),
      lambdaAction('a'),
      snsMessage('a'),
      snsEvent('{}'),
      grafana(promAlert({ alertname: 'a' })),
    ];
    const places = samples.flatMap((sample) => paths(sample).map((path) => ({ sample, path })));
    const property = fc.property(
      fc.constantFrom(...places),
      fc.jsonValue({ maxDepth: 2 }),
      ({ sample, path }, junk) => {
        const { source, alerts, reason } = read(replaced(sample, path, junk));
        expect(source === null).toBe(alerts.length === 0);
        if (source === null) expect(reason).toBeTruthy();
        for (const alert of alerts) expect(new Date(alertSchema.parse(alert).at).toISOString()).toBe(alert.at);
      },
    );
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });
});

describe('a body', () => {
  const event = eventBridge('café 🔥');
  const text = JSON.stringify(event, null, 2).replaceAll('\n', '\r\n');

  it.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16 with a mark', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('is read from %s', (_encoding, bytes) => {
    expect(parseAlarmBody(bytes)).toEqual(event);
  });

  it.each([
    ['', /empty/],
    ['{\n"a": 1,\n}', /not valid JSON.*line 3/],
    ['{"a": ', /not valid JSON/],
    ['password=Zq81xKp0', /not valid JSON/],
    ['{"password": Zq81xKp0}', /not valid JSON/],
  ])('%j is refused without being quoted', (body, message) => {
    expect(() => parseAlarmBody(Buffer.from(body))).toThrow(message);
    expect(() => parseAlarmBody(Buffer.from(body))).not.toThrow(/Zq81/);
  });

  it('is refused in UTF-16 with no mark', () => {
    expect(() => parseAlarmBody(Buffer.from(text, 'utf16le'))).toThrow(/Line 1 .*UTF-16 with a byte order mark/);
  });

  it('is refused in a legacy code page, and over 1 MiB', () => {
    expect(() => parseAlarmBody(Buffer.from('{\n"a": "café"}', 'latin1'))).toThrow(/Line 2 .*UTF-8/);
    expect(parseAlarmBody(Buffer.from('{}'.padEnd(MAX_ALARM_BYTES)))).toEqual({});
    expect(() => parseAlarmBody(Buffer.from('{}'.padEnd(MAX_ALARM_BYTES + 1)))).toThrow(
      expect.objectContaining({ status: 413 }),
    );
  });
});

const ANSWERS = '../shared/data/alarms-expected.json';

describe.skipIf(!existsSync(ANSWERS))('public payloads, where their folder exists', () => {
  const answers = existsSync(ANSWERS) ? Object.entries(JSON.parse(readFileSync(ANSWERS, 'utf8'))) : [];

  it.each(answers)('reads %s', (file, expected) => {
    const { source, alerts } = readAlarms(parseAlarmBody(readFileSync(`../shared/data/alarms/${file}`)));
    expect({ source, alerts: alerts.map(({ name, state, at }) => ({ name, state, at })) }).toEqual(expected);
  });
});
