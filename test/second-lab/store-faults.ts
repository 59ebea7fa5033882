import { setTimeout as sleep } from 'node:timers/promises';
import type { Stores } from './stores.ts';

// Ways to break the stores, for the scenarios of every stack. Redis is restarted anyway, so its faults need no mending.

/** The servers count whole seconds, so a transaction takes this long to look old. */
const AGEING_MS = 3000;
const END_SESSIONS = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'app'";

const passwordIn = (url: string) => new URL(url).password;

export const postgres = {
  async stop(stores: Stores) {
    stores.mendLater(() => stores.db.start());
    await stores.db.stop();
  },

  /** Suspends the server and the shop's sessions. The system still accepts connections for it. */
  async freeze(stores: Stores) {
    const sessions = await stores.db.sql("SELECT pid FROM pg_stat_activity WHERE usename = 'app'");
    const signal = (name: NodeJS.Signals) => {
      stores.db.signal(name);
      for (const { pid } of sessions) process.kill(Number(pid), name);
    };
    stores.mendLater(() => signal('SIGCONT'));
    signal('SIGSTOP');
  },

  async useUpConnections(stores: Stores) {
    stores.mendLater(() => stores.db.sql(END_SESSIONS));
    await stores.db.sql(END_SESSIONS);
    while (await stores.db.connect('app', 'reports').catch(() => undefined));
  },

  async makeReadOnly(stores: Stores) {
    const set = (to: string) =>
      stores.db.sql(`ALTER SYSTEM SET default_transaction_read_only = ${to}`, 'SELECT pg_reload_conf()');
    stores.mendLater(() => set('off').then(() => sleep(500)));
    await set('on');
  },

  /** Only the shop's password changes. Pizarra logs in as another user. */
  async changePassword(stores: Stores) {
    stores.mendLater(() => stores.db.sql(`ALTER ROLE app PASSWORD '${passwordIn(stores.db.url('app'))}'`));
    await stores.db.sql("ALTER ROLE app PASSWORD 'rotated'", END_SESSIONS);
  },

  async lockOrders(stores: Stores) {
    stores.mendLater(() => stores.db.sql(END_SESSIONS));
    await (await stores.db.connect('app', 'psql')).query('BEGIN; LOCK TABLE orders IN EXCLUSIVE MODE');
    await sleep(AGEING_MS);
  },

  dropColumn: ({ db }: Stores) => db.sql('ALTER TABLE orders DROP COLUMN cents'),
};

export const mysql = {
  async stop(stores: Stores) {
    stores.mendLater(() => stores.catalog.start());
    await stores.catalog.kill();
  },

  async freeze(stores: Stores) {
    stores.mendLater(() => stores.catalog.signal('SIGCONT'));
    stores.catalog.signal('SIGSTOP');
  },

  async useUpConnections(stores: Stores) {
    stores.mendLater(() => mysql.endSessions(stores));
    while (await stores.catalog.session('reports').catch(() => undefined));
  },

  async makeReadOnly(stores: Stores) {
    stores.mendLater(() => stores.catalog.sql('SET GLOBAL read_only = OFF'));
    await stores.catalog.sql('SET GLOBAL read_only = ON');
  },

  async changePassword(stores: Stores) {
    const set = (password: string) => stores.catalog.sql(`ALTER USER app IDENTIFIED BY '${password}'`);
    stores.mendLater(() => set(passwordIn(stores.catalog.url('app'))));
    await set('rotated');
  },

  async lockStock(stores: Stores) {
    stores.mendLater(() => mysql.endSessions(stores));
    await stores.catalog.session('mysql', 'BEGIN', 'UPDATE stock SET units = 500 WHERE id = 1');
    await sleep(AGEING_MS);
  },

  endSessions: ({ catalog }: Stores) => catalog.sql('KILL CONNECTION USER app'),
};

export const redis = {
  stop: ({ cache }: Stores) => cache.kill(),
  freeze: async ({ cache }: Stores) => cache.suspend(),
  loseDisk: ({ cache }: Stores) => cache.loseDisk(),

  async fillMemory({ cache }: Stores) {
    await cache.fill();
    await cache.run('CONFIG SET maxmemory-policy noeviction', 'CONFIG SET maxmemory 3mb');
  },

  async demote(stores: Stores) {
    await stores.cache.follow(await stores.addCache());
  },

  async useUpConnections({ cache }: Stores) {
    await cache.run('CLIENT KILL USER app');
    await cache.hoardConnections();
  },

  changePassword: ({ cache }: Stores) => cache.run('ACL SETUSER app resetpass >rotated', 'CLIENT KILL USER app'),
};
