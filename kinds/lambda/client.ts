import {
  type FunctionConfiguration,
  GetAccountSettingsCommand,
  GetAliasCommand,
  GetFunctionConcurrencyCommand,
  GetFunctionConfigurationCommand,
  GetPolicyCommand,
  InvokeCommand,
  LambdaClient,
  ListVersionsByFunctionCommand,
  PutFunctionConcurrencyCommand,
  UpdateAliasCommand,
} from '@aws-sdk/client-lambda';
import { actingOptions, perRegion, readingOptions } from '../../functions/aws/clients.ts';
import { isNamed } from '../../shared/errors.ts';
import type { Routing } from './move-alias.ts';
import type { LambdaTarget } from './target.ts';

export const readerIn = perRegion((region) => new LambdaClient(readingOptions(region)));
export const actorIn = perRegion((region) => new LambdaClient(actingOptions(region)));

/** The configuration of the version that the target resolves to. */
export function describeFunction({ id, qualifier, region }: LambdaTarget, abortSignal: AbortSignal) {
  const command = new GetFunctionConfigurationCommand({ FunctionName: id, Qualifier: qualifier });
  return readerIn(region).send(command, { abortSignal });
}

export async function reservedConcurrency({ id, region }: LambdaTarget, abortSignal: AbortSignal) {
  const command = new GetFunctionConcurrencyCommand({ FunctionName: id });
  return (await readerIn(region).send(command, { abortSignal })).ReservedConcurrentExecutions;
}

export async function reserveConcurrency({ id, region }: LambdaTarget, reserved: number, abortSignal: AbortSignal) {
  const command = new PutFunctionConcurrencyCommand({ FunctionName: id, ReservedConcurrentExecutions: reserved });
  await actorIn(region).send(command, { abortSignal });
}

/** The account's limit on concurrency in the function's Region, and how much of it no function has reserved. */
export async function accountConcurrency({ region }: LambdaTarget, abortSignal: AbortSignal) {
  const { AccountLimit } = await readerIn(region).send(new GetAccountSettingsCommand(), { abortSignal });
  const { ConcurrentExecutions: limit, UnreservedConcurrentExecutions: unreserved } = AccountLimit ?? {};
  if (limit === undefined || unreserved === undefined) throw new Error('Lambda gave no limits');
  return { limit, unreserved };
}

/** Who may invoke it, as the JSON of a policy. A function on which nobody was given a right has none. */
export async function policyOf({ id, qualifier, region }: LambdaTarget, abortSignal: AbortSignal) {
  try {
    const command = new GetPolicyCommand({ FunctionName: id, Qualifier: qualifier });
    return (await readerIn(region).send(command, { abortSignal })).Policy;
  } catch (error) {
    if (isNamed(error, 'ResourceNotFoundException')) return undefined;
    throw error;
  }
}

export async function describeAlias({ id, qualifier, region }: LambdaTarget, abortSignal: AbortSignal) {
  const alias = await readerIn(region).send(new GetAliasCommand({ FunctionName: id, Name: qualifier }), {
    abortSignal,
  });
  const weights = Object.entries(alias.RoutingConfig?.AdditionalVersionWeights ?? {});
  const [second] = weights.filter(([, weight]) => weight > 0);
  return {
    arn: alias.AliasArn ?? '',
    version: alias.FunctionVersion ?? '',
    revision: alias.RevisionId ?? '',
    /** Another version that takes a share of the calls, as in a canary deployment. */
    shared: second && { version: second[0], weight: second[1], percent: Math.round(second[1] * 100) },
  };
}

/** The published versions, highest first. */
export async function listVersions({ id, region }: LambdaTarget, abortSignal: AbortSignal) {
  const versions: FunctionConfiguration[] = [];
  let Marker: string | undefined;
  do {
    const command = new ListVersionsByFunctionCommand({ FunctionName: id, Marker });
    const page = await readerIn(region).send(command, { abortSignal });
    versions.push(...(page.Versions ?? []));
    Marker = page.NextMarker;
  } while (Marker);
  return versions.filter(({ Version }) => Version !== '$LATEST').sort((a, b) => Number(b.Version) - Number(a.Version));
}

/** Routes the alias's calls, unless it has changed since `revision`. Gives its new revision. */
export async function pointAlias(
  target: LambdaTarget,
  { version, shared }: Routing,
  revision: string,
  abortSignal: AbortSignal,
) {
  const command = new UpdateAliasCommand({
    FunctionName: target.id,
    Name: target.qualifier,
    FunctionVersion: version,
    RevisionId: revision,
    // Leaving this out may keep a canary's share.
    RoutingConfig: { AdditionalVersionWeights: shared ? { [shared.version]: shared.weight } : {} },
  });
  return (await actorIn(target.region).send(command, { abortSignal })).RevisionId;
}

/** Waits for the result: Lambda would retry an asynchronous call that failed. */
export async function invoke({ id, qualifier, region }: LambdaTarget, payload: unknown, abortSignal: AbortSignal) {
  const command = new InvokeCommand({ FunctionName: id, Qualifier: qualifier, Payload: JSON.stringify(payload) });
  const { FunctionError, Payload } = await actorIn(region).send(command, { abortSignal });
  return { failed: FunctionError !== undefined, reply: new TextDecoder().decode(Payload) };
}
