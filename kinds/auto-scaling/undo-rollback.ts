import type { InstanceRefresh } from '@aws-sdk/client-auto-scaling';
import * as z from 'zod';
import { type Action, type Done, required } from '../../functions/actions/action.ts';
import { demand, isEarly } from '../../functions/actions/aws-action.ts';
import { awsUndo, BROUGHT_BACK, changedSince, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import { cannotUndo, canUndo, type Undo } from '../../functions/actions/undo.ts';
import { arnIn, type Named } from '../../shared/aws/names.ts';
import type { Right } from '../../shared/aws/needs.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { quote } from '../../shared/rules/wording.ts';
import { inWords, isUnderWay } from './health.ts';
import { onGroup } from './target.ts';
import { isPinned, type Template, templateOf, versionOf } from './versions.ts';

type Config = ActionConfigOf<'asg-rollback-refresh'>;

/** A longer wait would run into the limits of the workflow. */
const LONGEST_PAUSE_SECONDS = 12 * 3600;

/** What a launch can tag, and so what a template may hold tags for. */
const TAGGED_AT_LAUNCH = ['instance', 'volume', 'network-interface', 'spot-instances-request'];

const parameters = z.object({ refresh: z.string(), from: z.string(), to: z.string() });

/**
 * Auto Scaling takes a refresh to a launch template only from a caller who could launch from it. Those rights are wide,
 * so they are granted only for a template and roles that the action names.
 */
export function toRefreshAgain(group: Named, { launchTemplate, roles }: Config): Right[] {
  const rights = [onGroup(group, 'autoscaling:StartInstanceRefresh')];
  if (launchTemplate) {
    const template = `arn:*:ec2:*:*:launch-template/${launchTemplate}`;
    rights.push(
      { actions: ['ec2:RunInstances'], resources: ['*'], conditions: { ArnLike: { 'ec2:LaunchTemplate': template } } },
      {
        actions: ['ec2:CreateTags'],
        resources: TAGGED_AT_LAUNCH.map((type) => arnIn(group, 'ec2', `${type}/*`)),
        conditions: { StringEquals: { 'ec2:CreateAction': 'RunInstances' } },
      },
    );
  }
  if (roles?.length) {
    const conditions = { StringEquals: { 'iam:PassedToService': 'ec2.amazonaws.com' } };
    rights.push({ actions: ['iam:PassRole'], resources: roles, conditions });
  }
  return rights;
}

const whyNotAgain = (label: string) => `The refresh is to ${label}, which may be another version by then.`;

/** For the rollback's plan. `coming` is what the refresh was bringing. */
export function undoOfRollback(coming: Template | undefined, label: string, { launchTemplate }: Config): Undo {
  if (!coming || !isPinned(coming)) return cannotUndo(whyNotAgain(label));
  const rights = launchTemplate ? '' : " Where Pizarra is deployed, that needs the action's launchTemplate and roles.";
  return canUndo(`Start the refresh to ${label} anew, if the rollback does not help.${rights}`);
}

/** How long its checkpoints and its baking hold a refresh up. The default is Auto Scaling's. */
function pauseSecondsOf({ Preferences = {} }: InstanceRefresh): number {
  const { CheckpointPercentages = [], CheckpointDelay = 3600, BakeTime = 0 } = Preferences;
  return CheckpointPercentages.filter((percent) => percent < 100).length * CheckpointDelay + BakeTime;
}

export function undoRollback(target: Named, needs: Action['needs'], done: Done): Action {
  const { name } = target;
  return awsUndo<z.infer<typeof parameters>, InstanceRefresh>(done, {
    needs,
    timeoutMs: 60 * 60_000,
    extraMs: ({ parameters }) => Math.min(Number(parameters.pauseSeconds ?? 0), LONGEST_PAUSE_SECONDS) * 1000,
    parameters,

    async decide(signal) {
      const { refresh, from: to, to: from } = parameters.parse(done.parameters);
      const client = await import('./client.ts');
      const [group, [last]] = await Promise.all([
        client.describeGroup(target, signal),
        client.refreshesOf(target, signal),
      ]);
      demand(last, `Auto Scaling no longer lists the refresh ${refresh}, so its settings are not known.`);
      const { InstanceRefreshId, Status, DesiredConfiguration } = last;
      demand(
        InstanceRefreshId === refresh,
        changedSince(name, `It has had another instance refresh, ${InstanceRefreshId} (${inWords(Status)}).`),
      );
      demand(
        Status === 'RollbackSuccessful' || Status === 'RollbackFailed',
        `There is nothing to undo: the refresh of ${name} has not been rolled back (${inWords(Status)}).`,
      );
      demandAsLeft(name, { before: to, left: from, now: versionOf(group, group) ?? 'its launch configuration' });
      const coming = templateOf(DesiredConfiguration);
      demand(coming && isPinned(coming), whyNotAgain(to));
      return {
        summary: `Refresh the instances of the Auto Scaling group ${name} again, from ${from} to ${to}`,
        target: group.AutoScalingGroupARN ?? target.id,
        parameters: { refresh, from, to, pauseSeconds: pauseSecondsOf(last) },
        found: last,
        before: Status === 'RollbackFailed' ? `${from}, after a rollback that failed part of the way` : from,
        after: to,
        details: [`The new refresh has the desired configuration and the preferences of ${refresh}.`],
        sideEffects: [
          BROUGHT_BACK,
          'It does not stop where the first refresh was rolled back: every instance may be replaced, with whatever is only on its disks.',
          `When it ends, ${to} is the group's own version.`,
        ],
      };
    },

    async act(_parameters, { signal }, first) {
      const handle = await (await import('./client.ts')).repeatRefresh(target, required(first, 'its refresh'), signal);
      return { result: 'running', handle };
    },

    async follow({ refresh, to }, context) {
      const { handle, signal } = context;
      const refreshes = await (await import('./client.ts')).refreshesOf(target, signal);
      const ours = handle ? refreshes.find(({ InstanceRefreshId }) => InstanceRefreshId === handle) : refreshes[0];
      if (!ours || ours.InstanceRefreshId === refresh) {
        return isEarly(context)
          ? { result: 'running', handle }
          : { result: 'failed', detail: `${name} lists no new refresh.` };
      }
      const { Status, StatusReason } = ours;
      if (isUnderWay(Status)) return { result: 'running', handle };
      if (!handle)
        return { result: 'unknown', detail: `A refresh that may be another's has ended (${inWords(Status)}).` };
      if (Status === 'Successful') return { result: 'succeeded', detail: `${name} is on ${to} again.` };
      const reason = StatusReason ? `: ${quote(StatusReason, 300)}` : '';
      return { result: 'failed', detail: `The refresh to ${to} did not finish (${inWords(Status)})${reason}.` };
    },
  });
}
