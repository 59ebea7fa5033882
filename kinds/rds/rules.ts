import { dependenciesWithRole } from '../../shared/resources/describe.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Finding, Rule } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { clockTime, quote } from '../../shared/rules/wording.ts';
import { leftOnOldPrimary } from '../database/stale-connections.ts';
import { justRestarted, wasDown, whyNoRestart } from './downtime.ts';
import { connections, cpu, lag, slowDisk } from './load.ts';
import { blameClosedPort } from './network.ts';
import { databaseOf, type RdsSign } from './readings.ts';
import { storage } from './storage.ts';

const DOWN = /^(?:stopped|stopping|starting|rebooting|failed|deleting|inaccessible-|incompatible-(?:network|restore))/;

const status: RdsSign = ({ subject, rds }) => {
  if (!rds || !DOWN.test(rds.data.status ?? '')) return undefined;
  const summary = `The database ${subject} is down: RDS reports ${rds.data.identifier} as ${rds.data.status}.`;
  return { cause: 'database-down', confirmed: true, summary, citations: cite(rds, 'data.status', 'its status in RDS') };
};

const failover: RdsSign = ({ subject, rds, event }) => {
  const latest = event('failover');
  const underWay = rds?.data.status === 'failing-over';
  if (!latest && !underWay) return undefined;
  // The end of one failover says nothing of the next.
  const [ended, failed] = [event('failoverEnded'), event('failoverFailed')].map(
    (end) => !underWay && end?.at === latest?.at,
  );
  const when = latest ? ` at ${clockTime(latest.at)}: ${quote(latest.message)}` : '';
  return {
    cause: 'database-failover',
    confirmed: true,
    // Once it has ended, a confirmed fault that goes on comes first.
    strength: ended ? 'weak' : 'usual',
    summary: `The database ${subject} ${ended ? 'failed over' : failed ? 'could not fail over' : 'is failing over'}${when}.`,
    citations: latest?.citations ?? cite(rds, 'data.status', 'its status in RDS'),
  };
};

/** Every connection was cut and has come back, which is how a failover looks where its events were not seen. */
const interruption: RdsSign = ({ subject, metric }) => {
  const sessions = metric('DatabaseConnections');
  if (!sessions || sessions.normal < 20 || sessions.value < sessions.normal / 2) return undefined;
  if (Math.min(...sessions.values.slice(-15)) > sessions.normal / 20) return undefined;
  const summary = `The database ${subject} lost all its connections and has them back, as after a failover or a restart.`;
  return { cause: 'database-failover', confirmed: false, summary, citations: sessions.citations };
};

/** What RDS's status, events and metrics show, with no connection to the database. */
const findings: Rule = (facts) =>
  dependenciesWithRole(facts.service, 'database').flatMap((subject) => {
    const database = databaseOf(subject, facts);
    const { rds, event } = database;
    // With no status to go by, a failover has ended if no other has begun since.
    const isSettled = rds?.data.status === undefined ? event('failover')?.at === event('failoverEnded')?.at : rds.ok;
    const ended = isSettled ? event('failoverEnded') : undefined;
    const signs = [
      status,
      wasDown,
      justRestarted,
      storage,
      failover,
      interruption,
      connections,
      cpu,
      lag,
      slowDisk,
    ].flatMap((sign): Finding[] => {
      const finding = sign(database);
      if (!finding) return [];
      const harmless = !finding.confirmed && facts.answering && facts.firing.length === 0;
      return [{ ...finding, subject, ...(harmless && { role: 'aside' }) }];
    });
    return [...signs, ...(ended ? leftOnOldPrimary(subject, ended, facts) : [])];
  });

export const rules: KindRules = {
  findings,
  revise: blameClosedPort,
  objection: whyNoRestart,
};
