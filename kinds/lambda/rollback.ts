import * as z from 'zod';
import type { Action, Progress, RunContext } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly, ROLLBACK_EFFECTS } from '../../functions/actions/aws-action.ts';
import { demandNotSkipped, describeSkipped, noneLeft } from '../../functions/actions/skipped.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import { clip } from '../../shared/text.ts';
import { areAlike, previousVersion } from './previous.ts';
import type { LambdaTarget } from './target.ts';
import { onFunction } from './target.ts';

const READ = ['lambda:GetAlias', 'lambda:ListVersionsByFunction'];

/** Earlier releases gave a canary's older version as `from`, and named the canary only in `before`. */
function versionLeft({ parameters: { from, to }, before = '' }: Plan): string {
  return (from === to && /on version (\d+)$/.exec(before)?.[1]) || String(from);
}

async function follow(target: LambdaTarget, to: string, context: RunContext & { handle?: string }): Promise<Progress> {
  const { version, shared } = await (await import('./client.ts')).describeAlias(target, context.signal);
  const detail = `${target.label} points at version ${version}${shared ? ` and version ${shared.version}` : ''}.`;
  if (version === to && !shared) return { result: 'succeeded', detail };
  // With provisioned concurrency, Lambda leaves the calls on the old version until the other one is warm.
  const moving = version === to && (context.handle !== undefined || shared?.percent === 100);
  return moving || isEarly(context) ? { result: 'running', handle: context.handle } : { result: 'failed', detail };
}

export function lambdaRollbackAction(target: LambdaTarget): Action {
  return awsAction({
    needs: {
      plan: { rights: [onFunction(target, ...READ), { actions: ['cloudtrail:LookupEvents'], resources: ['*'] }] },
      run: { rights: [onFunction(target, ...READ, 'lambda:UpdateAlias')] },
    },
    timeoutMs: 20 * 60_000,
    parameters: z.object({ from: z.string(), to: z.string(), revision: z.string() }),
    // Every step of a canary gives the alias a new revision, so that guards only the call itself.
    essence: (plan) => [versionLeft(plan), plan.parameters.to],
    versionLeft,

    async decide(signal, { knownBad, approved }) {
      demand(target.qualifier, `${target.name} has no alias in the configuration, so there is nothing to move.`);
      const lambda = await import('./client.ts');
      const [{ arn, version, revision, shared }, versions, history] = await Promise.all([
        lambda.describeAlias(target, signal),
        lambda.listVersions(target, signal),
        approved ? undefined : import('./alias-history.ts').then(({ aliasHistory }) => aliasHistory(target, signal)),
      ]);
      demand(version !== '$LATEST', `${target.label} points at $LATEST, so it has no earlier version.`);
      const serving = [version, shared?.version ?? version].map(Number);
      const from = String(Math.max(...serving));
      // In a canary deployment the older of the two is what ran before.
      const below = shared ? Math.min(...serving) : Number(from) - 1;
      // What the proposal skipped stays skipped, though the canary or the history that showed why may be gone.
      const highest = Math.min(below, Number(approved?.to ?? below));
      // CloudTrail runs minutes behind, so it may have yet to show the move to what the canary began from.
      const moves = [
        ...(shared ? [{ at: new Date(), version: below, served: serving }] : []),
        ...(history?.moves ?? []),
      ];
      const { previous, skipped } = previousVersion(versions, highest, knownBad, moves);
      if (approved) demandNotSkipped(`version ${approved.to}`, skipped);
      demand(previous || skipped.size === 0, noneLeft(target.label, skipped));
      demand(
        previous?.Version,
        `${target.name} has no version before ${from}. CDK deletes old ones unless currentVersionOptions retains them.`,
      );
      const to = previous.Version;
      const described = previous.Description ? `: ${clip(previous.Description, 200)}` : '';
      const served = moves.some((move) => move.version === Number(to));
      const alike = versions.some((other) => other.Version === from && areAlike(other, previous));
      return {
        summary: `Roll the Lambda alias ${target.label} back to version ${to}`,
        target: arn,
        parameters: { from, to, revision },
        before: `version ${version}${shared ? `, with ${shared.percent}% of calls on version ${shared.version}` : ''}`,
        after: `version ${to}, with every call`,
        details: [
          `Version ${to} is from ${previous.LastModified}${described}`,
          ...describeSkipped(skipped),
          !served && `No record was found that the alias has served version ${to}.`,
          history?.unread &&
            `CloudTrail could not be read in full, so a rollback by CodeDeploy or by hand may have gone unseen: ${clip(history.unread, 200)}`,
          alike && `It has the same code and settings as version ${from}, so it may not help.`,
        ].filter((line) => typeof line === 'string'),
        undo: cannotUndo('Pizarra does not reverse it.'),
        sideEffects: [
          ...ROLLBACK_EFFECTS,
          `The environment variables, layers and settings go back to those of version ${to}.`,
          ...(shared ? ['If CodeDeploy is shifting this traffic, stop its deployment too.'] : []),
        ],
      };
    },

    async act({ to, revision }, context) {
      await (await import('./client.ts')).pointAlias(target, to, revision, context.signal);
      const accepted = { result: 'running', handle: 'accepted' } as const;
      // The alias has moved, so a read that fails now must not pass for a refusal.
      return follow(target, to, { ...context, handle: accepted.handle }).catch(() => accepted);
    },

    follow: ({ to }, context) => follow(target, to, context),
  });
}
