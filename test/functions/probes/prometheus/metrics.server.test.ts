import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runEngine } from '../../../support/engine.ts';
import { pizarra, scratchFolder } from '../../../support/pizarra.ts';
import { describeWith } from '../../../support/programs.ts';
import { history, PROMETHEUS, startPrometheus } from '../../../support/prometheus.ts';
import { lookAt, minutesAgo, probesIn } from './look.ts';

const PASSWORD = 'open sesame/1';
const PASSWORD_HASH = '$2b$04$TgnN6PhK0Kpod7uF7iJ9J.xIXVfSdlS6S2Wopbbb12/TWq0vmi7yS';
const lately = (bad, good) => (ago) => (ago < 300 ? bad : good);

describeWith('prometheus', PROMETHEUS, 'a real Prometheus, behind a password and a path', () => {
  let server;
  let prometheus;
  beforeAll(async () => {
    const sparse = { every: 60 };
    server = await startPrometheus({
      past: [
        history('latency_seconds{job="shop"}', lately(2, 0.1)),
        history('failed_total', (ago) => (ago < 300 ? 3 * (300 - ago) : undefined)),
        history('rare_total', (ago) => 0.2 * Math.max(0, 300 - ago)),
        history('served_total', (ago) => 2 * (12_000 - ago)),
        history('used_bytes', lately(980, 400)),
        history('ALERTS{alertname="Slow",alertstate="firing",job="shop"}', () => 1, { minutes: 2 }),
        history('limit_bytes', () => 1000),
        history('retired', (ago) => (ago > 3600 ? 1 : undefined)),
        history('pod_errors{pod="old"}', (ago) => (ago > 500 ? 7 : undefined)),
        history('pod_errors{pod="new"}', (ago) => (ago < 500 ? 7 : undefined)),
        ...Array.from({ length: 30 }, (_, n) =>
          history(`route_seconds{job="shop",route="/r${n}"}`, lately(n === 3 ? 8 : n, n), sparse),
        ),
      ],
      files: { 'web.yml': { basic_auth_users: { pizarra: PASSWORD_HASH } } },
      flags: ['web.config.file=web.yml', 'web.route-prefix=/prom'],
    });
    prometheus = `http://pizarra:${encodeURIComponent(PASSWORD)}@${server.host}/prom`;
  });
  afterAll(() => server?.stop());

  const look = async (query, signal, more = {}, context = {}) =>
    (await lookAt({ shop: { metrics: [{ prometheus, query, signal, ...more }] } }, context))[0];
  const newest = ({ points }) => points.at(-1)[1];

  it('shows nothing of a later fault in a look at the past', async () => {
    const probes = probesIn({ shop: { metrics: [{ prometheus, query: 'latency_seconds', signal: 'latency' }] } });
    const then = { since: minutesAgo(45), now: minutesAgo(30), past: true, signal: AbortSignal.timeout(20_000) };
    const { data } = await probes[0].lookBack({ ...then, purpose: 'investigate' });
    expect(new Set(data.series[0].points.map(([, value]) => value)).size).toBe(1);
    expect(newest(data.series[0])).toBe(data.series[0].baseline.median);
  });

  it('reads the incident, and a baseline from the three hours before it', async () => {
    const seen = await look('latency_seconds', 'latency');
    expect(seen).toMatchObject({
      probe: 'prometheus:latency',
      status: 'found',
      summary: 'latency of shop is 2 s, and is usually 100 ms',
      query: `http://${server.host}/prom latency_seconds`,
    });
    const [{ baseline, points }] = seen.data.series;
    expect(baseline.count * 30).toBeGreaterThanOrEqual(3 * 3600 - 30);
    expect(points[0][0] * 1000).toBeLessThan(+minutesAgo(15));
    expect(points.filter(([at]) => at % 30 !== 0)).toEqual([]);
  });

  it('reads a long incident in longer steps, and keeps its start', async () => {
    const { data } = await look('latency_seconds', 'latency', {}, { since: minutesAgo(120) });
    expect(data.series[0].points[0][0] * 1000).toBeLessThan(+minutesAgo(120));
    expect(newest(data.series[0])).toBe(2);
  });

  it('takes errors that begin with the incident to have been zero, unless they only moved to another pod', async () => {
    const [fresh] = (await look('sum(rate(failed_total[1m]))', 'errors')).data.series;
    expect([fresh.baseline.median, fresh.statistic, Math.round(fresh.points.at(-3)[1])]).toEqual([0, 'Rate', 3]);
    const { series } = (await look('pod_errors', 'errors')).data;
    expect(series.flatMap(({ points }) => points).filter(([, value]) => value !== 7)).toEqual([]);
  });

  it('keeps the series that worsened most, named by the labels in which they differ', async () => {
    const { data, partial } = await look('route_seconds', 'latency', { name: 'p99' });
    expect([data.series.length, data.series[0].name]).toEqual([10, 'p99{route="/r3"}']);
    expect(partial).toBe('of 30 series, only the worst 10 were kept');
  });

  it('names a series by what the query groups by, even when it is the only one', async () => {
    const { data } = await look('max by (route) (route_seconds{route="/r3"})', 'latency');
    expect(data.series.map(({ name }) => name)).toEqual(['latency{route="/r3"}']);
  });

  it('makes a share of memory a percentage, and doubts a figure that is neither', async () => {
    const queries = ['used_bytes / limit_bytes', '100 * used_bytes / limit_bytes', 'used_bytes'];
    const looks = await Promise.all(queries.map((query) => look(query, 'memory')));
    expect(looks.map(({ data, warning }) => [newest(data.series[0]), warning])).toEqual([
      [98, undefined],
      [98, undefined],
      [980, expect.stringContaining('read as a percentage')],
    ]);
  });

  it.each([
    ['latency_seconds > 1', 'latency', /is a condition/],
    ['used_bytes * 0.001', 'memory', /read as a percentage/],
    ['failed_total', 'errors', /seems to read a counter/],
  ])('takes %s for a gap, as it can hide a fault', async (query, signal, words) => {
    expect((await look(query, signal)).partial).toMatch(words);
  });

  it.each([
    ['rate(failed_total[1m]) > 0', 'errors'],
    ['limit_bytes * 0.0005', 'cpu'],
  ])('takes %s for no gap', async (query, signal) => {
    expect(await look(query, signal)).toMatchObject({ status: 'found', partial: undefined });
  });

  it.each([
    ['no service takes it without an external label', {}, ['The alert Slow still fires in Prometheus']],
    ['another service takes it as it is', { cart: { alarms: ['Slow'], readAlarms: true } }, []],
  ])('knows whose a firing alert is when %s', async (_when, others, summaries) => {
    const alarms = [{ name: 'Slow', labels: { job: 'shop', cluster: 'eu-*' } }];
    const shop = { alarms, metrics: [{ prometheus, query: 'latency_seconds' }] };
    const looks = await lookAt({ shop, ...others }, { purpose: 'verify', awaitedAlarms: ['Slow'] });
    expect(looks.filter(({ ok }) => ok === false).map(({ summary }) => summary)).toEqual(summaries);
  });

  it.each([
    ['misspelt', /matches no series/],
    ['limit_bytes / 0', /no value that is a number/],
    ['(limit_bytes - 1000) / 0', /no value that is a number/],
    ['retired', /last seen \d+ min ago/],
  ])('finds %s empty', async (query, words) => {
    expect(await look(query, 'latency')).toMatchObject({ status: 'empty', summary: expect.stringMatching(words) });
  });

  it.each([
    ['sum(rate(failed_total[1m])', /refused the query: .*parse error: unclosed left parenthesis/],
    ['failed_total[1m]', /refused the query: .*range vector/],
    ['limit_bytes / on() route_seconds', /refused the query: .*duplicate series/],
  ])("gives Prometheus's own words for %s", async (query, words) => {
    expect(await look(query, 'errors')).toMatchObject({ status: 'failed', summary: expect.stringMatching(words) });
  });

  it.each([
    ['/prom', '/prom/', /^latency of shop is 2/],
    ['/prom', '/prom/api/v1/query_range', /^latency of shop is 2/],
    ['/prom', '/other', /HTTP 404\. If it is served under a path/],
    ['sesame', 'barley', /HTTP 401\. Give it a user and password/],
  ])('with %s written as %s, says %s, and never the password', async (right, written, words) => {
    const seen = await look('latency_seconds', 'latency', { prometheus: prometheus.replace(right, written) });
    expect(seen.summary).toMatch(words);
    expect(JSON.stringify(seen)).not.toMatch(/sesame|barley/);
  });

  it("gives a query to its subject, and reads a called service's but not its dependencies'", async () => {
    const of = (subject) => ({ prometheus, query: 'latency_seconds', signal: 'latency', subject });
    const dependencies = { cache: { type: 'tcp', host: '127.0.0.1', port: 1 } };
    const service = { dependencies, metrics: [of(undefined), of('cache')] };
    const looks = await lookAt({ shop: { ...service, calls: ['cart'] }, cart: service });
    expect(looks.map(({ probe, subject, data }) => [probe, subject, data.series[0].component])).toEqual([
      ['prometheus:latency', 'shop', 'shop'],
      ['prometheus:latency#2', 'cache', 'cache'],
      ['prometheus-of:cart:latency', 'cart', 'cart'],
    ]);
  });

  it('gives a verification nothing until the whole window of the query is after the action', async () => {
    const after = (minutes) =>
      look('rate(failed_total[2m])', 'errors', {}, { purpose: 'verify', since: minutesAgo(minutes) });
    expect(await after(1)).not.toHaveProperty('data');
    expect((await after(3)).data.series[0].points).toHaveLength(1);
  });

  it.each([
    ['rate(rare_total[1m])', 'errors', 'application-error'],
    ['rate(rare_total[1m]) / rate(served_total[1m])', 'errors', 'application-error'],
    ['latency_seconds', 'latency', 'service-slow'],
    ['used_bytes / limit_bytes', 'cpu', 'cpu-saturation'],
    ['rate(served_total[1m])', 'errors', 'no-fault'],
  ])('leads from %s, as %s, to %s', async (query, signal, cause) => {
    const { api, closed } = await runEngine({ services: { shop: { metrics: [{ prometheus, query, signal }] } } });
    const { id } = await api.investigate({ service: 'shop' });
    expect((await closed(id)).diagnosis.cause).toBe(cause);
  });

  it('is tried by pizarra check, which calls no AWS for it', async () => {
    const cwd = scratchFolder();
    const metrics = ['failed_total', 'sum(failed_total'].map((query) => ({ prometheus, query, signal: 'errors' }));
    writeFileSync(join(cwd, 'pizarra.yaml'), JSON.stringify({ services: { shop: { metrics } } }));
    const { code, json, stdout } = await pizarra(['check', '--json'], { cwd });
    expect(json().services[0].probes.map(({ probe, status }) => [probe, status])).toEqual([
      ['host', 'found'],
      ['prometheus:errors', 'found'],
      ['prometheus:errors#2', 'failed'],
    ]);
    expect(json().warnings).toContainEqual(expect.stringContaining('seems to read a counter'));
    expect([code, stdout.includes('sesame')]).toEqual([1, false]);
  });
});
