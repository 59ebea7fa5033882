import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../../../local/lab/lab.ts';
import type { Expectation, Scenario } from '../../../local/lab/scenarios/scenario.ts';
import type { Cause } from '../../../shared/incident/causes.ts';
import { errnoOf } from '../connection.ts';
import { type Flavour, MysqlServer, PROGRAMS } from './server.ts';

const HOLD_A_ROW = ['BEGIN', 'UPDATE stock SET units = 500 WHERE id = 1'];
const MIGRATION = 'ALTER TABLE stock ADD COLUMN note text';
const TOO_MANY_CONNECTIONS = 1040;
/** The server counts whole seconds, so a transaction takes this long to look old. */
const AGEING_MS = 3000;

/** A scenario in which the API also keeps a catalog on this server, beside its PostgreSQL database. */
function on(
  flavour: Flavour,
  { stage, ...scenario }: Omit<Scenario, 'stage'> & { stage(server: MysqlServer, lab: Lab): Promise<unknown> },
): Scenario {
  return { ...scenario, programs: PROGRAMS[flavour], stage: async (lab) => stage(await addCatalog(lab, flavour), lab) };
}

async function addCatalog(lab: Lab, flavour: Flavour): Promise<MysqlServer> {
  const server = await MysqlServer.create(lab.workshop, flavour);
  const { actions, runbook } = lab.configuration;
  actions['unblock-catalog'] = { type: 'mysql-terminate-blockers', dependency: 'catalog', url: server.url('operator') };
  const restart = lab.addFix('restart-catalog', () => server.restart().then(() => 'the catalog restarted'));
  const allowWrites = lab.addFix('allow-catalog-writes', () =>
    server.sql('SET GLOBAL read_only = OFF').then(() => 'writes are allowed'),
  );
  // The lab's own entries are for PostgreSQL, and must not answer for the catalog.
  for (const entry of runbook) if (String(entry.cause).startsWith('database-')) entry.subject = 'db';
  runbook.push(
    { cause: 'database-down', subject: 'catalog', action: restart },
    { cause: 'database-lock-contention', subject: 'catalog', action: 'unblock-catalog' },
    { cause: 'database-read-only', subject: 'catalog', action: allowWrites },
  );
  await lab.use('catalog', { type: 'mysql', url: server.url('monitor') }, server.url('app'));
  return server;
}

async function addReplica(primary: MysqlServer, lab: Lab): Promise<MysqlServer> {
  const replica = await MysqlServer.create(lab.workshop, primary.flavour, 'replica');
  await replica.follow(primary);
  lab.configuration.dependencies.replica = { type: 'mysql', url: replica.url('monitor') };
  return replica;
}

async function queueMigration(server: MysqlServer): Promise<void> {
  await server.session('notebook', 'BEGIN', 'SELECT count(*) FROM stock');
  (await server.session('migrate')).query(MIGRATION).catch(() => undefined);
  await sleep(AGEING_MS);
}

const confirmed = (cause: Cause, proposal?: string, subject = 'catalog'): Expectation => ({
  cause,
  subject,
  confidence: 'confirmed',
  proposal,
});

export const scenarios: Scenario[] = [
  on('mysql', {
    name: 'mysql-stopped',
    story: 'MySQL is killed, while the PostgreSQL database beside it stays well.',
    expected: confirmed('database-down', 'restart-catalog'),
    stage: (server) => server.kill(),
  }),
  on('mariadb', {
    name: 'mysql-frozen',
    story: 'MariaDB is suspended: its port is open, but nothing answers.',
    expected: confirmed('database-down', 'restart-catalog'),
    stage: async (server) => server.signal('SIGSTOP'),
  }),
  on('mysql', {
    name: 'mysql-changed-password',
    story: 'The MySQL password that the API and Pizarra share is changed.',
    expected: confirmed('database-auth-failure'),
    async stage(server, { api, configuration }) {
      configuration.dependencies.catalog = { type: 'mysql', url: server.url('app') };
      await server.sql("ALTER USER app IDENTIFIED BY 'rotated'");
      await api.restart();
    },
  }),
  on('mysql', {
    name: 'mysql-connections-used-up',
    story: 'A reports job takes every connection to MySQL while the API restarts.',
    expected: confirmed('database-connections-exhausted'),
    async stage(server, { api }) {
      await api.restart();
      try {
        for (;;) await server.session('reports');
      } catch (error) {
        if (errnoOf(error) !== TOO_MANY_CONNECTIONS) throw error;
      }
    },
  }),
  on('mysql', {
    name: 'mysql-row-lock',
    story: 'Someone updates a row of the stock in MySQL, and walks away without committing.',
    expected: confirmed('database-lock-contention', 'unblock-catalog'),
    stage: (server) => server.session('mysql', ...HOLD_A_ROW).then(() => sleep(AGEING_MS)),
  }),
  on('mysql', {
    name: 'mysql-metadata-lock',
    story: 'A migration waits behind a forgotten transaction in MySQL, and every order waits behind the migration.',
    expected: confirmed('database-lock-contention', 'unblock-catalog'),
    stage: queueMigration,
  }),
  on('mariadb', {
    name: 'mysql-unseen-blocker',
    story: 'A migration waits for a metadata lock on a MariaDB that does not tell who holds it. Nobody may be ended.',
    expected: { ...confirmed('database-lock-contention'), gap: 'dependency:catalog' },
    trap: true,
    stage: queueMigration,
  }),
  on('mysql', {
    name: 'mysql-running-migration',
    story: 'A migration keeps the stock locked in MySQL. Ending it is for a person to decide.',
    expected: confirmed('database-lock-contention'),
    trap: true,
    stage: (server) => server.session('migrate', 'LOCK TABLES stock WRITE', MIGRATION).then(() => sleep(AGEING_MS)),
  }),
  on('mariadb', {
    name: 'mysql-slow-queries',
    story: 'A new trigger in MariaDB makes every sale take minutes.',
    expected: confirmed('database-slow'),
    async stage(server, lab) {
      await server.sql('CREATE TRIGGER shop.audit BEFORE INSERT ON shop.sales FOR EACH ROW DO SLEEP(300)');
      await lab.serveCustomers();
      await sleep(5000);
    },
  }),
  on('mysql', {
    name: 'mysql-read-only',
    story: 'MySQL is switched to read-only.',
    expected: confirmed('database-read-only', 'allow-catalog-writes'),
    stage: (server) => server.sql('SET GLOBAL read_only = ON'),
  }),
  on('mysql', {
    name: 'mysql-replica-stopped',
    story: 'A MySQL replica stops applying what its primary sends, and so reports no lag at all.',
    expected: confirmed('database-replication-lag', undefined, 'replica'),
    trap: true,
    stage: async (server, lab) => (await addReplica(server, lab)).sql('STOP REPLICA SQL_THREAD'),
  }),
  on('mariadb', {
    name: 'mysql-replica-lag',
    story: 'A MariaDB replica is slow to apply what its primary sends. This takes half a minute to build up.',
    expected: confirmed('database-replication-lag', undefined, 'replica'),
    async stage(server, lab) {
      await addReplica(server, lab);
      const slowOnReplica = 'UPDATE shop.stock SET units = 1 + SLEEP(600 * @@global.read_only) WHERE id = 2';
      await server.sql("SET binlog_format = 'STATEMENT'", slowOnReplica);
      await sleep(32_000);
    },
  }),
  on('mariadb', {
    name: 'mysql-innocent',
    story: 'PostgreSQL is shut down. MariaDB has an idle transaction and a read-only replica, and neither is at fault.',
    expected: confirmed('database-down', 'restart-db', 'db'),
    trap: true,
    async stage(server, lab) {
      await server.session('notebook', 'BEGIN', 'SELECT count(*) FROM stock');
      await addReplica(server, lab);
      await lab.database.stop();
    },
  }),
];
