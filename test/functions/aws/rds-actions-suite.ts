import { describe, expect, it } from 'vitest';
import { awsError } from '../../support/aws-front.ts';
import { answerInstanceStatus, answerRdsEvents } from './answers.ts';
import { minutesAgo } from './harness.ts';

const RESTART = { type: 'rds-restart', dependency: 'db' };
const probe = (result, error) => ({ subject: 'db', data: { kind: 'postgres', address: 'orders:5432', result, error } });
const logged = (before, port) => ({
  data: { kind: 'logs', patterns: [{ signature: port ? 'unreachable' : 'database-refused', port, count: 9, before }] },
});
const connections = (now) => ({
  data: {
    kind: 'metrics',
    series: [{ component: 'db', name: 'DatabaseConnections', points: [[0, now]], baseline: { median: 12 } }],
  },
});
const HUNG = [probe('statement-timeout', { code: '57014' })];

export function rdsActionsSuite(aws) {
  describe('rds-restart', () => {
    let shared = null;
    const available = () => (shared ??= aws.createInstance());

    async function stopped() {
      const made = await aws.createInstance();
      await aws.rds.stopDBInstance({ DBInstanceIdentifier: made.name });
      return made;
    }

    it('starts a stopped instance and follows it until it is available', async () => {
      const { name, shop } = await stopped();
      const action = aws.action(shop, RESTART);
      const plan = await action.plan();
      expect(plan).toMatchObject({
        target: `arn:aws:rds:us-east-1:123456789012:db:${name}`,
        before: 'stopped',
        after: 'available',
      });
      expect((await action.poll(plan)).result).toBe('running');
      expect((await action.poll(plan, { minutesLater: 2 })).result).toBe('failed');

      const { handle } = await action.start(plan);
      expect(await action.poll(plan, { handle })).toEqual({ result: 'succeeded', detail: `${name} is available.` });
      expect((await action.poll(plan)).result).toBe('succeeded');
      answerInstanceStatus(aws, 'starting');
      expect(await action.poll(plan, { handle, minutesLater: 9 })).toEqual({ result: 'running', handle });
    });

    it('does not reboot a database that someone started after the proposal', async () => {
      const { name, shop } = await stopped();
      const action = aws.action(shop, RESTART);
      const plan = await action.plan();
      await aws.rds.startDBInstance({ DBInstanceIdentifier: name });
      expect(await action.start(plan)).toMatchObject({
        result: 'refused',
        detail: expect.stringContaining('now: available'),
      });
      expect(aws.calls.filter((call) => !call.action.startsWith('rds:Describe'))).toEqual([]);
    });

    it('refuses a plan for a target that the configuration does not name', async () => {
      const [other, own] = [await stopped(), await stopped()];
      const foreign = await aws.action(other.shop, RESTART).plan();
      const action = aws.action(own.shop, RESTART);
      expect((await action.start(foreign)).result).toBe('refused');
      expect((await action.start({ ...(await action.plan()), parameters: foreign.parameters })).result).toBe('refused');
      expect(aws.inputsOf('rds:StartDBInstance')).toEqual([]);
    });

    it('reboots, shows pending parameters, and does not take "available" for done too soon', async () => {
      const action = aws.action((await available()).shop, RESTART);
      aws.answer('rds:DescribeDBInstances', async (_input, forward) =>
        (await forward()).replace('in-sync', 'pending-reboot'),
      );
      const plan = await action.plan(HUNG);
      expect(plan.sideEffects.join()).toMatch(/parameter group .* pending-reboot/);
      const { handle } = await action.start(plan);
      expect(aws.inputsOf('rds:RebootDBInstance')).toHaveLength(1);
      expect((await action.poll(plan, { handle })).result).toBe('running');
      expect((await action.poll(plan, { handle, minutesLater: 1 })).result).toBe('succeeded');
      expect((await action.poll(plan, { minutesLater: 1 })).result).toBe('unknown');
      answerRdsEvents(aws, [[minutesAgo(0.5), 'availability', 'DB instance restarted']]);
      expect((await action.poll(plan, { minutesLater: 1 })).result).toBe('succeeded');
    });

    it.each(['maintenance', 'modifying', 'backing-up', 'storage-full', 'rebooting', 'starting'])(
      'declines while %s',
      async (status) => {
        const { shop } = await available();
        answerInstanceStatus(aws, status);
        expect((await aws.action(shop, RESTART).plan(HUNG)).declined).toContain(`is ${status}`);
      },
    );

    it('holds back during a failover that only the events show, after approval too', async () => {
      const action = aws.action((await available()).shop, RESTART);
      answerRdsEvents(aws, [[minutesAgo(40), 'failover', 'Multi-AZ instance failover completed.']]);
      const plan = await action.plan(HUNG);
      answerRdsEvents(aws, [[minutesAgo(1), 'failover', 'Multi-AZ instance failover started.']]);
      expect((await action.plan(HUNG)).declined).toContain('failover started');
      expect(await action.start(plan)).toMatchObject({
        result: 'refused',
        detail: expect.stringContaining('failover'),
      });
    });

    it.each([
      ['failover', 'Abandoning user requested failover since a failover recently occurred on the database instance.'],
      ['maintenance', 'An operating system update is available for your DB instance.'],
      ['backup', 'Finished DB Instance backup.'],
    ])('still reboots after the %s event "%s"', async (category, message) => {
      const action = aws.action((await available()).shop, RESTART);
      const plan = await action.plan(HUNG);
      answerRdsEvents(aws, [[minutesAgo(1), category, message]]);
      answerInstanceStatus(aws, 'storage-optimization');
      expect((await action.start(plan)).result).toBe('running');
    });

    it.each(['available', 'backing-up'])('goes by the writer of an Aurora cluster that reads %s', async (status) => {
      const { name, writer, shop } = await aws.createCluster();
      const action = aws.action(shop, { ...RESTART, instances: [writer] });
      const reboot = await action.plan(HUNG);
      await aws.rds.stopDBCluster({ DBClusterIdentifier: name });
      const start = await action.plan();
      const { handle } = await action.start(start);
      aws.answer('rds:DescribeDBClusters', async (_input, forward) =>
        (await forward()).replace('<Status>available', `<Status>${status}`),
      );
      const seen = [];
      for (const ofWriter of ['stopped', 'starting', 'available']) {
        answerInstanceStatus(aws, ofWriter);
        seen.push((await action.poll(start, { handle, minutesLater: 5 })).result);
      }
      expect(seen).toEqual(['running', 'running', 'succeeded']);
      expect((await action.start(reboot)).result).toBe('running');
    });

    it.each([
      ['only the probe times out', [probe('timeout'), connections(12)], false],
      ['the probe did not run', [], false],
      ['the only other sign is old log lines', [probe('refused'), logged(9)], false],
      ['the probe only gave up waiting, as behind a full proxy', [probe('statement-timeout')], false],
      ["the probe's password is wrong", [probe('auth'), logged(0)], false],
      ['the database is recovering', [probe('starting'), logged(0)], false],
      ['the service cannot reach something else', [probe('timeout'), logged(0, 6379)], false],
      ['the service is refused on its port', [probe('timeout'), logged(0, 5432)], true],
      ['the service cannot connect either', [probe('timeout'), logged(0)], true],
      ['every connection has gone', [probe('refused'), connections(0)], true],
    ])('decides on a reboot when %s', async (_title, evidence, proposed) => {
      const plan = await aws.action((await available()).shop, RESTART).plan(evidence);
      expect(Object.keys(plan)).toContain(proposed ? 'summary' : 'declined');
    });

    it("takes a person's word for a reboot only where no probe could have misled them", async () => {
      const action = aws.action((await available()).shop, RESTART);
      const picked = { chosenBy: 'ana@example.com' };
      expect((await action.plan([], picked)).summary).toMatch(/^Reboot/);
      expect((await action.plan([probe('auth')], picked)).declined).toContain("only Pizarra's probe");
    });

    it('makes one call only: a refusal is refused, and a fault of AWS is unknown', async () => {
      const action = aws.action((await available()).shop, RESTART);
      const plan = await action.plan(HUNG);
      aws.answer('rds:RebootDBInstance', awsError(400, 'InvalidDBInstanceState'));
      expect((await action.start(plan)).result).toBe('refused');
      aws.answer('rds:RebootDBInstance', awsError(503, 'ServiceUnavailable'));
      await expect(action.start(plan)).rejects.toThrow('ServiceUnavailable');
      expect(aws.inputsOf('rds:RebootDBInstance')).toHaveLength(2);
    });

    it('starts Aurora by cluster, and reboots it by its writer only if that is named', async () => {
      const { name, writer, reader, shop } = await aws.createCluster();
      expect((await aws.action(shop, { ...RESTART, instances: [reader] }).plan(HUNG)).declined).toContain(writer);
      const action = aws.action(shop, { ...RESTART, instances: [writer, reader] });
      const reboot = await action.plan(HUNG);
      expect(reboot.sideEffects.join()).toContain('restarts the readers');
      await action.start(reboot);
      expect(aws.inputsOf('rds:RebootDBInstance')).toMatchObject([{ DBInstanceIdentifier: writer }]);

      await aws.rds.stopDBCluster({ DBClusterIdentifier: name });
      const start = await action.plan();
      expect((await action.poll(start, await action.start(start))).result).toBe('succeeded');
      expect(aws.inputsOf('rds:StartDBCluster')).toMatchObject([{ DBClusterIdentifier: name }]);

      answerInstanceStatus(aws, 'stopped');
      const byInstance = aws.action({ dependencies: { db: { type: 'postgres', rds: writer } } }, RESTART);
      expect((await byInstance.plan()).declined).toContain(`rdsCluster: ${name}`);
    });

    it('reboots a cluster that is not Aurora as a whole', async () => {
      const { name, writer, shop } = await aws.createCluster();
      aws.answer('rds:DescribeDBInstances', async (_input, forward) =>
        (await forward()).replaceAll('aurora-postgresql', 'postgres'),
      );
      aws.answer(
        'rds:RebootDBCluster',
        () => '<RebootDBClusterResponse><RebootDBClusterResult/></RebootDBClusterResponse>',
      );
      const action = aws.action(shop, { ...RESTART, instances: [writer] });
      expect((await action.start(await action.plan(HUNG))).result).toBe('running');
      expect(aws.inputsOf('rds:RebootDBCluster')).toMatchObject([{ DBClusterIdentifier: name }]);
    });
  });
}
