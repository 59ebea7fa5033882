import type { Lab } from '../../../local/lab/lab.ts';
import type { Scenario } from '../../../local/lab/scenarios/scenario.ts';
import type { Pooler } from './pooler.ts';
import { startPooler } from './pooler.ts';

const behindPooler = { needsServer: true, programs: ['pgbouncer'] };

/** From here on, both the API and the probe go through a PgBouncer. */
async function addPooler(lab: Lab, settings?: Record<string, number>): Promise<Pooler> {
  const pooler = await startPooler(lab.workshop, lab.database, settings);
  lab.configuration.dependencies.db = { type: 'postgres', url: pooler.url('monitor') };
  await lab.api.restart({ databaseUrl: pooler.url('app') });
  await lab.serveCustomers();
  return pooler;
}

export const scenarios: Scenario[] = [
  {
    name: 'pooler-database-stopped',
    story: 'The database is shut down behind PgBouncer, which goes on taking connections.',
    expected: { cause: 'database-down', subject: 'db', confidence: 'confirmed', proposal: 'restart-db' },
    ...behindPooler,
    async stage(lab) {
      // Its usual pause of 15 s before it tries the server again would only make the demo longer.
      const pooler = await addPooler(lab, { server_login_retry: 5 });
      // The probe's user has been here before, as it has after any `pizarra check`.
      await (await pooler.connect('monitor')).end();
      await lab.database.stop();
    },
  },
  {
    name: 'pooler-pool-full',
    story: "A reports job sits on every server connection of PgBouncer's pool. The database itself is idle.",
    expected: { cause: 'database-connections-exhausted', subject: 'db', confidence: 'suspected', gap: 'dependency:db' },
    trap: true,
    ...behindPooler,
    async stage(lab) {
      const pooler = await addPooler(lab, { max_db_connections: 3 });
      for (let job = 0; job < 3; job++) {
        const session = await pooler.connect('app');
        await session.query('BEGIN');
        lab.reports.push(session);
      }
    },
  },
  {
    name: 'pooler-clients-full',
    story: 'A reports job leaks connections until PgBouncer takes no more clients.',
    expected: {
      cause: 'database-connections-exhausted',
      subject: 'db',
      confidence: 'confirmed',
      proposal: 'stop-reports',
    },
    ...behindPooler,
    async stage(lab) {
      const pooler = await addPooler(lab, { max_client_conn: 12 });
      await lab.api.restart();
      for (let job = 0; job < 12; job++) lab.reports.push(await pooler.connect('app'));
    },
  },
];
