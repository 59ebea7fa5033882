import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configSchema, findService } from '../../../shared/config/config.ts';
import { calledServices } from '../../../shared/metrics/call-graph.ts';
import { rankOrigins } from '../../../shared/metrics/origin.ts';
import { SINCE } from '../logs/summarised.ts';
import { diagnosed, metrics, series, times } from '../rules/cases.ts';

const config = configSchema.parse({
  services: {
    checkout: { calls: ['search', 'report'] },
    search: { calls: ['index', 'checkout'] },
    index: {},
    report: {},
    stranger: { calls: ['index'] },
  },
});
const service = findService(config, 'checkout');
const lately = (value, minutes = 5) => times(minutes, () => value);

/** Its calls a minute, its latency before and now, and its errors now. */
function component(name, requests, [normal, now = normal], errors = 0, minutes = 5) {
  return metrics(
    series(name, 'Requests', 'requests', requests, lately(requests)),
    series(name, 'Latency', 'latency', normal, lately(now, minutes)),
    series(name, 'Errors', 'errors', 0, lately(errors)),
  );
}

function blamed(...evidence) {
  const { cause, subject, confidence } = diagnosed(evidence, { service, config });
  expect(confidence).toBe('suspected');
  return `${cause} ${subject}`;
}

const slowCheckout = component('checkout', 100, [0.2, 0.7]);

it('reaches every service behind one, through a cycle', () => {
  expect(calledServices(config, service).map(({ name }) => name)).toEqual(['search', 'report', 'index']);
});

describe('the likeliest origin', () => {
  it('is the end of the slow path, not the victim that moved most', () => {
    const evidence = [slowCheckout, component('search', 50, [0.1, 1.1]), component('index', 500, [0.01, 0.1])];
    expect(blamed(...evidence)).toBe('service-slow index');
    expect(diagnosed(evidence, { service, config }).alternatives.map(({ subject }) => subject)).toEqual([
      'search',
      'checkout',
    ]);
  });

  it('is the caller, where its callee explains little', () => {
    expect(blamed(slowCheckout, component('search', 50, [0.1, 1.1]), component('index', 500, [0.01, 0.013]))).toBe(
      'service-slow search',
    );
  });

  it('is the service itself, where nothing behind it changed', () => {
    expect(blamed(slowCheckout, component('search', 50, [0.1]))).toBe('service-slow checkout');
  });

  it('is not a rarely called service, however wildly it swings', () => {
    expect(blamed(slowCheckout, component('search', 100, [0.1, 0.55]), component('report', 0.2, [0.1, 9]))).toBe(
      'service-slow search',
    );
  });

  it('is not a service that was already slow', () => {
    expect(blamed(slowCheckout, component('search', 100, [0.1, 0.4]), component('report', 100, [0.1, 3], 0, 25))).toBe(
      'service-slow search',
    );
  });

  it('follows failures', () => {
    expect(
      blamed(
        component('checkout', 100, [0.2], 20),
        component('search', 50, [0.1], 20),
        component('index', 500, [0.01]),
      ),
    ).toBe('application-error search');
  });

  it('follows latency to the failures that are being retried', () => {
    expect(blamed(slowCheckout, component('search', 50, [0.1, 1.1]), component('index', 500, [0.01], 200))).toBe(
      'application-error index',
    );
  });

  it('is found behind a service with no metrics, and for one', () => {
    expect(blamed(slowCheckout, component('index', 500, [0.01, 0.1]))).toBe('service-slow index');
    expect(blamed(component('search', 50, [0.1, 1.1]), component('index', 500, [0.01, 0.1]))).toBe(
      'service-slow index',
    );
  });

  it('is nobody, where the service itself did not change', () => {
    expect(blamed(component('checkout', 100, [0.2]), component('report', 5, [0.1, 9]))).toBe('inconclusive checkout');
  });
});

describe('a lead', () => {
  const calm = component('checkout', 1000, [0.5]);
  const latency = (latest) =>
    metrics(
      series('search', 'Requests', 'requests', 30, lately(30)),
      series('search', 'Latency', 'latency', 0.005, latest),
    );
  const level = (name, signal, from, to) => metrics(series(name, signal, signal, from, lately(to)));

  it("is a sharp change that is too small a part of the caller's time to show there", () => {
    expect(blamed(calm, latency(lately(0.25)))).toBe('service-slow search');
  });

  it.each([
    ['one spike', latency([0.005, 2, 0.005, 0.005])],
    ['two spikes apart', latency([2, 0.005, 0.005, 2, 0.005])],
    ['a few milliseconds', latency(lately(0.01))],
    ['a processor that is still mostly idle', level('search', 'cpu', 1, 25)],
    ['memory with room to spare', level('search', 'memory', 10, 70)],
  ])('is not %s', (_what, evidence) => {
    expect(blamed(calm, evidence)).toBe('inconclusive checkout');
  });

  it('is a busy caller, whose callee only wavered', () => {
    const search = [component('search', 100, [0.1, 0.6]), level('search', 'cpu', 10, 85)];
    expect(blamed(slowCheckout, ...search, component('index', 5000, [0.01, 0.015]))).toBe('cpu-saturation search');
  });

  it('is a callee behind a slow network, which sees only part of the delay', () => {
    expect(blamed(slowCheckout, component('search', 100, [0.002, 0.03]))).toBe('service-slow search');
  });

  it('is followed across sources whose points fall at different seconds', () => {
    const search = component('search', 50, [0.1, 1.1]);
    for (const each of search.data.series) each.points = each.points.map(([at, value]) => [at + 17, value]);
    expect(blamed(slowCheckout, search)).toBe('service-slow search');
  });
});

it('ranks each service once, with finite figures, on any graph and any values', () => {
  const names = ['a', 'b', 'c', 'd'];
  const value = fc.oneof(fc.constant(0), fc.double({ min: 0, max: 1000, noNaN: true }));
  const signal = fc.constantFrom('latency', 'errors', 'availability', 'requests', 'cpu', 'memory');
  const measured = fc.tuple(fc.constantFrom(...names), signal, value, fc.array(value, { maxLength: 6 }));
  const graphs = fc.tuple(...names.map((name) => fc.tuple(fc.constant(name), fc.subarray(names))));
  const holds = fc.property(graphs, fc.array(measured, { maxLength: 12 }), (graph, rows) => {
    const all = rows.map(([name, kind, normal, latest]) => series(name, kind, kind, normal, latest));
    const { ranked, isLead } = rankOrigins('a', new Map(graph), all, SINCE);
    expect(new Set(ranked.map((origin) => origin.component)).size).toBe(ranked.length);
    expect(ranked.length > 0 || !isLead).toBe(true);
    for (const { shift, strain } of ranked) expect((shift ?? strain).during).toSatisfy(Number.isFinite);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
