import type { Observation } from '../../shared/evidence/evidence.ts';
import { clip, span } from '../../shared/text.ts';
import { reasonOf } from '../aws/errors.ts';
import type { Probe, ProbeContext } from './probe.ts';

const DEADLINE_MS = 20_000;
// A probe that hears its signal needs a moment to return what it has.
const GRACE_MS = 3000;

export type ProbeResult = Observation & { readonly probe: string; readonly subject: string };

/** Runs the probes at once. One that throws or overruns becomes a gap, and spoils no other. */
export async function runProbes(
  probes: readonly Probe[],
  context: Omit<ProbeContext, 'signal'>,
): Promise<ProbeResult[]> {
  return (await Promise.all(probes.map((probe) => runProbe(probe, context)))).flat();
}

async function runProbe(probe: Probe, context: Omit<ProbeContext, 'signal'>): Promise<ProbeResult[]> {
  const { key, subject } = probe;
  let timer: NodeJS.Timeout | undefined;
  const overrun = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`no result in ${span(DEADLINE_MS)}`)), DEADLINE_MS + GRACE_MS);
  });
  try {
    const seen = await Promise.race([probe.look({ ...context, signal: AbortSignal.timeout(DEADLINE_MS) }), overrun]);
    if (!Array.isArray(seen)) return [{ ...seen, probe: key, subject }];
    return seen.map(({ part, ...observation }) => ({ ...observation, probe: `${key}:${part}`, subject }));
  } catch (error) {
    return [{ probe: key, subject, status: 'failed', summary: `Could not look: ${whyBlind(probe, error)}` }];
  } finally {
    clearTimeout(timer);
  }
}

/** Some of AWS's refusals do not name the right that is missing. */
function whyBlind({ needs }: Probe, error: unknown): string {
  const reason = clip(reasonOf(error), 500);
  const actions = [...new Set(needs.rights?.flatMap((right) => right.actions))];
  const isUnnamed = wasDenied(error) && actions.length > 0 && !reason.includes('to perform');
  return isUnnamed ? `${reason} (Pizarra needs ${actions.join(', ')})` : reason;
}

function wasDenied(error: unknown): boolean {
  return error instanceof Error && (/^(?:AccessDenied|Unauthorized)/.test(error.name) || wasDenied(error.cause));
}
