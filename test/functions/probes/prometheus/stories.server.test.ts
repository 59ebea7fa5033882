import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { changeOf } from '../../../../shared/metrics/change.ts';
import { alertGroup } from '../../../support/alarm-event.ts';
import { runEngine } from '../../../support/engine.ts';
import { eventually, scratchFolder } from '../../../support/pizarra.ts';
import { describeWith } from '../../../support/programs.ts';
import { history, PROMETHEUS, startPrometheus } from '../../../support/prometheus.ts';
import { lookAt, minutesAgo } from './look.ts';

const FAILING_FOR = 150;
const BEFORE = { requests: 20, errors: 8 };

/** By service: the requests and errors a second after its restart, or nothing if it no longer answers. */
const AFTER = {
  mended: { requests: 20, errors: 0 },
  unmended: BEFORE,
  idle: { requests: 0, errors: 0 },
  silent: undefined,
  'still-alerting': { requests: 20, errors: 0 },
};
const NAMES = Object.keys(AFTER);

/** Serves each service's counters at its name. They go on from their `past`, until the service is `restarted`. */
async function startServices(restarted) {
  const counters = { requests: (ago) => 20 * (12_000 - ago), errors: (ago) => 8 * Math.max(0, FAILING_FOR - ago) };
  const past = Object.entries(counters).flatMap(([kind, valueAt]) =>
    NAMES.flatMap((name) => [
      history(`${kind}_total{instance="one",job="${name}"}`, (ago) => (ago > 1500 ? valueAt(ago) : undefined), {
        every: 4,
      }),
      history(`${kind}_total{instance="one",job="${name}"}`, valueAt, { minutes: 25, every: 2 }),
    ]),
  );
  const totals = Object.fromEntries(NAMES.map((name) => [name, { at: Date.now(), requests: 240_000, errors: 1200 }]));
  const server = createServer(({ url }, response) => {
    const name = url.slice(1);
    const [rates, total] = [restarted(name) ? AFTER[name] : BEFORE, totals[name]];
    if (!rates) return response.writeHead(503).end();
    for (const kind of Object.keys(rates)) total[kind] += (rates[kind] * (Date.now() - total.at)) / 1000;
    total.at = Date.now();
    response.end(`requests_total ${total.requests}\nerrors_total ${total.errors}\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { past, target: `127.0.0.1:${server.address().port}` };
}

describeWith('prometheus', PROMETHEUS, 'services whose only evidence is a real Prometheus', () => {
  it('are diagnosed from it, and resolved only if it shows them healthy after the fix', async () => {
    const folder = scratchFolder();
    const { past, target } = await startServices((name) => existsSync(join(folder, name)));
    const static_configs = [{ targets: [target], labels: { instance: 'one' } }];
    const rules = [
      { alert: 'Errors', expr: 'sum by (job) (rate(errors_total[5s])) > 1' },
      { alert: 'Errors', expr: 'sum by (job) (up{job="still-alerting"})', labels: { other: 'reason' } },
    ];
    const server = await startPrometheus({
      past,
      config: {
        global: { scrape_interval: '500ms', evaluation_interval: '500ms' },
        rule_files: ['rules.yml'],
        scrape_configs: NAMES.map((name) => ({ job_name: name, metrics_path: `/${name}`, static_configs })),
      },
      files: { 'rules.yml': { groups: [{ name: 'shop', rules }] } },
    });
    onTestFinished(server.stop);
    const prometheus = `http://${server.host}`;
    await eventually(async () => {
      const query = encodeURIComponent('ALERTS{other=""} and on(job) count_over_time(up[1m]) > 4');
      const { data } = await (await fetch(`${prometheus}/api/v1/query?query=${query}`)).json();
      expect(data.result).toHaveLength(NAMES.length);
    });

    const serviceOf = (job) => ({
      alarms: [{ name: 'Errors', labels: { job } }],
      metrics: ['errors', 'requests'].map((signal) => ({
        prometheus,
        query: `sum(rate(${signal}_total{job="${job}"}[5s]))`,
        signal,
      })),
      actions: { restart: { type: 'command', command: ['touch', join(folder, job)] } },
      runbook: [{ cause: 'application-error', action: 'restart', allowSuspected: true }],
      verify: { passes: 3, every: '1s', within: job === 'mended' ? '1m' : '6s' },
    });
    const services = Object.fromEntries(NAMES.map((name) => [name, serviceOf(name)]));
    const run = await runEngine({ services }, { skipWaits: false });

    async function story(job) {
      const delivery = await run.api.deliverAlarm(alertGroup({ alertname: 'Errors', job, startsAt: new Date() }));
      const { id, diagnosis, proposal } = await run.proposed(delivery.alerts[0].incident);
      expect(diagnosis).toMatchObject({ cause: 'application-error', subject: job });
      expect(diagnosis.citations[0].evidence).toBe('prometheus:errors');
      await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
      const { status, ending } = await run.closed(id);
      return `${status}: ${ending.reason}`;
    }
    expect(await Promise.all(NAMES.map(story))).toEqual(
      [
        /^resolved: restart ran, and the checks then passed 3 times in a row/,
        /^escalated: .*errors of unmended is still [\d.]+ errors?\/s, and is usually 0 errors\/s/,
        /^escalated: .*idle has no traffic/,
        /^escalated: .*prometheus:errors has no new data/,
        /^escalated: .*The alert Errors still fires in Prometheus/,
      ].map((ending) => expect.stringMatching(ending)),
    );
  });

  it('keep a proposal while a metric lags behind its cleared alert, and withdraw it once that is back', async () => {
    let errors = 8;
    const exporter = createServer((_request, response) => response.end(`errors ${errors}\n`));
    await once(exporter.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => exporter.close().closeAllConnections());
    const static_configs = [{ targets: [`127.0.0.1:${exporter.address().port}`], labels: { instance: 'one' } }];
    const server = await startPrometheus({
      past: [history('errors{instance="one",job="shop"}', (ago) => (ago < FAILING_FOR ? 8 : 0))],
      config: { global: { scrape_interval: '500ms' }, scrape_configs: [{ job_name: 'shop', static_configs }] },
    });
    onTestFinished(server.stop);
    const shop = {
      metrics: [{ prometheus: `http://${server.host}`, query: 'errors', signal: 'errors' }],
      actions: { restart: { type: 'command', command: ['true'] } },
      runbook: [{ cause: 'application-error', action: 'restart', allowSuspected: true }],
      verify: { every: '1s' },
    };
    const run = await runEngine({ services: { shop } }, { skipWaits: false });
    const alert = { alertname: 'shop', startsAt: new Date() };
    const { id } = await run.proposed((await run.api.deliverAlarm(alertGroup(alert))).alerts[0].incident);

    await run.api.deliverAlarm(alertGroup({ ...alert, status: 'resolved', endsAt: new Date() }));
    await eventually(async () =>
      expect((await run.api.log(id)).filter(({ field }) => field.startsWith('recheck:'))).not.toEqual([]),
    );
    expect((await run.api.incident(id)).status).toBe('awaiting-approval');
    errors = 0;
    expect(await run.closed(id)).toMatchObject({ status: 'recovered', outcome: { result: 'withdrawn' } });
  });

  it('show a fault that is only seconds old, also where Prometheus has just started', async () => {
    const justNow = (bad, good) => (ago) => (ago < 12 ? bad : good);
    const past = [
      history('errors', justNow(8, 0), { every: 5 }),
      history('first_errors', justNow(8, undefined), { minutes: 1, every: 1 }),
      history('young_latency', justNow(2, 0.1), { minutes: 0.3, every: 1 }),
      history('this_second', (ago) => (ago < 1 ? 8 : 0), { minutes: 5, every: 1 }),
      history('young_and_well', () => 0.1, { minutes: 0.3, every: 1 }),
    ];
    const now = new Date();
    const server = await startPrometheus({ past });
    onTestFinished(server.stop);
    const signals = {
      errors: 'errors',
      first_errors: 'errors',
      young_latency: 'latency',
      this_second: 'errors',
      young_and_well: 'latency',
    };
    const metrics = Object.entries(signals).map(([query, signal]) => ({
      prometheus: `http://${server.host}`,
      query,
      signal,
    }));
    const looks = await lookAt({ shop: { metrics } }, { now });
    const changed = looks.map(({ data }) => changeOf(data.series[0], minutesAgo(15))?.ongoing);
    expect(changed).toEqual([true, true, true, true, undefined]);
  });
});
