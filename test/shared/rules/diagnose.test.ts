import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SIGNATURES } from '../../../shared/logs/signatures.ts';
import { createRedactor } from '../../../shared/redaction/redactor.ts';
import { contradiction } from '../../../shared/rules/ruled-out.ts';
import { valueAt } from '../../../shared/value-at.ts';
import { summarised } from '../logs/summarised.ts';
import {
  ago,
  alarm,
  api,
  blocker,
  busyHost,
  cache,
  deployed,
  diagnosed,
  ecs,
  endpoint,
  errors,
  healthy,
  logs,
  metrics,
  postgres,
  process,
  queue,
  rds,
  series,
  serviceFor,
  times,
  unseen,
  verdict,
} from './cases.ts';

const up = endpoint('/health');
const failing = endpoint('/orders', 503);
const quiet = { firing: false };
const REFUSED = 'connect ECONNREFUSED 127.0.0.1:5432';
const causesIn = (items) => items.map(({ cause }) => cause);

it('shows its work on a stopped database', () => {
  const diagnosis = diagnosed([up, failing, logs(errors(REFUSED)), process(), postgres('refused')]);
  expect(diagnosis.summary).toBe(
    'The database db is down: db:5432 refuses connections. On checkout, /orders answers 503.',
  );
  expect(new Set(diagnosis.citations.map(({ evidence }) => evidence))).toEqual(
    new Set(['dependency:db', 'logs:api.log', 'endpoint:/orders']),
  );
  expect(causesIn(diagnosis.alternatives)).toEqual(['application-error']);
  expect(causesIn(diagnosis.ruledOut)).toEqual(['service-down', 'cpu-saturation']);
  expect(diagnosis.gaps).toEqual([]);
});

it('names both of two faults, the one to mend first as the cause', () => {
  const diagnosis = diagnosed([endpoint('/health', 'refused'), process('gone'), postgres('refused')]);
  expect(diagnosis).toMatchObject({
    cause: 'database-down',
    alternatives: [{ cause: 'service-down', confidence: 'confirmed' }],
  });
  expect(diagnosis.summary).toContain('Also: checkout is down');
});

describe('a hint is not a check', () => {
  it("does not blame the service for the host's memory or load", () => {
    expect(verdict([up, process(), busyHost()], quiet)).toBe('no-fault checkout confirmed');
    expect(verdict([up, endpoint('/a', { unmet: ['latency'] }), process(), busyHost()])).toBe(
      'service-slow checkout confirmed',
    );
  });

  it('confirms nothing from logs alone, whatever they say', () => {
    for (const { phrases, near = [''] } of SIGNATURES.filter(({ phrases }) => phrases.length > 0)) {
      const diagnosis = diagnosed([logs(errors(`${phrases[0]} ${near[0]}`, 50))]);
      expect(diagnosis.confidence).toBe('suspected');
      expect(diagnosis.gaps.at(-1).reason).toBe(`No direct check has confirmed ${diagnosis.cause}.`);
    }
  });

  it('words each known error so that redaction does not take the quote after it for a secret', () => {
    const summaries = SIGNATURES.map(
      ({ shows }) => `The logs of shop show ${shows}: "ERROR in app: it broke on /orders"`,
    );
    expect(summaries.filter((summary) => createRedactor().text(summary) !== summary)).toEqual([]);
  });

  it('does not blame the database for log errors when a direct check passes', () => {
    const diagnosis = diagnosed([up, failing, postgres(), logs(errors(REFUSED))]);
    expect(diagnosis.cause).toBe('application-error');
    expect(diagnosis.ruledOut[0]).toMatchObject({ cause: 'database-down', evidence: 'dependency:db' });
  });

  it('does not call the whole service down because it answered 503', () => {
    const diagnosis = diagnosed([failing]);
    expect(diagnosis.cause).toBe('application-error');
    expect(causesIn(diagnosis.ruledOut)).toContain('service-down');
  });

  it('does not let one stray line explain a flood of other errors', () => {
    const evidence = [failing, logs(errors('TypeError: x', 300), errors('getaddrinfo ENOTFOUND stats', 1))];
    expect(verdict(evidence)).toBe('application-error checkout confirmed');
  });

  it.each([
    ['from before the incident', errors('out of memory', 50, 2000)],
    ['that healthy lines have followed', [...errors('out of memory'), ...healthy()]],
    ['that a few healthy lines and a passing check have followed', [...errors('out of memory'), ...healthy(5)]],
    [
      'of an outage after which their route has worked again',
      [...errors(REFUSED).flatMap((line) => [line, `${line.slice(0, 24)} INFO GET /orders 503`]), ...healthy(3)],
    ],
  ])('gives little weight to errors %s', (_which, lines) => {
    expect(verdict([up, postgres(), logs(lines)], quiet)).toBe('no-fault checkout confirmed');
    expect(verdict([up, postgres(), logs(lines)])).toBe('inconclusive checkout suspected');
  });

  it('does not explain a present failure by errors that stopped hours ago, however old the alarm', () => {
    const lines = errors('out of memory', 10, 9000);
    const since = new Date(0);
    const log = { ...logs(), ...summarised(lines, { since }) };
    expect(verdict([failing, log], { since })).toBe('application-error checkout confirmed');
    expect(verdict([log], { since })).toBe('out-of-memory checkout suspected');
  });

  it('is not reassured by one passing check while one request in twenty still fails', () => {
    const lines = times(200, (n) => `${ago(200 - n)} ${n % 20 ? 'INFO GET /orders 200' : 'ERROR TypeError: x'}`);
    expect(verdict([up, logs(lines)], quiet)).toBe('application-error checkout suspected');
  });
});

describe('not seen is not healthy', () => {
  it('is inconclusive while an alarm fires and every probe passes', () => {
    expect(verdict([up, postgres(), logs(healthy())])).toBe('inconclusive checkout suspected');
  });

  it("goes by the alarm's present state, and missing data does not clear it", () => {
    expect(diagnosed([up, alarm('resolved')]).cause).toBe('no-fault');
    expect(diagnosed([up, alarm('firing')], quiet).cause).toBe('inconclusive');
    expect(diagnosed([up, alarm('insufficient-data')]).cause).toBe('inconclusive');
  });

  it.each([
    ['nothing was gathered', []],
    ['only a log was read', [logs(healthy())]],
    ['only the host was measured', [busyHost()]],
    [
      'its only metric can hide a fault',
      [{ ...metrics(series('checkout', 'Load', 'cpu', 0.5, [0.9])), partial: 'in cores' }],
    ],
    ['no rule judges its only metric', [metrics(series('checkout', 'Baskets', 'other', 5, [5]))]],
    ['a direct check crashed', [up, unseen('check_dependency', 'dependency:db')]],
  ])('is inconclusive, with a next check, when %s', (_when, evidence) => {
    const diagnosis = diagnosed(evidence, quiet);
    expect(diagnosis.cause).toBe('inconclusive');
    expect(diagnosis.gaps[0].nextCheck).not.toBe('');
  });

  it('names each failed or partial probe, and counts what a partial one saw', () => {
    const partial = { ...postgres('ok', { blockers: [blocker] }), partial: 'sessions are hidden' };
    const diagnosis = diagnosed([partial, unseen('read_logs', 'logs:api.log')]);
    expect(diagnosis.cause).toBe('database-lock-contention');
    expect(diagnosis.gaps.map(({ evidence }) => evidence)).toEqual(['logs:api.log', 'dependency:db']);
  });

  it('rules nothing out by a look that was not made', () => {
    expect(causesIn(diagnosed([failing, postgres('ok', { blockers: undefined })]).ruledOut)).not.toContain(
      'database-lock-contention',
    );
  });

  it.each([
    ['password', [postgres('auth')]],
    ['TLS settings', [postgres('tls')]],
    ['route to a database that RDS has available', [postgres('timeout'), rds()]],
    ['trust in a private authority', [api('tls:SELF_SIGNED_CERT_IN_CHAIN')]],
    ['permission', [api(403)]],
    ['route to a cache', [cache('timeout')]],
    ['pid file', [process('gone')]],
  ])("takes the probe's own %s as a gap while the service is well", (_what, evidence) => {
    const diagnosis = diagnosed([up, logs(healthy()), ...evidence], quiet);
    expect(diagnosis.cause).toBe('inconclusive');
    expect(diagnosis.gaps[0].evidence).toBe(evidence[0].id);
  });

  it("does not blame the probe's password for the service's own bug", () => {
    expect(verdict([failing, postgres('auth'), logs(errors('TypeError: x'))])).toBe(
      'application-error checkout confirmed',
    );
  });
});

describe('a deployment', () => {
  const traffic = (from) =>
    times(600, (n) => `${ago(600 - n)} ${n % 20 || 600 - n > from ? 'INFO GET /orders 200' : 'ERROR TypeError: x'}`);

  it('is confirmed at 5% errors with /health green, with or without an alarm', () => {
    const evidence = [up, postgres(), deployed(310), logs(traffic(300))];
    expect([verdict(evidence), verdict(evidence, quiet)]).toEqual(times(2, () => 'bad-deploy checkout confirmed'));
  });

  it('is confirmed beside an unrelated error that was always there, and despite a stray of long ago', () => {
    const chronic = times(60, (n) => `${ago(4000 - n * 60)} ERROR cache warmer skipped a key`);
    const lines = [`${ago(9000)} ERROR TypeError: x`, ...chronic, ...traffic(300)].sort();
    expect(verdict([up, deployed(310), logs(lines)])).toBe('bad-deploy checkout confirmed');
  });

  it('is confirmed by metrics', () => {
    const counted = metrics(series('checkout', '5XX', 'errors', 0, [4, 5, 0, 6, 5]));
    expect(verdict([up, postgres(), deployed(290), counted])).toBe('bad-deploy checkout confirmed');
  });

  it('is ruled out by errors that began before it', () => {
    const diagnosis = diagnosed([up, deployed(100), logs(traffic(500))]);
    expect(diagnosis.cause).toBe('application-error');
    expect(causesIn(diagnosis.ruledOut)).toContain('bad-deploy');
  });

  it.each([
    [
      'the database is down',
      [failing, postgres('refused'), deployed(20), logs(errors(REFUSED))],
      'database-down db confirmed',
    ],
    [
      'the database was down for a while after it',
      [up, postgres(), deployed(20), logs(errors(REFUSED))],
      'inconclusive checkout suspected',
    ],
    [
      'it ran well for ten minutes',
      [failing, deployed(620), logs(errors('TypeError: x'))],
      'bad-deploy checkout suspected',
    ],
    [
      'it ran well for over half an hour',
      [failing, deployed(1900), logs(errors('TypeError: x'))],
      'application-error checkout confirmed',
    ],
    ['the errors have no date', [failing, deployed(20), logs('TypeError: x')], 'application-error checkout confirmed'],
    [
      'the errors blame something unchecked',
      [failing, deployed(20), logs(errors('connect ECONNREFUSED 10.0.0.4:9200'))],
      'dependency-down checkout suspected',
    ],
    [
      'a dependency was not seen',
      [failing, postgres('tls'), deployed(20), logs(errors('TypeError: x'))],
      'bad-deploy checkout suspected',
    ],
  ])('is not confirmed when %s', (_when, evidence, expected) => {
    expect(verdict(evidence)).toBe(expected);
  });
});

describe("what a model's conclusion is held to", () => {
  const evidence = [up, failing, postgres(), postgres('refused', {}, 'replica'), cache()];
  const contradicted = (cause, subject) =>
    contradiction({ service: serviceFor(evidence), evidence }, cause, subject)?.evidence;

  it('finds the check that contradicts a cause, for that subject alone', () => {
    expect(contradicted('database-down', 'db')).toBe('dependency:db');
    expect(contradicted('dependency-down', 'db')).toBe('dependency:db');
    expect(contradicted('dependency-down', 'cache')).toBe('dependency:cache');
    expect(contradicted('no-fault', 'checkout')).toBe('endpoint:/orders');
    expect(contradicted('database-down', 'replica')).toBeUndefined();
    expect(contradicted('database-down', 'checkout')).toBeUndefined();
  });

  it('reads only values that are in the evidence', () => {
    expect(valueAt(failing, 'data.unmet.0')).toBe('status');
    for (const path of ['data.unmet.1', 'constructor', 'data.url.length', 'data.__proto__', ''])
      expect(valueAt(failing, path)).toBeUndefined();
  });
});

describe('any evidence', () => {
  const oneOf = (...items) => fc.option(fc.constantFrom(...items), { freq: 3, nil: [] });
  const anyEvidence = fc.tuple(
    oneOf(
      up,
      endpoint('/health', 'refused'),
      endpoint('/health', 'timeout'),
      endpoint('/health', 'tls:EPROTO'),
      unseen('check_service', 'endpoint:/health'),
    ),
    oneOf(
      ...[200, 401, 429, 500, 'reset', 'dns:EAI_AGAIN', { unmet: ['body'] }, { unmet: ['latency'] }].map((outcome) =>
        endpoint('/orders', outcome),
      ),
    ),
    oneOf(
      ...['ok', 'refused', 'timeout', 'dns', 'tls', 'starting', 'full', 'auth', 'statement-timeout', 'error'].map(
        (result) => postgres(result),
      ),
    ),
    oneOf(
      ...SIGNATURES.map(({ phrases, near = [''] }) => logs(errors(`${phrases[0] ?? 'boom'} ${near[0]}`))),
      unseen('read_logs', 'logs:api.log'),
    ),
    oneOf(process(), process('gone'), process('running', 99), ecs(0), ecs(2), busyHost()),
    oneOf(cache(), cache('timeout'), api(500), api(403), queue({ consumer: 'off' }), queue({}), rds(), rds('stopped')),
    oneOf(deployed(20), deployed(5000)),
  );

  it('gives true citations, names every gap, and never calls a failing or unchecked service healthy', () => {
    const property = fc.property(anyEvidence, fc.boolean(), (parts, firing) => {
      const evidence = parts.flat();
      const diagnosis = diagnosed(evidence, { firing });
      for (const { id } of evidence.filter(({ status }) => status === 'failed')) {
        expect(diagnosis.gaps.map((gap) => gap.evidence)).toContain(id);
      }
      if (firing || evidence.some(({ ok }) => ok === false) || !evidence.some(({ ok }) => ok))
        expect(diagnosis.cause).not.toBe('no-fault');
      if (diagnosis.confidence === 'confirmed')
        expect(diagnosis.citations.some(({ evidence: id }) => !id.startsWith('logs:'))).toBe(true);
      expect(diagnosis.ruledOut).not.toContainEqual(
        expect.objectContaining({ cause: diagnosis.cause, subject: diagnosis.subject }),
      );
      expect(diagnosis.summary).not.toMatch(/undefined|NaN/);
      expect(diagnosed(evidence.toReversed(), { firing }).cause).toBe(diagnosis.cause);
    });
    fc.assert(property, { seed: 5, numRuns: 1000 });
  });

  it('stays small with hundreds of failures, and says what it left out', () => {
    const wide = '界'.repeat(400);
    const evidence = times(150, (n) => [
      endpoint(`/${n}`, { unmet: ['body'], body: wide }),
      { ...unseen('read_logs', `logs:${n}`), summary: wide },
    ]);
    expect(diagnosed(evidence.flat()).gaps.at(-1).reason).toMatch(/^1\d\d more gaps did not fit/);
  });
});
