import type { FunctionConfiguration } from '@aws-sdk/client-lambda';
import { consoleLink } from '../../functions/aws/links.ts';
import { type Change, listChanges } from '../../functions/probes/change-list.ts';
import { Omissions } from '../../functions/probes/omissions.ts';
import type { ProbesOf } from '../../functions/probes/probe.ts';
import { clip } from '../../shared/text.ts';
import type { LambdaTarget } from './target.ts';
import { functionPage, lambdaTargetOf, onFunction } from './target.ts';

function changeOf(
  { Version: version, LastModified = '', Description }: FunctionConfiguration,
  live: boolean,
): Change[] {
  const at = new Date(LastModified);
  if (Number.isNaN(at.getTime())) return [];
  const what = version === '$LATEST' ? 'Lambda function updated' : `Lambda version ${version}`;
  const description = `${what}${live ? '' : ', which the alias does not serve'}${Description ? `: ${Description}` : ''}`;
  const type = live ? 'deployment' : 'configuration';
  return [{ at: at.toISOString(), type, version, description: clip(description, 300) }];
}

async function readChanges(target: LambdaTarget, signal: AbortSignal): Promise<Change[]> {
  const lambda = await import('./client.ts');
  if (!target.qualifier) return changeOf(await lambda.describeFunction(target, signal), true);
  const [alias, versions] = await Promise.all([
    lambda.describeAlias(target, signal),
    lambda.listVersions(target, signal),
  ]);
  if (alias.version === '$LATEST') return changeOf(await lambda.describeFunction(target, signal), true);
  // A version beyond the alias has been published but not released, so it cannot have broken anything.
  const released = Math.max(Number(alias.version), Number(alias.shared?.version ?? 0));
  return versions.flatMap((version) => changeOf(version, Number(version.Version) <= released));
}

/** A version is dated by its code's last update. When an alias moved is known only to CloudTrail. */
export const changes: ProbesOf = ({ service }) => {
  const target = lambdaTargetOf(service);
  if (!target) return [];
  const forAlias = target.qualifier ? ['lambda:GetAlias', 'lambda:ListVersionsByFunction'] : [];
  return [
    {
      key: 'changes:lambda',
      subject: service.name,
      needs: { rights: [onFunction(target, 'lambda:GetFunctionConfiguration', ...forAlias)] },
      async look(context) {
        if (context.purpose === 'verify') return [];
        return {
          ...listChanges(await readChanges(target, context.signal), context, new Omissions()),
          query: `lambda list-versions-by-function --function-name ${target.name}`,
          link: await consoleLink(target.region, functionPage(target, 'versions')),
        };
      },
    },
  ];
};
