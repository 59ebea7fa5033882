import { ElastiCache } from '@aws-sdk/client-elasticache';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { view } from '../../../kinds/elasticache/view.ts';
import { redisProbe } from '../../../kinds/redis/check.ts';
import { CacheServer } from '../../../kinds/redis/lab/server.ts';
import { Workshop } from '../../../local/lab/workshop.ts';
import { minutesAgo, useAws } from '../../functions/aws/harness.ts';
import { lookWith } from '../../support/looks.ts';
import { describeOnMoto, MOTO_ACCOUNT } from '../../support/moto.ts';
import { describeWith, findProgram } from '../../support/programs.ts';

const result = (call, xml) => `<${call}Response><${call}Result>${xml}</${call}Result></${call}Response>`;
const refusal = (status, code) => () =>
  new Response(`<ErrorResponse><Error><Code>${code}</Code><Message>${code}</Message></Error></ErrorResponse>`, {
    status,
  });

describeOnMoto('ElastiCache', (moto) => {
  const aws = useAws(moto);
  let members;

  beforeAll(async () => {
    const client = new ElastiCache({ endpoint: moto.url });
    const node = { Engine: 'redis', CacheNodeType: 'cache.t4g.micro' };
    const { ReplicationGroup } = await client.createReplicationGroup({
      ...node,
      ReplicationGroupId: 'shop',
      ReplicationGroupDescription: 'shop',
      ClusterMode: 'enabled',
      NumNodeGroups: 1,
      ReplicasPerNodeGroup: 1,
      TransitEncryptionEnabled: true,
    });
    members = ReplicationGroup.MemberClusters;
    await client.createCacheCluster({ ...node, CacheClusterId: 'solo', NumCacheNodes: 1 });
  });

  /** moto has neither events nor serverless caches, so those are answered here. */
  function look(elasticache, { events = [], serverless, ...context } = {}) {
    const xml = events.map(
      ([source, message, minutes]) =>
        `<Event><SourceIdentifier>${source}</SourceIdentifier><Message>${message}</Message><Date>${minutesAgo(minutes).toISOString()}</Date></Event>`,
    );
    aws.answer('elasticache:DescribeEvents', () => result('DescribeEvents', `<Events>${xml.join('')}</Events>`));
    aws.answer(
      'elasticache:DescribeServerlessCaches',
      serverless
        ? () =>
            result('DescribeServerlessCaches', `<ServerlessCaches><member>${serverless}</member></ServerlessCaches>`)
        : refusal(404, 'ServerlessCacheNotFoundFault'),
    );
    return aws.look('elasticache:cache', { dependencies: { cache: { type: 'redis', elasticache } } }, context);
  }
  const put = (name, dimensions, value) => aws.putMetric('AWS/ElastiCache', name, dimensions, [[minutesAgo(2), value]]);
  const newest = ({ data }) => data.series.map(({ component, name, points }) => [component, name, points.at(-1)[1]]);

  it("reads a group's state, its members' events, and each metric of its worst member", async () => {
    expect(members).toHaveLength(2);
    await put('DatabaseMemoryUsagePercentage', { CacheClusterId: members[0] }, 40);
    await put('DatabaseMemoryUsagePercentage', { CacheClusterId: members[1] }, 100);
    await put('EngineCPUUtilization', { CacheClusterId: 'shop' }, 99);
    const events = [
      [members[1], 'Cache node 0001 restarted', 9],
      ['other', 'Not about this cache', 1],
      ['shop', 'Failover completed', 3],
    ];
    const [state, metrics] = await look('Shop', { events });
    expect(state).toMatchObject({
      ok: true,
      partial: undefined,
      data: { form: 'replicationgroup', tlsRequired: true },
    });
    const [nodes, list] = view.elasticache(state.data, '').blocks;
    expect(nodes.rows).toHaveLength(2);
    expect(list.items.map(({ text }) => text)).toEqual(['Failover completed', 'Cache node 0001 restarted']);
    expect(newest(metrics)).toEqual([['cache', 'DatabaseMemoryUsagePercentage', 100]]);
  });

  it('finds a cluster by its id, and by its ARN with one call', async () => {
    expect((await look('solo'))[0].data).toMatchObject({ form: 'cluster', members: [{ id: 'solo' }] });
    aws.reset();
    const parts = await look(`arn:aws:elasticache:us-east-1:${MOTO_ACCOUNT}:cluster:solo`, { purpose: 'verify' });
    expect([parts.map(({ part }) => part), aws.calls.length]).toEqual([['state'], 1]);
  });

  it('reads a serverless cache by its own dimension', async () => {
    await put('ThrottledCmds', { clusterId: 'lean' }, 70);
    const limits =
      '<CacheUsageLimits><DataStorage><Maximum>2</Maximum><Unit>GB</Unit></DataStorage></CacheUsageLimits>';
    const [state, metrics] = await look('lean', { serverless: `<Status>DELETING</Status>${limits}` });
    expect(state).toMatchObject({ ok: false, data: { status: 'deleting', storageLimitBytes: 2e9 } });
    expect(newest(metrics)).toEqual([['cache', 'ThrottledCmds', 70]]);
  });

  it('needs the right to read only the form that the cache has', async () => {
    aws.answer('elasticache:DescribeReplicationGroups', refusal(403, 'AccessDenied'));
    expect((await look('solo'))[0].ok).toBe(true);
    await expect(look('shop')).rejects.toThrow('AccessDenied');
  });

  it('keeps the state when the metrics cannot be read', async () => {
    aws.answer('cloudwatch:GetMetricData', () => Response.json({ __type: 'AccessDenied' }, { status: 403 }));
    expect((await look('shop')).map(({ status }) => status)).toEqual(['found', 'failed']);
  });

  it('says so of a cache that is not there', async () => {
    await expect(look('missing')).rejects.toThrow('ElastiCache did not find missing');
  });

  it("never takes a namesake for another account's cache", async () => {
    const { describeCache } = await import('../../../kinds/elasticache/client.ts');
    const target = { name: 'solo', account: '999999999999', forms: ['cluster'] };
    await expect(describeCache(target, AbortSignal.timeout(10_000))).rejects.toThrow('is in the account 999999999999');
  });

  describeWith('redis-server', findProgram('redis-server'), 'a secret', () => {
    it('logs the probe in to a real server', async () => {
      const workshop = new Workshop();
      onTestFinished(() => workshop.stop());
      const cache = await CacheServer.create(workshop, 'redis-server');
      const secrets = new SecretsManager({ endpoint: moto.url });
      const { ARN } = await secrets.createSecret({ Name: 'cache', SecretString: cache.url('monitor') });
      const probe = redisProbe('cache', { type: 'redis', secret: ARN });
      expect((await aws.within(probe.needs, () => lookWith(probe))).ok).toBe(true);
    });
  });

  it('asks for no right that it never uses', () => expect(aws.ledger.unused).toEqual([]));
});
