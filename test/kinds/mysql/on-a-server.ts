import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { actionFor } from '../../../functions/actions/catalogue.ts';
import { mysqlProbe } from '../../../kinds/mysql/check.ts';
import { isMariaDb, MysqlServer, PROGRAMS } from '../../../kinds/mysql/lab/server.ts';
import { selfSignedCertificate } from '../../../local/lab/certificate.ts';
import { Workshop } from '../../../local/lab/workshop.ts';
import { lookWith, serviceWith } from '../../support/looks.ts';
import { describeWith, findProgram } from '../../support/programs.ts';

export const HOLD_A_ROW = ['BEGIN', 'UPDATE stock SET units = 5 WHERE id = 1'];
export const WRITE = 'UPDATE stock SET units = 6 WHERE id = 1';
export const ALTER = "ALTER TABLE stock COMMENT 'migrated'";

export const lookAt = (url, context?) => lookWith(mysqlProbe('catalog', { type: 'mysql', url }), context);
export const lives = (session) => session.query('SELECT 1').then(Boolean, () => false);

/** A suite on one real server of this flavour. */
export function describeWithServer(flavour, suite) {
  const program = findProgram(PROGRAMS[flavour][0]);
  const found = program && isMariaDb(program) === (flavour === 'mariadb');
  describeWith(PROGRAMS[flavour][0], found, `the mysql kind on ${flavour}`, () => {
    const ground = new Ground(flavour);
    beforeAll(async () => {
      ground.workshop = new Workshop();
      ground.server = await MysqlServer.create(ground.workshop, flavour);
    });
    afterAll(() => ground.workshop.stop());
    suite(ground);
  });
}

class Ground {
  constructor(readonly flavour) {}

  look = (user = 'monitor', options = '') => lookAt(this.server.url(user) + options);

  /** Runs a statement as root now, and another when the test ends. */
  async during(change, undo) {
    await this.server.sql(...[change].flat());
    onTestFinished(() => this.server.sql(...[undo].flat()));
  }

  /** The paths of a new certificate for localhost, and of its key. */
  certificate(expiresInDays) {
    const [certPath, keyPath] = [this.server.path('own.crt'), this.server.path('own.key')];
    const { cert, key } = selfSignedCertificate(expiresInDays);
    writeFileSync(certPath, cert);
    writeFileSync(keyPath, key);
    return [certPath, keyPath];
  }

  async session(program, ...statements) {
    const session = await this.server.session(program, ...statements);
    onTestFinished(() => this.server.sql(`KILL ${session.threadId}`).catch(() => undefined));
    return session;
  }

  /** A session that is left waiting in this statement. */
  async waiter(statement, ...before) {
    const session = await this.session('api', ...before);
    const outcome = session.query(statement).then(
      () => 'done',
      (error) => error.code,
    );
    const running = `SELECT 1 FROM information_schema.processlist WHERE id = ${session.threadId} AND state RLIKE 'lock|updating|sleep'`;
    await expect.poll(() => this.server.sql(running), { timeout: 10_000, interval: 20 }).toHaveLength(1);
    return { pid: session.threadId, outcome };
  }

  /** Looks until the evidence has these parts. */
  async seen(parts, user = 'monitor') {
    let look = {};
    const again = async () => {
      look = await this.look(user);
      return look;
    };
    await expect.poll(again, { timeout: 20_000, interval: 150 }).toMatchObject(parts);
    return look;
  }

  /** Plans from the evidence of this blocker, made to look old to spare the wait. */
  async propose(holder, { user = 'operator', allowMigrations = false } = {}) {
    const look = await this.seen({ data: { blockers: [{ pid: holder.threadId }] } });
    look.data.blockers[0].ageSeconds += 2;
    const service = serviceWith({
      dependencies: { catalog: { type: 'mysql', url: this.server.url('monitor') } },
      actions: { unblock: { type: 'mysql-terminate-blockers', dependency: 'catalog', url: this.server.url(user) } },
    });
    const action = actionFor(service, 'unblock');
    const evidence = [{ ...look, probe: 'dependency:catalog', subject: 'catalog' }];
    const plan = await action.plan({ evidence, entry: { allowMigrations } });
    const context = { incident: 'i-1', startedAt: new Date(), now: new Date(), signal: new AbortController().signal };
    return {
      plan,
      start: () => action.start(plan, context),
      poll: (handle?) => action.poll(plan, { ...context, handle }),
    };
  }
}
