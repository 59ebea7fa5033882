import * as z from 'zod';
import type { Progress, RunContext } from '../../functions/actions/action.ts';
import { isEarly } from '../../functions/actions/aws-action.ts';
import type { LambdaTarget } from './target.ts';

/** Where an alias sends its calls. `shared` is another version that takes a share, as in a canary deployment. */
export const routingSchema = z.object({
  version: z.string(),
  shared: z.object({ version: z.string(), weight: z.number() }).optional(),
});

export type Routing = z.infer<typeof routingSchema>;

export function describeRouting({ version, shared }: Routing): string {
  const percent = shared && Number((shared.weight * 100).toPrecision(12));
  return `version ${version}${shared ? `, with ${percent}% of calls on version ${shared.version}` : ''}`;
}

export async function followAlias(
  target: LambdaTarget,
  to: Routing,
  context: RunContext & { handle?: string },
): Promise<Progress> {
  const alias = await (await import('./client.ts')).describeAlias(target, context.signal);
  const { version, shared } = alias;
  const detail = `${target.label} points at version ${version}${shared ? ` and version ${shared.version}` : ''}.`;
  if (describeRouting(alias) === describeRouting(to)) return { result: 'succeeded', detail };
  // With provisioned concurrency, Lambda leaves the calls on the old version until the other one is warm.
  const moving = version === to.version && (context.handle !== undefined || shared?.percent === 100);
  return moving || isEarly(context) ? { result: 'running', handle: context.handle } : { result: 'failed', detail };
}

/** Moves the alias unless it has changed since `revision`. Gives its new revision too, if it has come to rest. */
export async function moveAlias(target: LambdaTarget, to: Routing, revision: string, context: RunContext) {
  const moved = await (await import('./client.ts')).pointAlias(target, to, revision, context.signal);
  const accepted = { result: 'running', handle: 'accepted' } as const;
  // The alias has moved, so a read that fails now must not pass for a refusal.
  const progress = await followAlias(target, to, { ...context, handle: accepted.handle }).catch(() => accepted);
  return { progress, revision: progress.result === 'succeeded' ? moved : undefined };
}
