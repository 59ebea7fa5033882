import { describe, expect, it } from 'vitest';
import { consultRunbook } from '../../../shared/rules/runbook.ts';
import { deployed, diagnosed, endpoint, errors, logs, postgres } from '../../shared/rules/cases.ts';
import { asEvidence, diagnosisOf, SAID, shop, verdictOf } from './cases.ts';

const PLACE = { kind: 'redis', address: 'cache:6379', tls: true };
const memory = (usedBytes, policy = 'noeviction') => ({ usedBytes, limitBytes: 100, policy, evictable: 0 });

function passing(inside = {}, subject = 'cache') {
  const usual = {
    role: 'primary',
    clustered: false,
    memory: memory(10),
    clients: { connected: 3, limit: 99, held: 0 },
  };
  const data = { ...PLACE, result: 'answered', latencyMs: 1, inside: { ...usual, ...inside } };
  return asEvidence({ ok: true, data }, { subject });
}
const failing = (result, more = {}) => asEvidence({ ok: false, data: { ...PLACE, result, ...more } });
const said = (text) => logs(errors(text));
const broken = endpoint('/orders', 503);

describe('a line of a log', () => {
  it.each([
    [SAID.oom, 'cache-memory-full'],
    ["redis.exceptions.OutOfMemoryError: command not allowed when used memory > 'maxmemory'.", 'cache-memory-full'],
    [`database write failed: ${SAID.readOnly}`, 'database-read-only'],
    [SAID.full, 'database-connections-exhausted'],
    [SAID.login, 'access-denied'],
    ['NOAUTH Authentication required.', 'access-denied'],
    ["NOPERM User app has no permissions to run the 'set' command", 'access-denied'],
    [SAID.timeout, 'dependency-slow'],
    ['redis.exceptions.TimeoutError: Timeout reading from socket', 'dependency-slow'],
    ['Failed to retrieve sessions from redis: TimeoutError', 'dependency-down'],
    ['redis: server closed the connection', 'dependency-down'],
    ['Redis db 0 failed: ECONNREFUSED', 'dependency-down'],
    ['redis.exceptions.ConnectionError: Error -2 connecting to kv:6379. Name or service not known.', 'dns-failure'],
    ['getaddrinfo ENOTFOUND redis TimeoutError', 'dns-failure'],
    ['CLUSTERDOWN The cluster is down', 'dependency-down'],
    ['MaxRetriesPerRequestError: Reached the max retries per request limit (which is 20).', 'dependency-down'],
    ['RedisConnectionFailureException: Unable to connect to Redis database 0', 'dependency-down'],
  ])('"%s" is %s of the cache, not of the database', (line, cause) => {
    expect(verdictOf([said(line)])).toBe(`${cause} cache suspected`);
    expect(diagnosed([said(line)], { service: shop() }).subject).toBe('cache');
  });

  it.each([
    ['redis.exceptions.ConnectionError: Too many connections', 'pool-exhausted'],
    ['ssh: command timed out', 'dependency-slow'],
    ['sqlalchemy.exc.TimeoutError: QueuePool limit of size 5 reached, after a redis miss', 'pool-exhausted'],
    ['GET /coupons/redistribute: Read timed out', 'dependency-slow'],
  ])('"%s" is %s, and not the fault of the server', (line, cause) => {
    expect(verdictOf([said(line)])).toBe(`${cause} checkout suspected`);
  });

  it('is not cleared by the database where the cache is not listed', () => {
    expect(verdictOf([said(SAID.full)], { service: shop({}) })).toBe(
      'database-connections-exhausted checkout suspected',
    );
  });

  it('does not call a database read-only for a cache that is not listed and cannot save', () => {
    const line = said('MISCONF Redis is configured to save RDB snapshots');
    expect(verdictOf([line], { service: shop({}) })).toBe('dependency-down checkout suspected');
    expect(verdictOf([line])).toBe('database-read-only cache suspected');
  });

  it('is not taken for stale connections to the database where the cache is not listed', () => {
    const evidence = [broken, said(SAID.readOnly)];
    expect(verdictOf(evidence, { service: shop({}) })).toBe('database-read-only checkout suspected');
  });

  it('is not confirmed by a replica that it may not be about', () => {
    const service = shop({ cache: { type: 'redis', url: 'redis://a' }, reader: { type: 'redis', url: 'redis://b' } });
    const evidence = [passing(), passing({ role: 'replica' }, 'reader'), said(SAID.readOnly)];
    expect(verdictOf(evidence, { service })).toBe('database-read-only checkout suspected');
  });
});

it.each([
  ['clears the cache of old OOM errors', [passing(), said(SAID.oom)], 'inconclusive checkout suspected'],
  [
    'confirms them near the limit',
    [passing({ memory: memory(93) }), said(SAID.oom)],
    'cache-memory-full cache confirmed',
  ],
  ['says nothing of the login of the service', [passing(), said(SAID.login)], 'access-denied cache suspected'],
  ['says nothing of a pause that it cannot see', [passing(), said(SAID.timeout)], 'dependency-slow cache suspected'],
  ['rules out one that it can', [passing({ paused: false }), said(SAID.timeout)], 'inconclusive checkout suspected'],
  [
    'of a primary points at stale connections',
    [broken, passing(), said(SAID.readOnly)],
    'stale-connections checkout suspected',
  ],
])('a passing check %s', (_title, evidence, verdict) => expect(verdictOf(evidence)).toBe(verdict));

it('takes a connection dropped over TLS for a full server where the logs say so', () => {
  const dropped = failing('unreachable', { error: { kind: 'reset', message: 'reset' } });
  expect(verdictOf([dropped, said(SAID.full)])).toBe('database-connections-exhausted cache confirmed');
  expect(verdictOf([dropped])).toBe('dependency-down cache confirmed');
});

describe('a release', () => {
  it.each([
    ['a full cache', failing('answered', { inside: { clustered: false, memory: memory(100) } }), SAID.oom],
    ['a replica', passing({ role: 'replica' }), SAID.readOnly],
    ["a change of the service's password", passing(), SAID.login],
    ['a pause that the check cannot see', passing(), SAID.timeout],
  ])('is not blamed for %s that follows it', (_fault, check, line) => {
    const { subject, alternatives } = diagnosisOf([broken, deployed(30), check, said(line)]);
    expect(subject).toBe('cache');
    expect(alternatives).not.toContainEqual(expect.objectContaining({ cause: 'bad-deploy', confidence: 'confirmed' }));
  });

  it('is blamed for its own errors, beside a rare one of the cache', () => {
    const log = logs(errors(SAID.timeout, 1, 41), errors('TypeError: x is undefined', 40));
    expect(verdictOf([broken, deployed(60), passing(), log])).toBe('bad-deploy checkout confirmed');
  });
});

describe('a runbook entry', () => {
  function advice(entry, evidence) {
    const actions = { fix: { type: 'command', command: ['./fix'] } };
    const service = shop(undefined, { actions, runbook: [{ ...entry, action: 'fix' }] });
    const { entry: chosen, withheld } = consultRunbook(service, diagnosed(evidence, { service }), evidence);
    return chosen?.action ?? withheld;
  }
  const cause = 'database-connections-exhausted';

  it("for the database is withheld from a cache's fault, though another dependency fails too", () => {
    const other = { ...endpoint('/', 503), id: 'dependency:jobs', tool: 'check_dependency', subject: 'jobs' };
    expect(advice({ cause }, [postgres(), failing('clients-full'), other])).toContain('the fault is in cache');
  });

  it('for the database is withheld from the error of a cache that is not listed', () => {
    const runbook = [{ cause: 'database-read-only', action: 'fix', allowSuspected: true }];
    const service = shop({}, { actions: { fix: { type: 'command', command: ['./fix'] } }, runbook });
    const evidence = [broken, postgres(), said(SAID.readOnly)];
    expect(consultRunbook(service, diagnosed(evidence, { service }), evidence).withheld).toContain('in another store');
  });

  it('for dependency-down still matches a cache that is slow', () => {
    expect(advice({ cause: 'dependency-down' }, [postgres(), failing('busy')])).toBe('fix');
  });

  it("for a database's cause must name the cache to be proposed for it", () => {
    expect(advice({ cause }, [postgres(), failing('clients-full')])).toMatch(/names no subject/);
    expect(advice({ cause, subject: 'cache' }, [postgres(), failing('clients-full')])).toBe('fix');
    expect(advice({ cause }, [postgres('full'), passing()])).toBe('fix');
  });

  it('is withheld while the cache loads its data', () => {
    expect(advice({ cause: 'dependency-down' }, [postgres(), failing('loading')])).toMatch(/is loading its data/);
  });
});
