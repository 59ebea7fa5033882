import { reasonOf } from '../../functions/aws/errors.ts';
import { consoleLink } from '../../functions/aws/links.ts';
import { Omissions } from '../../functions/probes/omissions.ts';
import type { Probe, ProbeContext, ProbesOf } from '../../functions/probes/probe.ts';
import { arnIn } from '../../shared/aws/names.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { clip } from '../../shared/text.ts';
import type { Cache } from './client.ts';
import { serves } from './status.ts';
import { type CacheTarget, cacheTargetOf, type Form } from './target.ts';

/** Each has seven metrics, and each metric read is billed. */
const MAX_MEMBERS = 30;
const MAX_EVENTS = 20;
/** A failover or a patch often comes a little before the trouble that it causes. */
const LEAD_MS = 30 * 60_000;
/** ElastiCache keeps events for fourteen days. */
const MAX_AGE_MS = 13 * 86_400_000;

const CALLS: Record<Form, { action: string; command: string }> = {
  replicationgroup: {
    action: 'DescribeReplicationGroups',
    command: 'describe-replication-groups --replication-group-id',
  },
  cluster: { action: 'DescribeCacheClusters', command: 'describe-cache-clusters --cache-cluster-id' },
  serverlesscache: {
    action: 'DescribeServerlessCaches',
    command: 'describe-serverless-caches --serverless-cache-name',
  },
};

/** The state and metrics of each cache that a dependency names in ElastiCache. It needs no way into the VPC. */
export const states: ProbesOf = ({ service }) =>
  Object.entries(service.dependencies).flatMap(([name, dependency]) =>
    'elasticache' in dependency && dependency.elasticache
      ? cacheProbe(name, cacheTargetOf(dependency.elasticache))
      : [],
  );

function cacheProbe(subject: string, target: CacheTarget): Probe {
  const reads = target.forms.map((form) => ({
    actions: [`elasticache:${CALLS[form].action}`],
    resources: [arnIn(target, 'elasticache', `${form}:${target.name}`)],
  }));
  return {
    key: `elasticache:${subject}`,
    subject,
    needs: {
      rights: [...reads, { actions: ['elasticache:DescribeEvents', 'cloudwatch:GetMetricData'], resources: ['*'] }],
    },
    async look(context) {
      const { describeCache } = await import('./client.ts');
      const whole = await describeCache(target, context.signal);
      const cache = { ...whole, members: whole.members.slice(0, MAX_MEMBERS) };
      const omissions = new Omissions();
      if (whole.members.length > MAX_MEMBERS) {
        omissions.note(`only ${MAX_MEMBERS} of its ${whole.members.length} nodes were looked at`);
      }
      const [state, metrics] = await Promise.all([
        stateOf(cache, target, context, omissions),
        // Verification rests on the alarms and the direct checks.
        context.purpose === 'verify' ? undefined : metricsOrGap(subject, cache, target, context),
      ]);
      return [{ ...state, part: 'state' }, ...(metrics ? [{ ...metrics, part: 'metrics' }] : [])];
    },
  };
}

async function stateOf(
  cache: Cache,
  { region }: CacheTarget,
  { since: began, now, signal, purpose }: ProbeContext,
  omissions: Omissions,
): Promise<Observation> {
  const { eventsOf } = await import('./client.ts');
  const since = new Date(Math.max(began.getTime() - LEAD_MS, now.getTime() - MAX_AGE_MS));
  const read = () => omissions.optional('Its events', eventsOf(cache, { region, since, signal }, omissions));
  const events = (purpose !== 'verify' && (await read())) || [];
  if (events.length > MAX_EVENTS) omissions.note(`only the newest ${MAX_EVENTS} of ${events.length} events are kept`);
  const latest = events[0] ? `. Its last event: ${clip(events[0].message, 160)}` : '';
  return {
    status: 'found',
    summary: `ElastiCache says that ${cache.id} is ${cache.status}${latest}`,
    ok: serves(cache.status),
    partial: omissions.partial,
    query: `elasticache ${CALLS[cache.form].command} ${cache.id}`,
    link: await consoleLink(region, 'elasticache/home'),
    data: { kind: 'elasticache', ...cache, events: events.slice(0, MAX_EVENTS) },
  };
}

async function metricsOrGap(subject: string, cache: Cache, { region }: CacheTarget, context: ProbeContext) {
  const { metricsOfCache } = await import('./metrics.ts');
  return metricsOfCache(subject, cache, region, context).catch(
    (error: unknown): Observation => ({
      status: 'failed',
      summary: `The metrics of ${subject} could not be read: ${clip(reasonOf(error), 500)}`,
    }),
  );
}
