import * as z from 'zod';
import { type Action, required } from '../../functions/actions/action.ts';
import { awsAction, demand, ROLLBACK_EFFECTS } from '../../functions/actions/aws-action.ts';
import { demandNotSkipped, describeSkipped, noneLeft } from '../../functions/actions/skipped.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import { clip } from '../../shared/text.ts';
import { describeRouting, followAlias, moveAlias, type Routing } from './move-alias.ts';
import { areAlike, previousVersion } from './previous.ts';
import type { LambdaTarget } from './target.ts';
import { onFunction } from './target.ts';
import { undoRollback } from './undo-rollback.ts';

const READ = ['lambda:GetAlias', 'lambda:ListVersionsByFunction'];

/** Earlier releases gave a canary's older version as `from`, and named the canary only in `before`. */
function versionLeft({ parameters: { from, to }, before = '' }: Plan): string {
  return (from === to && /on version (\d+)$/.exec(before)?.[1]) || String(from);
}

export function lambdaRollbackAction(target: LambdaTarget): Action {
  const needs = {
    plan: { rights: [onFunction(target, ...READ), { actions: ['cloudtrail:LookupEvents'], resources: ['*'] }] },
    run: { rights: [onFunction(target, ...READ, 'lambda:UpdateAlias')] },
  };
  return awsAction({
    needs,
    timeoutMs: 20 * 60_000,
    parameters: z.object({ from: z.string(), to: z.string(), revision: z.string() }),
    // Every step of a canary gives the alias a new revision, so that guards only the call itself.
    essence: (plan) => [versionLeft(plan), plan.parameters.to],
    versionLeft,
    reverse: (done) => undoRollback(target, needs, done),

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
      const was: Routing = { version, ...(shared && { shared: { version: shared.version, weight: shared.weight } }) };
      return {
        summary: `Roll the Lambda alias ${target.label} back to version ${to}`,
        target: arn,
        parameters: { from, to, revision },
        found: was,
        before: describeRouting(was),
        after: `version ${to}, with every call`,
        details: [
          `Version ${to} is from ${previous.LastModified}${described}`,
          ...describeSkipped(skipped),
          !served && `No record was found that the alias has served version ${to}.`,
          history?.unread &&
            `CloudTrail could not be read in full, so a rollback by CodeDeploy or by hand may have gone unseen: ${clip(history.unread, 200)}`,
          alike && `It has the same code and settings as version ${from}, so it may not help.`,
        ].filter((line) => typeof line === 'string'),
        undo: canUndo(
          `Point the alias again at ${shared ? 'both versions, with the shares that they have at the start' : `version ${from}`}, if the rollback does not help.`,
        ),
        sideEffects: [
          ...ROLLBACK_EFFECTS,
          `The environment variables, layers and settings go back to those of version ${to}.`,
          ...(shared ? ['If CodeDeploy is shifting this traffic, stop its deployment too.'] : []),
        ],
      };
    },

    async act({ to, revision }, context, was?: Routing) {
      const moved = await moveAlias(target, { version: to }, revision, context);
      return { ...moved.progress, changed: { was: required(was, 'its alias'), revision: moved.revision ?? null } };
    },

    follow: ({ to }, context) => followAlias(target, { version: to }, context),
  });
}
