import { describe, expect, it } from 'vitest';
import { configSchema, findService } from '../../../shared/config/config.ts';
import { consultRunbook } from '../../../shared/rules/runbook.ts';
import {
  ago,
  deployed,
  diagnosed,
  ecs,
  endpoint,
  errors,
  lambda,
  logs,
  metrics,
  postgres,
  series,
  times,
  unseen,
} from './cases.ts';

const causes = ['bad-deploy', 'cpu-saturation', 'function-timeout', 'throttling', 'service-down', 'out-of-memory'];
const config = configSchema.parse({
  services: {
    checkout: {
      calls: ['search', 'report'],
      dependencies: { db: { type: 'postgres', url: 'postgres://db/app' } },
      actions: { mend: { type: 'command', command: ['./mend'] } },
      runbook: causes.map((cause) => ({ cause, action: 'mend', allowSuspected: true })),
    },
    search: { calls: ['index'], runsOn: { lambda: { function: 'search' } } },
    index: {},
    report: {},
  },
});
const service = findService(config, 'checkout');
const lately = (value) => times(5, () => value);
/** As the probes of a called service file it. */
const of = (subject, { ok, ...item }) => ({
  ...item,
  subject,
  id: `called:${subject}:${item.id}`,
  probe: `called:${subject}:${item.probe}`,
});
const steady = (name) =>
  metrics(series(name, 'Requests', 'requests', 100, lately(100)), series(name, 'Latency', 'latency', 0.1, lately(0.1)));
const failing = (name) => metrics(series(name, 'Errors', 'errors', 0, lately(40)));
const rose = (name, signal, from, to, more) =>
  metrics(series(name, more?.name ?? signal, signal, from, lately(to), more));

function outcome(evidence, options) {
  const all = [postgres(), steady('checkout'), ...evidence];
  const diagnosis = diagnosed(all, { service, config, ...options });
  const { cause, subject, confidence } = diagnosis;
  return {
    ...diagnosis,
    verdict: `${cause} ${subject} ${confidence}`,
    action: consultRunbook(service, diagnosis, all).entry?.action,
  };
}

const killed = [{ at: ago(60), reason: 'OutOfMemoryError: Container killed due to memory usage' }];
const timingOut = rose('search', 'latency', 90, 3000, {
  namespace: 'AWS/Lambda',
  name: 'Duration',
  statistic: 'Maximum',
});
const FAULTS = [
  ['function-timeout search confirmed', [failing('search'), timingOut, of('search', lambda())]],
  ['throttling search confirmed', [rose('search', 'throttles', 0, 40)]],
  ['throttling search suspected', [of('search', lambda({ reservedConcurrency: 0 }))]],
  ['cpu-saturation search confirmed', [failing('search'), rose('search', 'cpu', 30, 99)]],
  ['out-of-memory search confirmed', [failing('search'), of('search', ecs(1, killed))]],
  ['out-of-memory search suspected', [failing('search'), rose('search', 'memory', 40, 98)]],
  ['bad-deploy search suspected', [failing('search'), of('search', deployed(330))]],
  ['service-down search suspected', [rose('search', 'availability', 2, 0, { name: 'HealthyHostCount' })]],
  ['service-down index suspected', [failing('search'), of('index', ecs(0))]],
  ['application-error search suspected', [failing('search'), of('search', deployed(7200))]],
];

describe('a fault in a called service', () => {
  it.each(FAULTS)('is named %s', (verdict, evidence) => {
    expect(outcome([failing('checkout'), ...evidence])).toMatchObject({ verdict, action: undefined });
  });

  it.each(FAULTS)("is still %s beside the caller's release, busy processor and errors", (verdict, evidence) => {
    const own = [
      deployed(330),
      rose('checkout', 'cpu', 30, 99),
      endpoint('/pay', 500),
      logs(errors('TypeError: x', 20)),
    ];
    const seen = outcome([failing('checkout'), ...own, ...evidence]);
    expect(seen).toMatchObject({ verdict, action: undefined });
    expect(seen.alternatives).toContainEqual(expect.objectContaining({ cause: 'bad-deploy', subject: 'checkout' }));
  });

  it('is found from its processor alone, short of its limit', () => {
    expect(outcome([rose('search', 'cpu', 10, 85)]).verdict).toBe('cpu-saturation search suspected');
  });

  it('is no fault of a caller that is well', () => {
    const behind = [of('search', ecs(0)), of('index', unseen('list_changes', 'changes'))];
    expect(outcome([endpoint('/'), ...behind], { firing: false }).verdict).toBe('no-fault checkout confirmed');
  });

  it('says what was not seen of it', () => {
    const { gaps } = outcome([failing('checkout'), failing('search'), of('index', unseen('list_changes', 'changes'))]);
    expect(gaps.map(({ reason }) => reason)).toEqual(
      expect.arrayContaining([expect.stringContaining('called:index:changes'), 'Of search, only metrics were read.']),
    );
  });
});

describe("a caller's own bad release keeps its fix", () => {
  it.each([
    ['healthy callees', [steady('search'), of('search', ecs(2))]],
    ["a callee's harmless release", [steady('search'), of('search', deployed(330))]],
    ['a callee that is always busy', [steady('report'), rose('report', 'cpu', 96, 96)]],
    ['a parked callee', [rose('report', 'requests', 0, 0), of('report', ecs(0))]],
  ])('beside %s', (_what, evidence) => {
    expect(outcome([failing('checkout'), deployed(330), ...evidence])).toMatchObject({
      verdict: 'bad-deploy checkout confirmed',
      action: 'mend',
    });
  });
});

it("takes no callee's calm metrics for the caller's health", () => {
  expect(diagnosed([steady('search')], { service, config, firing: false }).cause).toBe('inconclusive');
});
