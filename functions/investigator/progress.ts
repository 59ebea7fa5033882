import type { Violation } from '../../shared/contract/agents.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { checkStuck } from '../../shared/guards/stuck.ts';
import { canonicalJson } from '../../shared/hash.ts';
import { CONCLUDE } from '../../shared/incident/investigation.ts';
import { type CaseFile, resultsOf } from './case-file.ts';

const FEW_LINES = 5;

/** Why the investigator may not take another step, if it is stuck. Only this incident's calls count. */
export function checkProgress(file: CaseFile, maxSteps: number): Violation | undefined {
  const gistOfNews = newsReader();
  const toolCalls = file.turns
    .flatMap((turn) => turn.calls)
    .filter((call) => call.name !== CONCLUDE)
    .map((call) => ({
      name: call.name,
      arguments: call.arguments,
      result: call.refused ?? resultsOf(file, call).map(gistOfNews),
    }));
  const [stuck] = checkStuck({ toolCalls });
  if (stuck || file.turns.length < maxSteps) return stuck;
  return { guard: 'stuck', reason: `It reached no conclusion in ${maxSteps} steps, which is its maxSteps.` };
}

/** `gistOf`, except that a log read which adds only a few lines counts as the same result as the read before it. */
function newsReader(): (evidence: Evidence) => unknown {
  const logs = new Map<string, { lines: Set<unknown>; gist: unknown }>();
  return (evidence) => {
    const tail = evidence.data?.kind === 'logs' ? evidence.data.tail : undefined;
    if (!tail) return gistOf(evidence);
    const read = logs.get(evidence.probe);
    const fresh = tail.map((line) => withoutMeasurements(line)).filter((line) => !read?.lines.has(line));
    const gist = read && fresh.length < FEW_LINES && fresh.length < tail.length ? read.gist : gistOf(evidence);
    logs.set(evidence.probe, { lines: new Set([...(read?.lines ?? []), ...fresh]), gist });
    return gist;
  };
}

/** No two looks have the same latency, counts or times, so a result has changed only when something else has. */
function gistOf({ probe, status, ok, data }: Evidence): unknown {
  return { probe, status, ok, data: data?.kind === 'query' ? data : withoutMeasurements(data) };
}

function withoutMeasurements(value: unknown, key = ''): unknown {
  if (typeof value === 'number') return key === 'statusCode' ? value : 0;
  // Any word with a digit in it: a time, an amount or a request's id.
  if (typeof value === 'string') return value.replace(/\w+/g, (word) => (/\d/.test(word) ? '0' : word));
  if (Array.isArray(value)) return [...new Set(value.map((item) => canonicalJson(withoutMeasurements(item))))].sort();
  if (typeof value !== 'object' || value === null) return value ?? null;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, withoutMeasurements(member, name)]));
}
