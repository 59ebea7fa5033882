import type { Blocker, DatabaseData, Session } from '../../shared/evidence/database.ts';
import { milliseconds, plural, span } from '../../shared/text.ts';
import type { Item, View } from '../../shared/views/view.ts';
import { errorBlock } from '../../shared/views/view.ts';

const RESULTS: Record<DatabaseData['result'], string> = {
  ok: 'Answered',
  refused: 'Connection refused',
  timeout: 'Timed out',
  dns: 'Name not resolved',
  tls: 'TLS failed',
  starting: 'Starting up or shutting down',
  full: 'No free connection',
  auth: 'Login refused',
  'statement-timeout': 'Connected, but the query timed out',
  error: 'Error',
};

const READ_ONLY_BY = { recovery: 'recovery', server: 'the server', database: 'the database', role: "the probe's role" };

export function databaseView(data: DatabaseData): View {
  const { connections, readOnly, readOnlyBy, untracedWaits, blockers = [], longTransactions = [] } = data;
  const others = longTransactions.filter(({ pid }) => !blockers.some((blocker) => blocker.pid === pid));
  return {
    title: 'Database',
    facts: {
      Address: { code: data.address },
      Answer: data.pooler && data.result === 'refused' ? 'No server behind it' : RESULTS[data.result],
      'Answered by': data.pooler,
      Latency: data.latencyMs !== undefined && milliseconds(data.latencyMs),
      Role: data.inRecovery !== undefined && (data.inRecovery ? 'Replica' : 'Primary'),
      Writes:
        readOnly !== undefined &&
        (readOnly ? `Read-only${readOnlyBy ? `, set by ${READ_ONLY_BY[readOnlyBy]}` : ''}` : 'Allowed'),
      'Replica lag': data.replicaLagSeconds !== undefined && span(data.replicaLagSeconds * 1000),
      'Replication stopped': data.replicationStopped,
    },
    blocks: [
      errorBlock(data.error),
      { list: 'Locks', items: [...blockers.map(chainOf), ...(untracedWaits ? [untraced(untracedWaits)] : [])] },
      connections && { meter: 'Connections', value: connections.used, limit: connections.limit },
      connections && {
        table: 'Who holds them',
        columns: ['Count', 'Application', 'User', 'State'],
        rows: connections.holders.map(({ count, application, user, state }) => [count, application, user, state]),
      },
      {
        list: 'Long transactions',
        items: others.map((session) => ({
          text: `PID ${session.pid}`,
          details: detailsOf(session),
          code: session.query,
        })),
      },
    ],
  };
}

function detailsOf({ application, user, state, ageSeconds }: Session): string[] {
  return [`${application || 'An unnamed client'} as ${user}`, state, `${span(ageSeconds * 1000)} old`];
}

function untraced({ waiters, longestWaitSeconds, query }: NonNullable<DatabaseData['untracedWaits']>): Item {
  return {
    text: `An unseen holder blocks ${plural(waiters, 'session')}`,
    details: [`the longest wait is ${span(longestWaitSeconds * 1000)}`],
    items: [{ text: 'The first in line', code: query }],
  };
}

function chainOf(blocker: Blocker): Item {
  const { pid, waiters, waiting, migration, longestWaitSeconds, query } = blocker;
  const unlisted = waiters - waiting.length;
  return {
    text: `PID ${pid} blocks ${plural(waiters, 'session')}`,
    flag: migration && 'Migration',
    details: [...detailsOf(blocker), `the longest wait is ${span(longestWaitSeconds * 1000)}`],
    code: query,
    items: [
      ...waiting.map((waiter) => ({
        text: `PID ${waiter.pid} waits`,
        flag: waiter.migration && 'Migration',
        code: waiter.query,
      })),
      ...(unlisted > 0 ? [{ text: `and ${unlisted} more` }] : []),
    ],
  };
}
