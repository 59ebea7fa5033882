import { median } from '../../shared/metrics/statistics.ts';
import { measure, SECONDS } from '../../shared/metrics/units.ts';
import { hintOf } from '../../shared/rules/facts.ts';
import { figure, quote, told } from '../../shared/rules/wording.ts';
import { span } from '../../shared/text.ts';
import { statedLimit } from './events.ts';
import type { RdsSign } from './readings.ts';

const crowding: RdsSign = ({ subject, rds, counted, event, metric, facts }) => {
  if (counted) return undefined;
  const used = metric('DatabaseConnections');
  const limit = rds?.data.maxConnections ?? statedLimit(rds);
  const [refused, warned] = [event('connectionsRefused'), event('connectionsNearLimit')];
  const citations = [used, refused ?? warned].flatMap((source) => source?.citations ?? []);
  const found = (confirmed: boolean, words: string) => {
    const summary = `The database ${subject} ${words}.`;
    return { cause: 'database-connections-exhausted', confirmed, summary, citations } as const;
  };

  if (used && limit && used.value >= 0.9 * limit) {
    const confirmed = used.value >= 0.95 * limit || refused !== undefined;
    return found(confirmed, `is out of connections: ${figure(used.value)} of ${limit} are in use`);
  }
  const ofPeak = used ? used.value / Math.max(...used.values) : 1;
  if (ofPeak < 0.8) return undefined;
  if (refused) return found(true, `is out of connections: ${quote(refused.message)}`);
  if (used && limit) return undefined;
  if (warned) return found(false, `is running out of connections: ${quote(warned.message)}`);
  // With no limit to go by: a steep rise, or a lesser one that has met a ceiling.
  const flat = used && Math.min(...used.values.slice(-3)) >= 0.98 * Math.max(...used.values);
  if (!used || used.value < Math.max((flat ? 2 : 3) * used.normal, 50)) return undefined;
  const rose = `went from ${figure(used.normal)} connections to ${figure(used.value)}`;
  const hint = hintOf(facts, 'database-connections-exhausted', subject);
  if (hint?.subject !== subject || hint.standing !== 'live') return found(false, `${rose}; its limit is not known`);
  const refusing = found(true, `is out of connections: it ${rose}, and ${facts.service.name} reports ${told(hint)}`);
  return { ...refusing, citations: [...citations, ...hint.citations] };
};

const busyness: RdsSign = (database) => {
  const load = database.metric('CPUUtilization');
  if (!load) return undefined;
  // Load that comes in waves is still saturation between two of them, unless it has really fallen away.
  const level = load.value >= 60 ? Math.max(load.value, median(load.values.slice(-10))) : load.value;
  if (level < 80) return undefined;
  return {
    cause: 'database-cpu-saturation',
    confirmed: level >= 85,
    // One that is always this busy, as a reader for reports may be, gives way to a fault that is new.
    strength: load.normal >= 85 ? 'weak' : 'usual',
    summary: `The database ${database.subject} is short of CPU: ${database.rds?.data.cluster ? 'its busiest instance' : 'it'} is at ${figure(load.value)}%, from ${figure(load.normal)}%. Look for the queries that use it.`,
    citations: load.citations,
  };
};

/** Slow queries pile connections up, and a flood of connections burns CPU. Whichever rose first is the cause. */
function roseFirst(database: Parameters<RdsSign>[0]): 'cpu' | 'connections' | undefined {
  const [load, sessions] = [database.metric('CPUUtilization'), database.metric('DatabaseConnections')];
  if (!load || !sessions || !busyness(database) || !crowding(database)) return undefined;
  if (load.roseAt < sessions.roseAt) return 'cpu';
  return sessions.roseAt < load.roseAt && load.value > 1.5 * load.normal ? 'connections' : undefined;
}

export const connections: RdsSign = (database) => {
  const finding = crowding(database);
  return finding && { ...finding, role: roseFirst(database) === 'cpu' ? 'symptom' : 'cause' };
};

export const cpu: RdsSign = (database) => {
  const finding = busyness(database);
  const explained = roseFirst(database) === 'connections' || lagOf(database)?.ofItsOwn;
  return finding && { ...finding, role: explained ? 'symptom' : 'cause' };
};

export const lag: RdsSign = (database) => lagOf(database)?.finding;

function lagOf({ subject, event, metric }: Parameters<RdsSign>[0]) {
  const [plain, aurora] = [metric('ReplicaLag'), metric('AuroraReplicaLag')];
  const measured = plain ?? aurora;
  const seconds = plain?.value ?? (aurora?.value ?? 0) / 1000;
  const lagging = event('lagging');
  const reported = lagging && lagging.at > (event('caughtUp')?.at ?? 0) ? lagging : undefined;
  if (measured ? seconds < 30 : !reported) return undefined;

  // A busy primary does not hold its replica back, but a flood of writes does, and then the lag is no side effect.
  const wal = metric('TransactionLogsGeneration');
  const flood = wal && wal.normal > 0 && wal.value >= 5 * wal.normal ? wal : undefined;
  const behind = measured ? `is ${span(seconds * 1000)} behind` : `is behind: ${quote(reported?.message ?? '')}`;
  const writes = flood ? ` Its primary writes ${figure(flood.value / flood.normal)} times its usual log.` : '';
  const finding = {
    cause: 'database-replication-lag' as const,
    confirmed: measured !== undefined || flood !== undefined,
    summary: `A replica of the database ${subject} ${behind}.${writes}`,
    citations: [measured, reported, flood].flatMap((source) => source?.citations ?? []),
  };
  return { finding, ofItsOwn: finding.confirmed && Boolean(reported || (flood && seconds >= 120)) };
}

export const slowDisk: RdsSign = ({ subject, metric }) => {
  const slow = [metric('WriteLatency'), metric('ReadLatency')].find(
    (each) => each && each.value >= Math.max(5 * each.normal, 0.02),
  );
  if (!slow) return undefined;
  const summary = `The disk of the database ${subject} is slow: ${slow.series.name} went from ${measure(slow.normal, SECONDS)} to ${measure(slow.value, SECONDS)}.`;
  return { cause: 'database-slow', confirmed: false, summary, citations: slow.citations };
};
