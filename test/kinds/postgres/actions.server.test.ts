import { expect, it, onTestFinished } from 'vitest';
import { actionFor } from '../../../functions/actions/catalogue.ts';
import { postgresProbe } from '../../../kinds/postgres/check.ts';
import { lookWith, serviceWith } from '../../support/looks.ts';
import { describeWithPostgres, sessionOn } from '../../support/postgres.ts';

const context = { incident: 'i-1', startedAt: new Date(), now: new Date(), signal: new AbortController().signal };

describeWithPostgres('postgres-terminate-blockers', (postgres) => {
  /** Waits until the probe sees a hold-up, and plans from that evidence. */
  async function propose({ role = 'operator', allowMigrations } = {}) {
    const service = serviceWith({
      dependencies: { db: { type: 'postgres', url: postgres.url('monitor') } },
      actions: { unblock: { type: 'postgres-terminate-blockers', dependency: 'db', url: postgres.url(role) } },
    });
    const look = () => lookWith(postgresProbe('db', service.dependencies.db));
    await expect.poll(look, { timeout: 30_000, interval: 250 }).toMatchObject({ ok: false });
    const evidence = [{ ...(await look()), probe: 'dependency:db', subject: 'db' }];
    const action = actionFor(service, 'unblock');
    const plan = await action.plan({ evidence, entry: allowMigrations && { allowMigrations } });
    return { plan, start: () => action.start(plan, context), poll: () => action.poll(plan, context) };
  }

  async function holdUp(statement) {
    const holder = await sessionOn(postgres, 'psql', 'BEGIN', statement);
    const waiter = await sessionOn(postgres, 'api', 'BEGIN');
    return { holder, waiter, ...(await waiter.waitsOn('UPDATE orders SET item = item')) };
  }
  const lives = (session) => session.query('SELECT 1').then(Boolean, () => false);

  it('shows the approver the blocker, and ends it and nobody else', async () => {
    await postgres.sql("ALTER ROLE operator SET timezone = 'Asia/Tokyo'");
    const bystander = await sessionOn(postgres, 'notebook', 'BEGIN', 'SELECT 1');
    const { holder, outcome } = await holdUp('UPDATE orders SET item = item WHERE id = 1');
    const { plan, start, poll } = await propose();
    expect(plan.details).toEqual([
      expect.stringMatching(
        `^pid ${holder.pid}, user app, application psql, idle in transaction for \\d+ s, 1 waiter: UPDATE orders`,
      ),
    ]);
    expect(await start()).toEqual({ result: 'succeeded', detail: `ended pid ${holder.pid}` });
    expect(await outcome).toMatchObject({ rowCount: 3 });
    expect([await lives(holder), await lives(bystander)]).toEqual([false, true]);
    expect(await poll()).toMatchObject({ result: 'unknown', detail: expect.stringContaining('0 of') });
  });

  it('spares the same connection in a later transaction, though that blocks too', async () => {
    const { holder, waiter, outcome } = await holdUp('LOCK TABLE orders');
    const { start } = await propose();
    await holder.query('COMMIT');
    await outcome;
    await waiter.query('ROLLBACK');
    await holder.query('BEGIN; LOCK TABLE orders');
    await waiter.waitsOn('SELECT * FROM orders');
    expect((await start()).result).toBe('refused');
    expect(await lives(holder)).toBe(true);
  });

  it('spares a session that nobody waits for any more', async () => {
    const { holder, waiter, outcome } = await holdUp('LOCK TABLE orders');
    const { start } = await propose();
    await postgres.sql(`SELECT pg_cancel_backend(${waiter.pid})`);
    await outcome;
    expect(await start()).toEqual({ result: 'refused', detail: expect.stringContaining('still blocks') });
    expect(await lives(holder)).toBe(true);
  });

  it('escalates an ALTER that holds the lock, unless the runbook opts in', async () => {
    const { holder } = await holdUp('ALTER TABLE orders ADD COLUMN note text');
    expect((await propose()).plan.declined).toContain('allowMigrations');
    const { plan, start } = await propose({ allowMigrations: true });
    expect(plan.sideEffects.join()).toContain('migration');
    expect((await start()).result).toBe('succeeded');
    expect(await lives(holder)).toBe(false);
  });

  it('ends the idle transaction that an ALTER is queued behind, and lets the ALTER run', async () => {
    const idle = await sessionOn(postgres, 'notebook', 'BEGIN', 'SELECT * FROM orders');
    const migration = await sessionOn(postgres, 'migrate', 'BEGIN');
    const { outcome } = await migration.waitsOn('ALTER TABLE orders ADD COLUMN note text');
    const { plan, start } = await propose();
    expect(plan.parameters.sessions).toMatchObject([{ pid: idle.pid }]);
    expect(plan.sideEffects.join()).toContain(`pid ${migration.pid} is left alone`);
    expect((await start()).result).toBe('succeeded');
    expect(await outcome).toMatchObject({ command: 'ALTER' });
  });

  it('spares a transaction that began a migration after the proposal', async () => {
    const { holder } = await holdUp('LOCK TABLE orders');
    const { start } = await propose();
    await holder.query('ALTER TABLE orders ADD COLUMN note text');
    expect(await start()).toEqual({ result: 'refused', detail: expect.stringContaining('migration') });
  });

  it('names the grant that it lacks, and changes nothing', async () => {
    const { holder } = await holdUp('LOCK TABLE orders');
    const { start } = await propose({ role: 'monitor' });
    expect(await start()).toEqual({ result: 'refused', detail: expect.stringContaining('pg_signal_backend') });

    await postgres.sql('REVOKE pg_monitor FROM monitor');
    onTestFinished(() => postgres.sql('GRANT pg_monitor TO monitor'));
    expect(await start()).toEqual({ result: 'refused', detail: expect.stringContaining('pg_monitor') });
    expect((await propose()).plan.declined).toContain('GRANT pg_monitor');
    expect(await lives(holder)).toBe(true);
  });
});
