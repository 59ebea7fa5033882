import { Connections, SecurityGroup, Vpc } from 'aws-cdk-lib/aws-ec2';
import { CfnCacheCluster, CfnReplicationGroup, CfnServerlessCache } from 'aws-cdk-lib/aws-elasticache';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { expect, it } from 'vitest';
import { IncidentResponder } from '../../../infra/index.ts';
import { arn, deploy, inVpc, newStack } from '../../infra/deployed.ts';

function watching(propsIn, { withVpc = true } = {}) {
  const stack = newStack();
  const vpc = new Vpc(stack, 'Vpc');
  const connectTo = new Connections({ securityGroups: [new SecurityGroup(stack, 'CacheGroup', { vpc })] });
  const responder = new IncidentResponder(stack, 'Responder', withVpc ? { vpc } : {});
  responder.watch('checkout', { dependencies: { cache: { type: 'redis', ...propsIn(stack, connectTo) } } });
  const deployed = deploy(stack);
  const rights = Object.keys(deployed.functions).flatMap((name) =>
    deployed
      .grantsOf(name)
      .filter(({ action }) => action.startsWith('elasticache:'))
      .map(({ action, resource }) => `${name} ${action.slice('elasticache:'.length)} ${resource}`),
  );
  const ports = deployed.all('EC2::SecurityGroupIngress').map(({ FromPort }) => FromPort);
  return { deployed, rights: rights.sort(), ports, cache: deployed.config.services.checkout.dependencies.cache };
}

const group = (stack, props = {}) =>
  new CfnReplicationGroup(stack, 'Cache', { replicationGroupDescription: 'cache', ...props });
const reads = (call, resource) => `get-system-metrics ${call} ${arn('elasticache', resource)}`;
const EVENTS = 'get-system-metrics DescribeEvents *';

it('reads a group from outside the VPC, and connects to it from inside', () => {
  const { deployed, rights, ports, cache } = watching((stack, connectTo) => ({
    elasticache: group(stack, { transitEncryptionEnabled: true, port: 6380 }),
    secret: new Secret(stack, 'Token'),
    connectTo,
  }));
  expect(cache).toMatchObject({ host: '<Cache.PrimaryEndPoint.Address>', port: 6380, tls: true, secret: '<Token>' });
  expect(rights).toEqual([EVENTS, reads('DescribeReplicationGroups', 'replicationgroup:<Cache>')]);
  expect(deployed.whoMay('secretsmanager:GetSecretValue', '<Token>')).toEqual(['check-dependency']);
  expect([inVpc(deployed), ports]).toEqual([['check-dependency'], [6380]]);
});

it.each([
  [
    'a group in cluster mode',
    (stack) => group(stack, { numNodeGroups: 2 }),
    { host: '<Cache.ConfigurationEndPoint.Address>', tls: false },
    reads('DescribeReplicationGroups', 'replicationgroup:<Cache>'),
  ],
  [
    'a cluster',
    (stack) =>
      new CfnCacheCluster(stack, 'Cache', { engine: 'redis', cacheNodeType: 'cache.t4g.micro', numCacheNodes: 1 }),
    { host: '<Cache.RedisEndpoint.Address>', tls: false },
    reads('DescribeCacheClusters', 'cluster:<Cache>'),
  ],
  [
    'a serverless cache',
    (stack) => new CfnServerlessCache(stack, 'Cache', { engine: 'valkey', serverlessCacheName: 'shop' }),
    { host: '<Cache.Endpoint.Address>', tls: true },
    reads('DescribeServerlessCaches', 'serverlesscache:<Cache>'),
  ],
])('finds the address of %s, and may read only that', (_form, create, address, right) => {
  const { rights, ports, cache } = watching((stack, connectTo) => ({ elasticache: create(stack), connectTo }));
  expect(cache).toMatchObject(address);
  expect([rights, ports]).toEqual([[EVENTS, right].sort(), [6379]]);
});

it.each([
  ['an object', (stack) => group(stack), 2],
  ['a name', () => 'shop', 4],
])('watches %s alone with no network', (_given, create, count) => {
  const { deployed, rights, cache } = watching((stack) => ({ elasticache: create(stack) }));
  expect([inVpc(deployed), rights.length, cache.host]).toEqual([[], count, undefined]);
});

it('gives a plain URL no right to ElastiCache, and opens its port', () => {
  const { deployed, rights, ports } = watching((_stack, connectTo) => ({ url: 'redis://kv.internal:7000', connectTo }));
  expect([rights, ports, inVpc(deployed)]).toEqual([[], [7000], ['check-dependency']]);
});

it('refuses a password in the template, and a connection to ElastiCache with no VPC', () => {
  expect(() => watching(() => ({ url: 'redis://:Zq81@kv.internal' }))).toThrow('Put it in Secrets Manager');
  const host = 'master.shop.ab12cd.euw1.cache.amazonaws.com';
  expect(() => watching(() => ({ host }), { withVpc: false })).toThrow('has a private address');
});
