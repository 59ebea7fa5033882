import { expect, it } from 'vitest';
import { databaseView } from '../../../kinds/database/view.ts';
import { diagnosed, endpoint, errors, logs, postgres, serviceFor, session, verdict } from '../../shared/rules/cases.ts';

const mysql = (result = 'ok', details = {}) =>
  postgres(result, { kind: 'mysql', address: 'catalog:3306', ...details }, 'catalog');
const dependencies = {
  db: { type: 'postgres', url: 'postgres://db/app' },
  catalog: { type: 'mysql', url: 'mysql://catalog/shop' },
};
const both = { service: serviceFor([], { dependencies }) };
const failing = endpoint('/orders', 503);
const READ_ONLY = 'The MySQL server is running with the --read-only option so it cannot execute this statement';

it.each([
  ['Lock wait timeout exceeded; try restarting transaction', 'database-lock-contention catalog'],
  ['canceling statement due to lock timeout', 'database-lock-contention db'],
  ['Too many connections', 'database-connections-exhausted catalog'],
  ['too many connections for role "app"', 'database-connections-exhausted db'],
  ["Access denied for user 'app'@'10.0.0.7' (using password: YES)", 'database-auth-failure catalog'],
  ["Host '10.0.0.7' is blocked because of many connection errors", 'database-auth-failure catalog'],
  [READ_ONLY, 'database-read-only catalog'],
])("beside PostgreSQL, the log's %j is about the right database", (line, blamed) => {
  const unseen = { blockers: undefined, connections: undefined, readOnly: undefined };
  const evidence = [failing, logs(errors(line)), postgres('ok', unseen), mysql('ok', unseen)];
  expect(verdict(evidence, both)).toBe(`${blamed} suspected`);
});

it("PostgreSQL's health does not rule out a lock in MySQL", () => {
  const evidence = [
    failing,
    logs(errors('Lock wait timeout exceeded')),
    postgres(),
    mysql('ok', { blockers: undefined }),
  ];
  expect(verdict(evidence, both)).toBe('database-lock-contention catalog suspected');
});

it('blames the one of two databases that is down', () => {
  expect(verdict([failing, postgres(), mysql('refused')], both)).toBe('database-down catalog confirmed');
  expect(verdict([failing, postgres('refused'), mysql()], both)).toBe('database-down db confirmed');
});

it.each([{ inRecovery: true, readOnlyBy: 'recovery' }, { maybeReplica: true }])(
  'a read-only server with %j is so by design, unless writes are refused',
  (role) => {
    const replica = mysql('ok', { readOnly: true, ...role });
    expect(verdict([endpoint('/orders'), replica], { ...both, firing: false })).toBe('no-fault checkout confirmed');
    expect(verdict([failing, logs(errors(READ_ONLY)), replica], both)).toBe('database-read-only catalog confirmed');
  },
);

it('confirms waits whose holder is unseen, and offers the oldest idle transaction only as a lead', () => {
  const check = mysql('ok', {
    blockers: undefined,
    untracedWaits: { waiters: 4, longestWaitSeconds: 20, query: 'ALTER TABLE stock FORCE' },
    longTransactions: [{ ...session, state: 'idle in transaction' }],
  });
  const { cause, confidence, summary } = diagnosed([failing, check], both);
  expect([cause, confidence]).toEqual(['database-lock-contention', 'confirmed']);
  expect(summary).toContain('Its holder could not be seen. It may be pid 7');
  expect(JSON.stringify(databaseView(check.data))).toContain('An unseen holder blocks 4 sessions');
});

it("does not confirm that the server is full when only the probe's user is", () => {
  const error = { message: "User 'probe' has exceeded the 'max_user_connections'" };
  expect(diagnosed([failing, mysql('full', { error, ownLimit: true })], both).confidence).toBe('suspected');
});
