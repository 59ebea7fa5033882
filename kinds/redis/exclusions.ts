import { type Evidence, ofKind } from '../../shared/evidence/evidence.ts';
import type { RuledOut } from '../../shared/rules/finding.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { whole } from '../../shared/text.ts';
import type { Inside } from './evidence.ts';
import { NEAR_LIMIT } from './findings.ts';
import { megabytes, memoryShare } from './troubles.ts';

const PROMPT_MS = 250;

/** Only a check that passed rules anything out, and never a refused login: the service has credentials of its own. */
export function exclusions(evidence: readonly Evidence[]): RuledOut[] {
  return ofKind(evidence, 'redis').flatMap((check) => {
    const { inside, latencyMs = Infinity } = check.data;
    if (!check.ok || !inside || inside.clustered) return [];
    const { role, clients, paused, recent } = inside;
    // PING is answered while writes are paused.
    const writesFlow = paused === false || Boolean(recent?.writes);
    return ruleOut(check, {
      'dependency-down': 'It passed a direct check.',
      'dependency-slow': writesFlow && latencyMs < PROMPT_MS && 'It answers at once, and its writes are not paused.',
      'cache-memory-full': roomIn(inside),
      'database-read-only': role === 'primary' && 'It is a primary.',
      'database-connections-exhausted':
        clients?.limit !== undefined &&
        clients.connected < NEAR_LIMIT * clients.limit &&
        `${whole(clients.connected)} of its ${whole(clients.limit)} connections are in use.`,
    });
  });
}

function roomIn({ memory, role }: Inside): string | undefined {
  if (!memory || role === 'replica') return undefined;
  const { usedBytes, limitBytes, policy, evictable } = memory;
  if (limitBytes === 0) return 'It has no memory limit.';
  if (memoryShare(memory) < NEAR_LIMIT) return `It uses ${megabytes(usedBytes)} of ${megabytes(limitBytes)}.`;
  // Under a volatile policy, the keys that expire may be too few to make room.
  return evictable > 0 && policy.startsWith('allkeys-') ? `It makes room by evicting keys (${policy}).` : undefined;
}
