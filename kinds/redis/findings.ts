import { type EvidenceOf, ofKind } from '../../shared/evidence/evidence.ts';
import { signsOfDeath } from '../../shared/rules/causes/last-words.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Facts } from '../../shared/rules/facts.ts';
import type { Finding, Gap } from '../../shared/rules/finding.ts';
import type { Hint } from '../../shared/rules/hints.ts';
import { hangs } from '../../shared/rules/outcomes.ts';
import { unreachable } from '../../shared/rules/reachability.ts';
import { quote } from '../../shared/rules/wording.ts';
import { plural } from '../../shared/text.ts';
import { reported } from './reported.ts';
import { megabytes, memoryShare, type Trouble, troublesOf } from './troubles.ts';

type Check = EvidenceOf<'redis'>;
type Sign = (check: Check, facts: Facts) => Finding | undefined;

/** From this share of a limit, a check no longer shows that there is room. */
export const NEAR_LIMIT = 0.9;

/** What one direct check shows, alone or together with what the service reports. */
export function findingsOf(check: Check, facts: Facts): (Finding | Gap)[] {
  if (lacksTls(check, facts)) return [tlsGap(check)];
  if (check.data.result === 'unreachable') return notReached(check, facts);
  return [
    ...troublesOf(check.data).map((trouble) => found(check, trouble, reported(facts, trouble.cause, check.subject))),
    ...[login, replica, formerPrimary, brokenLink, heldWrites, nearlyFull].flatMap((sign) => sign(check, facts) ?? []),
  ];
}

function found(check: Check, { cause, words, path }: Trouble, hint?: Hint): Finding {
  const { subject } = check;
  return {
    cause,
    subject,
    confirmed: true,
    summary: `The cache ${subject} ${words}.`,
    citations: [...cite(check, path, `a direct check shows that ${subject} ${words}`), ...(hint?.citations ?? [])],
  };
}

/** A server that wants TLS drops or ignores a client without it. */
function lacksTls({ subject, data }: Check, { evidence }: Facts): boolean {
  if (data.tls || (data.result !== 'silent' && data.error?.kind !== 'reset')) return false;
  return ofKind(evidence, 'elasticache').some((state) => state.subject === subject && state.data.tlsRequired);
}

const tlsGap = ({ id, subject }: Check): Gap => ({
  evidence: id,
  reason: `${subject} did not answer a probe without TLS, which its clients may be using.`,
  nextCheck: `If ${subject} wants TLS, give it tls: true or a rediss:// URL, then run pizarra check.`,
});

function notReached(check: Check, facts: Facts): (Finding | Gap)[] {
  const { subject, data } = check;
  const why = data.error?.kind;
  // Over TLS, a full server hangs up before it can say so.
  const full = why === 'reset' && reported(facts, 'database-connections-exhausted', subject);
  if (full) return [found(check, { cause: full.cause, words: 'drops new connections', path: 'data.error.kind' }, full)];

  const wantsTls = why === 'reset' && !data.tls && facts.answering;
  return unreachable(check, facts, { why, probeAlone: wantsTls && tlsGap(check) });
}

/** Without the service's word, the refusal is only the probe's gap. */
const login: Sign = (check, facts) => {
  const hint = check.data.result === 'login-refused' && reported(facts, 'access-denied', check.subject);
  if (!hint) return undefined;
  const words = `is up, but refuses the login of the service and of the probe: ${quote(check.data.reply ?? '')}`;
  return found(check, { cause: 'access-denied', words, path: 'data.reply' }, hint);
};

function writesToReplica({ subject }: Check, facts: Facts): Hint | undefined {
  const hint = reported(facts, 'database-read-only', subject);
  return hint?.signature?.id === 'redis-replica' ? hint : undefined;
}

/** A replica is read-only by design, and the writes that it counts as refused may be another client's. */
const replica: Sign = (check, facts) => {
  const { role, recent } = check.data.inside ?? {};
  if (role !== 'replica') return undefined;
  const cause = 'database-read-only';
  const hint = writesToReplica(check, facts);
  // Of several caches, a line that names none may be about another, unless this one counts refusals.
  if (hint && (hint.subject === check.subject || recent?.refusedAsReplica)) {
    const words = `is a read-only replica, and ${facts.service.name} writes to it`;
    return found(check, { cause, words, path: 'data.inside.role' }, hint);
  }
  if (!recent?.refusedAsReplica) return undefined;
  const words = `is a read-only replica, and refused ${plural(recent.refusedAsReplica, 'write')} while it was watched`;
  const finding = found(check, { cause, words, path: 'data.inside.recent.refusedAsReplica' });
  return { ...finding, confirmed: false, role: facts.troubled ? 'cause' : 'aside' };
};

/** After a failover the address leads to the new primary, and a client that never reconnected still has the old. */
const formerPrimary: Sign = (check, facts) => {
  const { subject, data } = check;
  const hint = writesToReplica(check, facts);
  if (data.inside?.role !== 'primary' || hint?.subject !== subject || facts.failing.length === 0) return undefined;
  if (signsOfDeath(facts).length > 0) return undefined;
  const { name } = facts.service;
  return {
    cause: 'stale-connections',
    subject: name,
    confirmed: false,
    summary: `${name} writes to a replica, though the address of ${subject} leads to a primary, as after a failover.`,
    citations: [...hint.citations, ...cite(check, 'data.inside.role', `the role of ${subject}`)],
  };
};

const brokenLink: Sign = (check, facts) => {
  if (check.data.inside?.linkUp !== false) return undefined;
  const words = 'is a replica that has lost its primary, and serves what it last had';
  const finding = found(check, { cause: 'database-replication-lag', words, path: 'data.inside.linkUp' });
  return { ...finding, confirmed: false, strength: 'weak', role: facts.troubled ? 'cause' : 'aside' };
};

/** Where INFO does not tell of a pause, paused writers look just like idle workers in BLPOP. */
const heldWrites: Sign = (check, facts) => {
  const { paused, clients, recent } = check.data.inside ?? {};
  if (paused !== undefined || !clients?.held || recent?.writes !== 0) return undefined;
  const hint = reported(facts, 'dependency-slow', check.subject);
  if (!hint && !facts.failing.some(hangs)) return undefined;
  const words = `keeps ${plural(clients.held, 'client')} waiting and takes no writes, as under CLIENT PAUSE WRITE`;
  const finding = found(check, { cause: 'dependency-slow', words, path: 'data.inside.clients.held' }, hint);
  return { ...finding, confirmed: hint !== undefined };
};

/** There is room for a small write, and not for those that the service makes. */
const nearlyFull: Sign = (check, facts) => {
  const { memory } = check.data.inside ?? {};
  const hint = reported(facts, 'cache-memory-full', check.subject);
  if (!hint || !memory || memory.evictable > 0 || memoryShare(memory) < NEAR_LIMIT) return undefined;
  const words = `refuses writes for lack of memory, at ${megabytes(memory.usedBytes)} of ${megabytes(memory.limitBytes)} with no key to evict`;
  return found(check, { cause: hint.cause, words, path: 'data.inside.memory.usedBytes' }, hint);
};
