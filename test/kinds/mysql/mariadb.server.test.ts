import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { withMysql } from '../../../kinds/mysql/connection.ts';
import { MysqlServer } from '../../../kinds/mysql/lab/server.ts';
import { resolveTarget } from '../../../kinds/mysql/target.ts';
import { ALTER, describeWithServer, lookAt, WRITE } from './on-a-server.ts';
import { actionsOnBoth, checksOnBoth } from './on-both.ts';

const PLUGIN = "SONAME 'metadata_lock_info'";

describeWithServer('mariadb', (on) => {
  beforeAll(() => on.server.sql(`INSTALL ${PLUGIN}`));
  checksOnBoth(on);
  actionsOnBoth(on);

  it('does not go without TLS where the URL asks for it', async () => {
    expect(await on.look('monitor', '?ssl-mode=REQUIRED')).toMatchObject({ ok: false, data: { result: 'tls' } });
  });

  it('names nobody where the holder is one of two transactions that have not written', async () => {
    await on.session('notebook', 'BEGIN', 'SELECT * FROM stock');
    const holder = await on.session('console', 'BEGIN', 'SELECT * FROM stock WHERE id = 1 LOCK IN SHARE MODE');
    await on.waiter(WRITE);
    await on.seen({ data: { blockers: [{ pid: holder.threadId }] } });
    await on.session('innocent', 'BEGIN', 'SELECT * FROM stock WHERE id = 2 LOCK IN SHARE MODE');
    const { data } = await on.seen({ ok: false, data: { untracedWaits: { waiters: 1 } } });
    expect(data.blockers).toBeUndefined();
  });

  it('names the holder of FLUSH TABLES WITH READ LOCK', async () => {
    await on.during('GRANT RELOAD ON *.* TO app', 'REVOKE RELOAD ON *.* FROM app');
    const holder = await on.session('backup', 'FLUSH TABLES WITH READ LOCK');
    await on.waiter(WRITE);
    await on.seen({ data: { blockers: [{ pid: holder.threadId }] } });
  });

  it('says that it cannot name the holder of a metadata lock without the plug-in', async () => {
    await on.during(`UNINSTALL ${PLUGIN}`, `INSTALL ${PLUGIN}`);
    await on.session('notebook', 'BEGIN', 'SELECT * FROM stock');
    await on.waiter(ALTER);
    const { partial, data } = await on.seen({ ok: false, data: { untracedWaits: { waiters: 1, query: ALTER } } });
    expect([partial, data.blockers]).toEqual([expect.stringContaining(`INSTALL ${PLUGIN}`), undefined]);
  });

  it('gives up on a server that freezes after the login', async () => {
    const target = await resolveTarget({ url: on.server.url('monitor') });
    onTestFinished(() => on.server.signal('SIGCONT'));
    const frozen = withMysql(target, new AbortController().signal, ({ run }) => {
      on.server.signal('SIGSTOP');
      return run('SELECT SLEEP(1)');
    });
    await expect(frozen).rejects.toThrow('no answer in 3 s');
  });

  it('passes a read-only replica that keeps up, and fails one that has stopped', async () => {
    const replica = await MysqlServer.create(on.workshop, 'mariadb', 'replica');
    await on.server.sql('RESET MASTER');
    await replica.follow(on.server);
    const look = () => lookAt(replica.url('monitor'));
    const following = { inRecovery: true, readOnlyBy: 'recovery', replicaLagSeconds: 0 };
    await expect.poll(look, { timeout: 10_000 }).toMatchObject({ ok: true, data: following });
    await replica.sql('DROP TABLE shop.sales');
    await on.server.sql('INSERT INTO shop.sales () VALUES ()');
    const stopped = { replicationStopped: expect.stringContaining("doesn't exist") };
    await expect.poll(look, { timeout: 10_000 }).toMatchObject({ ok: false, data: stopped });
  });

  it('tells an expired certificate from one that it does not trust', async () => {
    const [cert, key] = on.certificate(-1);
    await on.server.restart(`--ssl-cert=${cert}`, `--ssl-key=${key}`);
    const { data } = await on.look('monitor', `?ssl-ca=${cert}`);
    expect(data).toMatchObject({ result: 'tls', error: { code: 'CERT_HAS_EXPIRED' } });
  });

  it('names the holder of a metadata lock from the Performance Schema too', async () => {
    await on.server.sql(`UNINSTALL ${PLUGIN}`);
    await on.server.restart('--performance-schema=ON', '--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON');
    const holder = await on.session('notebook', 'BEGIN', 'SELECT * FROM stock');
    await on.waiter(ALTER);
    await on.waiter(WRITE);
    const { partial } = await on.seen({ data: { blockers: [{ pid: holder.threadId, waiters: 2 }] } });
    expect(partial).toBeUndefined();
  });
});
