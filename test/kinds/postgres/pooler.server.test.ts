import { expect, it, onTestFinished } from 'vitest';
import { postgresProbe } from '../../../kinds/postgres/check.ts';
import { startPooler } from '../../../kinds/postgres/lab/pooler.ts';
import { demandWitnessesForReboot } from '../../../kinds/rds/witnesses.ts';
import { Workshop } from '../../../local/lab/workshop.ts';
import { diagnosed, endpoint, errors, logs, rds } from '../../shared/rules/cases.ts';
import { lookWith } from '../../support/looks.ts';
import { describeWithPostgres } from '../../support/postgres.ts';
import { describeWith, findProgram } from '../../support/programs.ts';

const FILED = {
  id: 'dependency:db',
  probe: 'dependency:db',
  tool: 'check_dependency',
  subject: 'db',
  round: 'first',
  at: '',
};
const look = async (url) => ({ ...(await lookWith(postgresProbe('db', { url }))), ...FILED });
const failing = endpoint('/orders', 503);
const verdictOf = ({ cause, confidence }) => `${cause} ${confidence}`;

describeWith('pgbouncer', findProgram('pgbouncer'), 'behind PgBouncer', () =>
  describeWithPostgres('PostgreSQL', (postgres) => {
    function pooled(settings) {
      const workshop = new Workshop();
      onTestFinished(() => workshop.stop());
      return startPooler(workshop, postgres, settings);
    }

    it('is seen whole while it is well, and a wrong password or name is only a gap', async () => {
      const url = (await pooled()).url('monitor');
      expect(await look(url)).toMatchObject({ ok: true, data: { blockers: [], connections: { limit: 27 } } });
      for (const [wrong, result] of [
        [url.replace(/:\w+@/, ':wrong@'), 'auth'],
        [`${url}x`, 'error'],
      ]) {
        const seen = await look(wrong);
        expect(seen.data).toMatchObject({ result, pooler: 'PgBouncer' });
        const diagnosis = diagnosed([seen, endpoint('/orders')]);
        expect([diagnosis.cause, diagnosis.gaps[0].evidence]).toEqual(['inconclusive', 'dependency:db']);
        // The pooler answered, and the server may be anything.
        expect(diagnosis.ruledOut.map(({ cause }) => cause)).not.toContain('database-down');
        expect(JSON.stringify(diagnosis)).not.toContain('db is up');
      }
    });

    it("confirms nothing from a full pool, whether the probe's query or its login is kept waiting", async () => {
      const pooler = await pooled({ max_db_connections: 1 });
      await look(pooler.url('monitor'));
      await (await pooler.connect('app')).query('BEGIN');
      const drained = logs(errors('timeout exceeded when trying to connect', 200));
      for (const seen of await Promise.all(['monitor', 'operator'].map((role) => look(pooler.url(role))))) {
        expect(verdictOf(diagnosed([seen, failing, drained]))).toBe('database-connections-exhausted suspected');
        expect(() => demandWitnessesForReboot('db', { evidence: [seen, drained] })).toThrow("only Pizarra's probe");
      }
    });

    it('is called full, and not down, when it takes no more clients', async () => {
      const pooler = await pooled({ max_client_conn: 1 });
      await pooler.connect('app');
      const seen = await look(pooler.url('monitor'));
      expect(seen.data).toMatchObject({ result: 'full', pooler: 'PgBouncer', error: { code: '08P01' } });
      expect(verdictOf(diagnosed([seen, failing]))).toBe('database-connections-exhausted confirmed');
    });

    it('is called down once it has stopped, by a probe that is the first to find that out', async () => {
      const [known, fresh] = await Promise.all([pooled(), pooled()]);
      await look(known.url('monitor'));
      await postgres.stop();
      onTestFinished(() => postgres.start());
      const [told, keptWaiting] = await Promise.all([known, fresh].map((pooler) => look(pooler.url('monitor'))));
      expect(told.summary).toContain('cannot reach its server');
      expect(verdictOf(diagnosed([told, failing]))).toBe('database-down confirmed');
      // The same words come when the server refuses only the probe's user.
      expect(verdictOf(diagnosed([told, endpoint('/orders')]))).toBe('inconclusive suspected');

      // A pooler that has never reached its server only waits, as RDS Proxy does.
      const lost = logs(errors('server conn crashed?'));
      expect(verdictOf(diagnosed([keptWaiting, failing, lost]))).toBe('database-down suspected');
      expect(verdictOf(diagnosed([keptWaiting, failing, rds('stopped')]))).toBe('database-down confirmed');
    });
  }),
);
