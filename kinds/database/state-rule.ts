import type { DatabaseCheck } from '../../shared/evidence/across-kinds.ts';
import { isHoldingUp, isLagging, isNearlyFull } from '../../shared/evidence/database.ts';
import { cite } from '../../shared/rules/citations.ts';
import { type Facts, hintOf } from '../../shared/rules/facts.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import { hangs } from '../../shared/rules/outcomes.ts';
import { quote } from '../../shared/rules/wording.ts';
import { plural, span } from '../../shared/text.ts';
import { staleConnections } from './stale-connections.ts';

type DatabaseSign = (check: DatabaseCheck, facts: Facts) => Omit<Finding, 'subject'> | undefined;

const who = ({ user, application }: { user: string; application: string }) =>
  [user, application].filter(Boolean).join(', ');

const locks: DatabaseSign = (check) => {
  const index = check.data.blockers?.findIndex(isHoldingUp) ?? -1;
  const blocker = check.data.blockers?.[index];
  if (!blocker) return undefined;
  const { pid, waiters, ageSeconds, state, query, migration } = blocker;
  const holder = `pid ${pid} (${[who(blocker), state].filter(Boolean).join(', ')}, for ${span(ageSeconds * 1000)})`;
  const doing = query && ` ${migration ? 'It is a migration' : 'Its last query'}: ${quote(query)}.`;
  return {
    cause: 'database-lock-contention',
    confirmed: true,
    summary: `In the database ${check.subject}, ${holder} holds a lock that blocks ${plural(waiters, 'session')}.${doing}`,
    citations: [
      ...cite(check, `data.blockers.${index}.pid`, 'the session at the root of the chain'),
      ...cite(check, `data.blockers.${index}.waiters`, 'sessions waiting behind it'),
      ...cite(check, `data.blockers.${index}.ageSeconds`, 'the age of its transaction, in seconds'),
    ],
  };
};

const untracedLocks: DatabaseSign = (check) => {
  const { untracedWaits, blockers, longTransactions } = check.data;
  if (!untracedWaits || blockers?.some(isHoldingUp)) return undefined;
  const { waiters, longestWaitSeconds, query } = untracedWaits;
  const idle = longTransactions?.find(({ state }) => state === 'idle in transaction');
  const lead = idle ? ` It may be pid ${idle.pid} (${who(idle)}), the oldest idle transaction.` : '';
  return {
    cause: 'database-lock-contention',
    confirmed: true,
    summary: `In the database ${check.subject}, a lock blocks ${plural(waiters, 'session')}, one for ${span(longestWaitSeconds * 1000)}: ${quote(query)}. Its holder could not be seen.${lead}`,
    citations: cite(check, 'data.untracedWaits.waiters', 'sessions waiting for a lock'),
  };
};

const connections: DatabaseSign = (check) => {
  const { connections } = check.data;
  if (!connections || !isNearlyFull(connections)) return undefined;
  const [top] = connections.holders;
  const holder = top ? ` The most, ${top.count}, are held by ${who(top)} (${top.state}).` : '';
  return {
    cause: 'database-connections-exhausted',
    confirmed: true,
    summary: `The database ${check.subject} is out of connections: ${connections.used} of ${connections.limit} are in use.${holder}`,
    citations: [
      ...cite(check, 'data.connections.used', 'connections in use'),
      ...cite(check, 'data.connections.limit', 'the limit'),
    ],
  };
};

const readOnly: DatabaseSign = (check, facts) => {
  const { readOnly, maybeReplica, readOnlyBy = check.data.inRecovery ? 'recovery' : 'server' } = check.data;
  // A standby, or a probe user who may only read, can be so by design.
  const byDesign = readOnlyBy === 'recovery' || readOnlyBy === 'role' || maybeReplica;
  const refused = hintOf(facts, 'database-read-only', check.subject) !== undefined;
  if (!readOnly || (byDesign && !refused && facts.failing.length === 0)) return undefined;
  const why = readOnlyBy === 'recovery' ? 'it is a standby, in recovery' : `a setting of the ${readOnlyBy} makes it so`;
  return {
    cause: 'database-read-only',
    confirmed: !byDesign || refused,
    strength: byDesign && !refused ? 'weak' : 'usual',
    summary: `The database ${check.subject} is read-only, for fresh connections too: ${why}.`,
    citations: cite(check, 'data.readOnly', 'a fresh connection is read-only'),
  };
};

/** Stale data shows as a wrong answer, not as an error. */
const strengthOfLag = ({ failing }: Facts) =>
  failing.some(({ data }) => data.unmet.includes('body')) ? 'usual' : 'weak';

const lag: DatabaseSign = (check, facts) => {
  const { inRecovery = false, replicaLagSeconds = 0 } = check.data;
  if (!isLagging(check.data)) return undefined;
  return {
    cause: 'database-replication-lag',
    // The service may not read from the standby that a primary reports on.
    confirmed: inRecovery,
    strength: inRecovery ? 'usual' : strengthOfLag(facts),
    summary: `${inRecovery ? 'The' : 'A standby of the'} database ${check.subject} is ${span(replicaLagSeconds * 1000)} behind its primary.`,
    citations: cite(check, 'data.replicaLagSeconds', 'the lag, in seconds'),
  };
};

const stoppedReplica: DatabaseSign = (check) => {
  const { replicationStopped } = check.data;
  if (replicationStopped === undefined) return undefined;
  return {
    cause: 'database-replication-lag',
    confirmed: true,
    summary: `The database ${check.subject} has stopped following its primary: ${quote(replicationStopped)}.`,
    citations: cite(check, 'data.replicationStopped', 'why it does not replicate'),
  };
};

const slowness: DatabaseSign = (check, facts) => {
  const { latencyMs = 0, longTransactions = [] } = check.data;
  const hint = hintOf(facts, 'database-slow', check.subject);
  const active = longTransactions.filter(({ state }) => state === 'active');
  // Several slow queries at once are what drains a pool.
  const drained = active.length > 1 ? hintOf(facts, 'pool-exhausted') : undefined;
  const waits = hint ?? drained ?? facts.failing.find(hangs);
  const index = longTransactions.findIndex(({ state }) => state === 'active');
  const running = longTransactions[index];
  if (!waits || (latencyMs < 1000 && !running)) return undefined;
  const seen = running
    ? `${active.length > 1 ? 'several queries have run long, one' : 'a query has run'} for ${span(running.ageSeconds * 1000)}: ${quote(running.query)}`
    : `SELECT 1 took ${latencyMs} ms`;
  return {
    cause: 'database-slow',
    // A long query may be anybody's; it is the service's trouble if the service says that it waits for the database.
    confirmed: latencyMs >= 1000 || (hint ?? drained) !== undefined,
    summary: `The database ${check.subject} is slow: ${seen}.`,
    citations: running
      ? cite(check, `data.longTransactions.${index}.ageSeconds`, 'how long it has run, in seconds')
      : cite(check, 'data.latencyMs', 'the time for SELECT 1'),
  };
};

/** What is wrong inside a server that answers. */
export function troubleInside(check: DatabaseCheck, facts: Facts): Finding[] {
  if (check.data.result !== 'ok') return [];
  const signs = [locks, untracedLocks, connections, readOnly, lag, stoppedReplica, slowness];
  const findings = signs.flatMap((sign) => sign(check, facts) ?? []);
  return [...findings.map((finding) => ({ ...finding, subject: check.subject })), ...staleConnections(check, facts)];
}
