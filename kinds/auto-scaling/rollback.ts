import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly, ROLLBACK_EFFECTS } from '../../functions/actions/aws-action.ts';
import type { Named } from '../../shared/aws/names.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { quote } from '../../shared/rules/wording.ts';
import { inWords, isRollingOut } from './health.ts';
import { onGroup, READ_TEMPLATE, readGroup } from './target.ts';
import { toRefreshAgain, undoOfRollback, undoRollback } from './undo-rollback.ts';
import { isAfter, isPinned, labelOf, templateOf, versionOf } from './versions.ts';
import { wayBack } from './way-back.ts';

const READ = [readGroup('DescribeInstanceRefreshes'), READ_TEMPLATE];

export function rollbackRefreshAction(target: Named, config: ActionConfigOf<'asg-rollback-refresh'>): Action {
  const { name, region } = target;
  const needs = {
    plan: { rights: READ },
    run: {
      rights: [...READ, onGroup(target, 'autoscaling:RollbackInstanceRefresh'), ...toRefreshAgain(target, config)],
    },
  };
  return awsAction({
    needs,
    timeoutMs: 60 * 60_000,
    parameters: z.object({ refresh: z.string(), from: z.string(), to: z.string() }),
    versionLeft: ({ parameters }) => String(parameters.from),
    reverse: (done) => undoRollback(target, needs, done),

    async decide(signal, { knownBad }) {
      const [client, ec2] = await Promise.all([import('./client.ts'), import('../ec2/client.ts')]);
      const [group, refreshes] = await Promise.all([
        client.describeGroup(target, signal),
        client.refreshesOf(target, signal),
      ]);
      const [{ InstanceRefreshId: refresh = '', Status, DesiredConfiguration, PercentageComplete = 0 } = {}] =
        refreshes;
      const orByHand = (condition: unknown, why: string) =>
        demand(condition, `${why}. ${wayBack(group, refreshes, knownBad)}`);
      demand(Status !== 'RollbackInProgress', `The instance refresh of ${name} is being rolled back already.`);
      // After a newer version on the group itself, that rollback is history.
      const isUndone = Status === 'RollbackSuccessful' && !isAfter(templateOf(group), templateOf(DesiredConfiguration));
      demand(!isUndone, `The last instance refresh of ${name} has been rolled back already.`);
      const last = Status ? ` (the last: ${inWords(Status)})` : '';
      orByHand(
        isRollingOut(Status),
        `No instance refresh of ${name} is running${last}, and only a running one can be rolled back`,
      );

      // Until a refresh has finished, the group itself keeps what it had before.
      const [coming, had] = [templateOf(DesiredConfiguration), templateOf(group)];
      orByHand(coming, 'The refresh was started with no desired configuration, so Auto Scaling cannot roll it back');
      const [from = '', to = 'its launch configuration'] = [coming && labelOf(coming, group), versionOf(group, group)];
      if (coming && had) {
        orByHand(isPinned(had), `${name} uses the version ${had.version}, so Auto Scaling cannot roll it back`);
        orByHand(from !== to, `${name} already has ${to} as its own version, so a rollback would launch that again`);
        demand(
          !isAfter(had, coming),
          `The refresh is itself a way back, from ${to} to ${from}. Rolling it back would bring ${to} again.`,
        );
        // Where this cannot be read, Auto Scaling itself will refuse such a rollback.
        const version = await ec2.readTemplateVersion(had, region, signal).catch(() => undefined);
        orByHand(
          !version?.image?.startsWith('resolve:ssm:'),
          `${to} takes its image from an SSM parameter, so Auto Scaling cannot roll back to it`,
        );
      }
      orByHand(!knownBad.has(to), `A rollback would bring back ${to}, which is known to be bad: ${knownBad.get(to)}`);
      return {
        summary: `Roll back the instance refresh of the Auto Scaling group ${name}, from ${from} to ${to}`,
        target: group.AutoScalingGroupARN ?? target.id,
        parameters: { refresh, from, to },
        before: `refreshing to ${from}`,
        after: to,
        details: [`The refresh ${refresh} is ${PercentageComplete}% done`],
        undo: undoOfRollback(coming, from, config),
        sideEffects: ['Each instance that the refresh has replaced is replaced again.', ...ROLLBACK_EFFECTS],
      };
    },

    async act(_parameters, { signal }) {
      await (await import('./client.ts')).rollBackRefresh(target, signal);
      return { result: 'running', handle: 'accepted' };
    },

    async follow({ refresh, to }, context) {
      const { handle, signal } = context;
      const refreshes = await (await import('./client.ts')).refreshesOf(target, signal);
      const { Status, StatusReason } = refreshes.find(({ InstanceRefreshId }) => InstanceRefreshId === refresh) ?? {};
      if (Status === 'RollbackSuccessful') return { result: 'succeeded', detail: `${name} is back on ${to}.` };
      if (Status === 'RollbackInProgress' || (Status !== 'RollbackFailed' && isEarly(context))) {
        return { result: 'running', handle };
      }
      const reason = StatusReason ? `: ${quote(StatusReason, 300)}` : '';
      return { result: 'failed', detail: `The refresh was not rolled back (${inWords(Status)})${reason}.` };
    },
  });
}
