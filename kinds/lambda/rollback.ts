import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly, ROLLBACK_EFFECTS } from '../../functions/actions/aws-action.ts';
import { clip } from '../../shared/text.ts';
import type { LambdaTarget } from './target.ts';
import { onFunction } from './target.ts';

const READ = ['lambda:GetAlias', 'lambda:ListVersionsByFunction'];

export function lambdaRollbackAction(target: LambdaTarget): Action {
  return awsAction({
    needs: {
      plan: { rights: [onFunction(target, ...READ)] },
      run: { rights: [onFunction(target, ...READ, 'lambda:UpdateAlias')] },
    },
    timeoutMs: 5 * 60_000,
    parameters: z.object({ from: z.string(), to: z.string(), revision: z.string() }),

    async decide(signal) {
      demand(target.qualifier, `${target.name} has no alias in the configuration, so there is nothing to move.`);
      const lambda = await import('./client.ts');
      const [{ arn, version, revision, shared }, versions] = await Promise.all([
        lambda.describeAlias(target, signal),
        lambda.listVersions(target, signal),
      ]);
      demand(version !== '$LATEST', `${target.label} points at $LATEST, so it has no earlier version.`);
      // In a canary deployment the older of the two is what ran before.
      const previous = shared
        ? versions.find(({ Version }) => Number(Version) === Math.min(Number(version), Number(shared.version)))
        : versions.find(({ Version }) => Number(Version) < Number(version));
      demand(
        previous?.Version,
        `${target.name} has no version before ${version}. CDK deletes old ones unless currentVersionOptions retains them.`,
      );
      const to = previous.Version;
      const described = previous.Description ? `: ${clip(previous.Description, 200)}` : '';
      return {
        summary: `Roll the Lambda alias ${target.label} back to version ${to}`,
        target: arn,
        parameters: { from: version, to, revision },
        before: `version ${version}${shared ? `, with ${shared.percent}% of calls on version ${shared.version}` : ''}`,
        after: `version ${to}, with every call`,
        details: [
          `Version ${to} is from ${previous.LastModified}${described}`,
          ...(shared
            ? []
            : ['It is the next lower published version. Lambda keeps no record of what an alias served.']),
        ],
        sideEffects: [
          ...ROLLBACK_EFFECTS,
          `The environment variables, layers and settings go back to those of version ${to}.`,
          ...(shared ? ['If CodeDeploy is shifting this traffic, stop its deployment too.'] : []),
        ],
      };
    },

    async act({ to, revision }, { signal }) {
      await (await import('./client.ts')).pointAlias(target, to, revision, signal);
      return { result: 'succeeded', detail: `${target.label} now points at version ${to}.` };
    },

    async follow({ to }, context) {
      const { version, shared } = await (await import('./client.ts')).describeAlias(target, context.signal);
      const detail = `${target.label} points at version ${version}${shared ? ` and version ${shared.version}` : ''}.`;
      if (version === to && !shared) return { result: 'succeeded', detail };
      return isEarly(context) ? { result: 'running' } : { result: 'failed', detail };
    },
  });
}
