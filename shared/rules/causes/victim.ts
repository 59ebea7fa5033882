import type { Cause } from '../../incident/causes.ts';
import { callGraphOf } from '../../metrics/call-graph.ts';
import type { Facts } from '../facts.ts';
import type { Finding } from '../finding.ts';

/** What waiting on a callee, or retrying it, does to the caller; and a release that merely came at the same time. */
const EFFECTS: readonly Cause[] = [
  'bad-deploy',
  'function-timeout',
  'throttling',
  'cpu-saturation',
  'out-of-memory',
  'workers-exhausted',
];

/**
 * Where a service's trouble has been traced to one that it calls, its own troubles become asides. Otherwise a timeout
 * that is confirmed here would come before its suspected cause there, and the wrong service be scaled or rolled back.
 */
export function asVictim(findings: readonly Finding[], { service, config }: Facts): readonly Finding[] {
  const graph = callGraphOf(service, config);
  const traced = findings.some(
    ({ subject, strength }) => subject !== service.name && graph.has(subject) && strength === 'strong',
  );
  if (!traced) return findings;
  return findings.map((found) => {
    const isEffect = EFFECTS.includes(found.cause) || (found.role === 'symptom' && !found.confirmed);
    return found.subject === service.name && isEffect ? { ...found, confirmed: false, role: 'aside' } : found;
  });
}
