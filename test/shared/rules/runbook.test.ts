import { describe, expect, it } from 'vitest';
import { consultRunbook, objectionToPick, subjectsOfPick } from '../../../shared/rules/runbook.ts';
import { blocker, diagnosed, endpoint, errors, logs, postgres, queue, serviceFor } from './cases.ts';

const actions = {
  run: { type: 'command', command: ['true'] },
  reboot: { type: 'rds-restart', dependency: 'db' },
  unblock: { type: 'postgres-terminate-blockers', dependency: 'db' },
  scale: { type: 'ecs-scale', max: 9 },
};

function advice(evidence, runbook, change = {}) {
  const service = serviceFor(evidence, { actions, runbook });
  const { entry, ...rest } = consultRunbook(service, { ...diagnosed(evidence), ...change }, evidence);
  return { action: entry?.action, ...rest };
}

it('proposes for a confirmed cause, with the notes of every entry for it', () => {
  const runbook = [
    { cause: 'service-down', action: 'run', notes: 'Not this.' },
    { cause: 'database-down', notes: 'Check the disk.' },
    { cause: 'database-down', action: 'reboot' },
  ];
  expect(advice([postgres('refused')], runbook)).toEqual({ action: 'reboot', notes: ['Check the disk.'] });
});

it('shows the notes of a suspected cause, and proposes only where the entry opts in', () => {
  const evidence = [logs(errors('out of memory'))];
  const entry = { cause: 'out-of-memory', action: 'run', notes: 'Take a heap dump.' };
  expect(advice(evidence, [entry])).toEqual({
    notes: [entry.notes],
    withheld: expect.stringContaining('allowSuspected'),
  });
  expect(advice(evidence, [{ ...entry, allowSuspected: true }]).action).toBe('run');
});

it('prefers the entry that names the subject, and never acts on another dependency', () => {
  const evidence = [postgres(), postgres('refused', {}, 'replica')];
  const general = { cause: 'database-down', action: 'reboot' };
  expect(advice(evidence, [general]).withheld).toBe(
    'reboot is not proposed: it acts on db, and the fault is in replica.',
  );
  expect(advice(evidence, [general, { cause: 'database-down', subject: 'replica', action: 'run' }]).action).toBe('run');
});

it("does not apply the service's own fix to a fault in a service that it calls", () => {
  const runbook = [{ cause: 'application-error', action: 'run' }];
  expect(advice([endpoint('/', 500)], runbook, { subject: 'search' }).withheld).toContain('the fault is in search');
});

it('escalates a migration that holds the lock, but not one that waits for it', () => {
  const entry = { cause: 'database-lock-contention', action: 'unblock' };
  const holding = [postgres('ok', { blockers: [{ ...blocker, migration: true }] })];
  const waiting = [
    postgres('ok', { blockers: [{ ...blocker, waiting: [{ pid: 8, query: 'ALTER TABLE t', migration: true }] }] }),
  ];
  expect(advice(holding, [entry]).withheld).toContain('allowMigrations');
  expect(advice(holding, [{ ...entry, allowMigrations: true }]).action).toBe('unblock');
  expect(advice(waiting, [entry]).action).toBe('unblock');
});

it('never scales consumers that are failing, whatever the diagnosis', () => {
  const runbook = [{ cause: 'queue-backlog', action: 'scale', allowSuspected: true }];
  const working = queue({ received: 300, deleted: 290 });
  const backlog = { cause: 'queue-backlog', subject: 'jobs' };
  expect(advice([working], runbook).action).toBe('scale');
  expect(advice([queue({ received: 300, deleted: 2 })], runbook, backlog).withheld).toContain('consumers are failing');
  expect(advice([working, logs(errors('TypeError: x'))], runbook, backlog).withheld).toContain('consumers are failing');
});

it('keeps the fix of a confirmed broader cause where a finer one is only suspected', () => {
  const runbook = [{ cause: 'application-error', action: 'run' }];
  const said = (text) => [endpoint('/orders', 500), logs(errors(text))];
  expect(advice(said('accept: too many open files'), runbook).action).toBe('run');
  expect(advice([logs(errors('accept: too many open files'))], runbook).withheld).toContain('only suspected');
  expect(advice(said('write /srv/a: no space left on device'), runbook)).toEqual({ notes: [] });
});

it("does not apply a fix for the listed database to another store's error", () => {
  const runbook = [{ cause: 'database-lock-contention', action: 'unblock', allowSuspected: true }];
  const evidence = [postgres(), logs(errors("(1205, 'Lock wait timeout exceeded; try restarting transaction')"))];
  expect(advice(evidence, runbook).withheld).toContain('may be in another store');
});

it("does not roll this service back for a called service's release", () => {
  const runbook = [{ cause: 'bad-deploy', action: 'run' }];
  const change = { cause: 'bad-deploy', subject: 'search' };
  expect(advice([endpoint('/', 500)], runbook, change).withheld).toContain('the fault is in search');
});

describe('an entry with no subject, whose command is named for a store,', () => {
  const tcp = (port) => ({ type: 'tcp', host: '127.0.0.1', port });
  const dependencies = { orders: tcp(7001), cache: tcp(7002), mail: tcp(7003) };

  it.each([
    ['start-redis', 'cache', true],
    ['start-redis', 'orders', false],
    ['restart-cache', 'mail', false],
    ['start-postgres', 'orders', true],
    ['start-mysql', 'orders', false],
    ['start-mysql', 'mail', false],
    ['restart-everything', 'mail', true],
    ['bypass-cache', 'orders', true],
  ])('such as %s, is proposed for %s: %s', (action, subject, proposed) => {
    const runbook = [{ cause: 'dependency-down', action }];
    const service = serviceFor([], { dependencies, actions: { [action]: actions.run }, runbook });
    const evidence = [
      logs(
        errors('psycopg2.OperationalError: connection to server at "127.0.0.1", port 7001 failed: Connection refused'),
      ),
    ];
    const diagnosis = { ...diagnosed(evidence, { service }), subject, confidence: 'confirmed' };
    expect(consultRunbook(service, diagnosis, evidence).entry !== undefined).toBe(proposed);
  });
});

describe('an action that a person picks', () => {
  const objection = (action, evidence, runbook = []) =>
    objectionToPick(serviceFor(evidence, { actions, runbook }), action, diagnosed(evidence), evidence);

  it('ends a migration only if an entry for it allows that', () => {
    const holding = [postgres('ok', { blockers: [{ ...blocker, migration: true }] })];
    const entry = { cause: 'database-lock-contention', action: 'unblock' };
    expect(objection('unblock', holding)).toContain('is running a migration');
    expect(objection('unblock', holding, [entry])).toContain('is running a migration');
    expect(objection('unblock', holding, [entry, { ...entry, allowMigrations: true }])).toBeUndefined();
  });

  it('adds no consumers to failing ones, but can be another fix for them', () => {
    const failing = [queue({ received: 300, deleted: 2 })];
    expect(objection('scale', failing)).toContain('consumers are failing');
    expect(objection('run', failing, [{ cause: 'queue-backlog', action: 'run' }])).toContain('consumers are failing');
    expect(objection('run', failing, [{ cause: 'bad-deploy', action: 'run' }])).toBeUndefined();
  });

  it.each([
    [[{ cause: 'database-down' }], ['db']],
    [
      [{ cause: 'service-down' }, { cause: 'database-down' }],
      ['shop', 'db'],
    ],
    [[{ cause: 'dependency-down', subject: 'db' }], ['db']],
    [[], ['shop']],
  ])('with the entries %j is aimed at %j', (entries, subjects) => {
    const evidence = [postgres('ok'), endpoint('/', 500)];
    const service = serviceFor(evidence, { actions, runbook: entries.map((entry) => ({ ...entry, action: 'run' })) });
    const aimedAt = subjectsOfPick(service, 'run', diagnosed(evidence));
    expect(aimedAt.map((subject) => (subject === service.name ? 'shop' : subject))).toEqual(subjects);
  });
});
