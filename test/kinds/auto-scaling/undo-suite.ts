import { describe, expect, it } from 'vitest';
import { ran, runUndo, undoContract } from '../../functions/aws/undo-suite.ts';
import { addGroup, INSTANCE_ROLE } from './stage.ts';

export function undoSuite(aws, moto) {
  describe('undoing asg-add-capacity', () => {
    async function stage(max = 2) {
      const web = await addGroup(aws, moto.url, { size: 2, max });
      return {
        web,
        action: aws.action(web.service, { type: 'asg-add-capacity', by: 2, max: 5 }),
        update: (change) => web.client.updateAutoScalingGroup({ AutoScalingGroupName: web.name, ...change }),
        state: () => web.describe().then(({ DesiredCapacity, MaxSize }) => [DesiredCapacity, MaxSize]),
      };
    }

    undoContract(aws, stage, {
      'It is now: 3 instances wanted': ({ web }) => web.scaleTo(3),
      'of at most 8': ({ update }) => update({ MaxSize: 8 }),
      'Its minimum is now 3': ({ update }) => update({ MinSize: 3 }),
      'Terminate process suspended': ({ web }) => web.suspend('Terminate'),
    });

    it('goes back to the size that a policy had reached, and sends no maximum that was not raised', async () => {
      const { web, action, state } = await stage(6);
      const { undo } = await ran(action, { meanwhile: () => web.scaleTo(3) });
      expect((await undo.plan()).sideEffects.join()).toMatch(/terminates up to 1 instance.*may not be the ones/);
      expect([(await runUndo(undo)).result, await state()]).toEqual(['succeeded', [3, 6]]);
      expect(aws.inputsOf('autoscaling:UpdateAutoScalingGroup')).toEqual([]);
    });

    it('ends no instance that a policy added', async () => {
      const { web, action } = await stage(6);
      const { undo } = await ran(action, { meanwhile: () => web.scaleTo(4) });
      expect((await undo.plan()).declined).toContain('changed nothing');
    });
  });

  describe('undoing asg-rollback-refresh', () => {
    const ENDS = { RollbackInProgress: 'RollbackSuccessful', Pending: 'Successful' };

    async function stage() {
      const web = await addGroup(aws, moto.url, { size: 1 });
      await web.refresh(web.ids, { Preferences: { MinHealthyPercentage: 50, BakeTime: 600 } });
      const [{ DesiredConfiguration }] = web.refreshes;
      DesiredConfiguration.LaunchTemplate.LaunchTemplateName = web.name;
      const launchTemplate = web.template(1).LaunchTemplateId;
      return {
        web,
        action: aws.action(web.service, { type: 'asg-rollback-refresh', launchTemplate, roles: [INSTANCE_ROLE] }),
        settle: () => Object.assign(web.refreshes[0], { Status: ENDS[web.refreshes[0].Status] }),
        /** The version that the group has, or is on its way to. */
        state() {
          const [{ Status, DesiredConfiguration }] = web.refreshes;
          return Status.startsWith('Rollback') ? '1' : DesiredConfiguration.LaunchTemplate.Version;
        },
      };
    }

    undoContract(aws, stage, {
      'another instance refresh': ({ web }) => web.refresh([]),
      'else has changed': ({ web }) => web.rollOut([]),
    });

    it("repeats the first refresh's preferences, also after a rollback that failed, and tells why it fails", async () => {
      const { web, action } = await stage();
      const { undo } = await ran(action);
      web.refreshes[0].Status = 'RollbackFailed';
      const plan = await undo.plan();
      expect(plan).toMatchObject({
        before: expect.stringContaining('failed part of the way'),
        parameters: { pauseSeconds: 600 },
      });
      const started = await undo.start(plan);
      const [input] = aws.inputsOf('autoscaling:StartInstanceRefresh');
      expect(input).toMatchObject({ 'Preferences.MinHealthyPercentage': '50', 'Preferences.BakeTime': '600' });
      expect(Object.keys(input).join()).not.toContain('LaunchTemplateName');
      expect((await undo.poll(plan, { ...started, minutesLater: 5 })).result).toBe('running');
      Object.assign(web.refreshes[0], { Status: 'Failed', StatusReason: 'instances are unhealthy' });
      expect(await undo.poll(plan, started)).toEqual({
        result: 'failed',
        detail: expect.stringContaining('unhealthy'),
      });
    });

    it('is ruled out before the approval where the refresh names no fixed version', async () => {
      const { web, action, settle } = await stage();
      web.refreshes[0].DesiredConfiguration = { LaunchTemplate: web.template('$Latest') };
      const { done, undo } = await ran(action);
      settle();
      const saying = expect.stringContaining('may be another version');
      expect([done.undo, await undo.plan()]).toEqual([{ possible: false, summary: saying }, { declined: saying }]);
    });

    it('gets no right to launch or to pass a role unless the action names them, and says so', async () => {
      const action = aws.action((await stage()).web.service, { type: 'asg-rollback-refresh' });
      expect(action.needs.run.rights.flatMap(({ actions }) => actions).join()).not.toMatch(/RunInstances|PassRole/);
      expect((await action.plan()).undo.summary).toContain('launchTemplate');
    });
  });
}
