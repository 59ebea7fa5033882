import * as z from 'zod';
import type { Action, Done } from '../../functions/actions/action.ts';
import { demand } from '../../functions/actions/aws-action.ts';
import { awsUndo, BROUGHT_BACK, changedSince, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import { describeRouting, followAlias, moveAlias, routingSchema } from './move-alias.ts';
import type { LambdaTarget } from './target.ts';

const changedSchema = z.object({ was: routingSchema, revision: z.string().nullish() });

/** What the alias was before the rollback, and the revision in which that left it. */
function whatChanged({ changed, parameters, before }: Done): z.infer<typeof changedSchema> {
  if (changed) return changedSchema.parse(changed);
  const was = { version: String(parameters.from) };
  demand(
    before === describeRouting(was),
    'The rollback ended a canary, and its weights at that moment were not recorded. Deploy it again instead.',
  );
  return { was };
}

export function undoRollback(target: LambdaTarget, needs: Action['needs'], done: Done): Action {
  const { label } = target;
  return awsUndo(done, {
    needs,
    timeoutMs: 20 * 60_000,
    parameters: z.object({ to: routingSchema, revision: z.string() }),

    async decide(signal) {
      demand(target.qualifier, `${target.name} has no alias in the configuration, so there is nothing to move.`);
      const { was, revision } = whatChanged(done);
      const lambda = await import('./client.ts');
      const [alias, versions] = await Promise.all([
        lambda.describeAlias(target, signal),
        lambda.listVersions(target, signal),
      ]);
      const [before, left] = [describeRouting(was), describeRouting({ version: String(done.parameters.to) })];
      demandAsLeft(label, { before, left, now: describeRouting(alias) });
      demand(
        alias.revision === (revision ?? alias.revision),
        changedSince(label, `It points at ${left}, but the alias has been updated again.`),
      );
      for (const version of [was.version, was.shared?.version ?? was.version]) {
        demand(
          versions.some(({ Version }) => Version === version),
          `Version ${version} of ${target.name} has been deleted.`,
        );
      }
      return {
        summary: `Point the Lambda alias ${label} again at ${before}`,
        target: alias.arn,
        parameters: { to: was, revision: alias.revision },
        before: left,
        after: before,
        details: [],
        sideEffects: [
          BROUGHT_BACK,
          ...(was.shared
            ? ['The shares stay as they are: a CodeDeploy deployment that has ended does not go on.']
            : []),
        ],
      };
    },

    act: async ({ to, revision }, context) => (await moveAlias(target, to, revision, context)).progress,
    follow: ({ to }, context) => followAlias(target, to, context),
  });
}
