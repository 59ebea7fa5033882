import { describe, expect, it } from 'vitest';
import { awsError } from '../../support/aws-front.ts';
import { runEngine } from '../../support/engine.ts';
import { ROLE } from './account.ts';
import { amendService, answerHistory } from './answers.ts';
import { minutesAgo } from './harness.ts';
import { ran, runUndo, undoContract } from './undo-suite.ts';

export function ecsUndoSuite(aws) {
  async function service(options) {
    const made = await aws.createEcsService(options);
    return { ...made, update: (change) => aws.ecs.updateService({ ...made.shop.runsOn.ecs, ...change }) };
  }

  describe('undoing ecs-scale', () => {
    async function stage() {
      const { shop, state, update } = await service();
      const action = aws.action(shop, { type: 'ecs-scale', by: 3, max: 9 });
      return { shop, action, update, state: async () => (await state()).desiredCount };
    }

    undoContract(aws, stage, {
      'It is now: 7 tasks wanted': ({ update }) => update({ desiredCount: 7 }),
      'It is now: 3 tasks wanted': ({ update }) => update({ desiredCount: 3 }),
    });

    it('goes back to the count that auto scaling had reached while the proposal waited', async () => {
      const { action, update, state } = await stage();
      const { undo } = await ran(action, { meanwhile: () => update({ desiredCount: 3 }) });
      expect([(await runUndo(undo)).result, await state()]).toEqual(['succeeded', 3]);
    });

    it('follows a picked action through the engine, back to the count that its start found', async () => {
      const { shop, update, state } = await stage();
      const actions = { grow: { type: 'ecs-scale', by: 3, max: 9 } };
      const { api, proposed, closed } = await runEngine({
        services: { shop: { ...shop, actions, readAlarms: false } },
      });
      async function approve({ id }, meanwhile) {
        const { digest } = (await proposed(id)).proposal;
        await meanwhile?.();
        await api.decide(id, { decision: 'approve', digest });
        return [(await closed(id)).action.end.result, await state()];
      }
      const picked = await api.investigate({ service: 'shop', action: 'grow' });
      expect(await approve(picked, () => update({ desiredCount: 3 }))).toEqual(['succeeded', 5]);
      expect(await approve(await api.undo(picked.id))).toEqual(['succeeded', 3]);
    });

    it('says why it is declined, and how to get back the proposal that it withdrew', async () => {
      const { shop, update } = await stage();
      const actions = { grow: { type: 'ecs-scale', by: 3, max: 9 }, other: { type: 'command', command: ['true'] } };
      const { api, proposed, closed } = await runEngine({
        services: { shop: { ...shop, actions, readAlarms: false } },
      });
      const pick = async (action) => proposed((await api.investigate({ service: 'shop', action })).id);
      const { id, proposal } = await pick('grow');
      await api.decide(id, { decision: 'approve', digest: proposal.digest });
      await closed(id);
      await pick('other');
      await update({ desiredCount: 7 });
      const { ending } = await closed((await api.undo(id)).id);
      expect(ending.reason).toMatch(/It is now: 7 tasks wanted.*withdrawn.*pizarra investigate shop --action other/);
    });

    it('takes away no task that auto scaling added', async () => {
      const { action, update } = await stage();
      const { undo } = await ran(action, { meanwhile: () => update({ desiredCount: 5 }) });
      expect((await undo.plan()).declined).toContain('changed nothing');
    });
  });

  describe('undoing ecs-rollback', () => {
    async function stage(status = 'SUCCESSFUL') {
      const made = await service({ images: ['shop:a', 'shop:b', 'shop:c'] });
      answerHistory(aws, made, [
        [minutesAgo(900), made.revisions[1]],
        [minutesAgo(5), made.revisions[2], status],
      ]);
      const image = async () => {
        const { taskDefinition } = await aws.ecs.describeTaskDefinition({
          taskDefinition: (await made.state()).taskDefinition,
        });
        return taskDefinition.containerDefinitions[0].image;
      };
      const action = aws.action(made.shop, { type: 'ecs-rollback', family: made.service, roles: [ROLE] });
      return { ...made, action, state: image };
    }

    undoContract(aws, stage, {
      'else has changed': ({ update, revisions }) => update({ taskDefinition: revisions[0] }),
      'from a later deployment': ({ update }) => update({ forceNewDeployment: true }),
    });

    it('knows the copy that the rollback registered, and registers one itself', async () => {
      const { action, revisions, state, service } = await stage();
      await aws.ecs.deregisterTaskDefinition({ taskDefinition: revisions[1] });
      const { undo } = await ran(action);
      await aws.ecs.deregisterTaskDefinition({ taskDefinition: revisions[2] });
      expect(await undo.plan()).toMatchObject({ before: `${service}:4`, after: `a copy of ${service}:3` });
      expect([(await runUndo(undo)).result, await state()]).toEqual(['succeeded', 'shop:c']);
    });

    it('has nothing to undo where the copy was registered, but not deployed', async () => {
      const { action, revisions } = await stage();
      await aws.ecs.deregisterTaskDefinition({ taskDefinition: revisions[1] });
      aws.answer('ecs:UpdateService', awsError(400, 'InvalidParameterException'));
      const { started, undo } = await ran(action);
      expect([started.result, (await undo.plan()).declined]).toEqual([
        'failed',
        expect.stringContaining('nothing to undo'),
      ]);
    });

    it('deploys anew what the rollback stopped', async () => {
      amendService(aws, () => ({ deploymentConfiguration: { strategy: 'CANARY' } }));
      const { action, update, revisions, state } = await stage('IN_PROGRESS');
      const { undo } = await ran(action);
      expect(aws.inputsOf('ecs:StopServiceDeployment')).toHaveLength(1);
      await update({ taskDefinition: revisions[1] });
      expect([(await runUndo(undo)).result, await state()]).toEqual(['succeeded', 'shop:c']);
    });

    it('is ruled out before the approval where the revision has a role that the action may not pass', async () => {
      const { action } = await stage();
      aws.answer('ecs:DescribeTaskDefinition', async ({ taskDefinition: name }, forward) => {
        const { taskDefinition } = await forward();
        return { taskDefinition: { ...taskDefinition, ...(name.endsWith(':3') && { taskRoleArn: `${ROLE}-new` }) } };
      });
      const { done, undo } = await ran(action);
      const saying = expect.stringContaining("not among the action's roles");
      expect([done.undo, await undo.plan()]).toEqual([{ possible: false, summary: saying }, { declined: saying }]);
    });
  });
}
