import { describe, expect, it } from 'vitest';
import { resourceOf } from '../../../functions/resources/identity.ts';
import { configSchema, findService } from '../../../shared/config/config.ts';
import { createRedactor } from '../../../shared/redaction/redactor.ts';
import { isSameResource } from '../../../shared/resources/resource-name.ts';
import { probesIn, scopeOf } from '../../functions/aws/harness.ts';

const HOME = { account: '111111111111', region: 'us-east-1' };
const redis = (keys) => ({ type: 'redis', ...keys });
const arn = (resource, region = HOME.region) => `arn:aws:elasticache:${region}:${HOME.account}:${resource}`;
const at = (front) => redis({ url: `rediss://${front}.use1.cache.amazonaws.com` });
const configOf = (...caches) =>
  configSchema.parse({
    services: Object.fromEntries(caches.map((cache, n) => [`s${n}`, { dependencies: { cache } }])),
  });

it.each([
  [{}, 'needs a url'],
  [{ url: 'cache:6379' }, 'must be like redis://'],
  [{ host: 'cache:6379' }, 'with no port'],
  [{ elasticache: 'master.shop.ab12cd.use1.cache.amazonaws.com' }, 'an endpoint goes under host'],
  [{ elasticache: arn('snapshot:shop') }, 'must be the ARN of'],
])('refuses %j', (keys, message) => expect(() => configOf(redis(keys))).toThrow(message));

describe('the lock of a cache', () => {
  function areOne(...caches) {
    const config = configOf(...caches);
    const idOf = (name) => resourceOf({ config, deployment: HOME }, findService(config, name), 'cache').id;
    return isSameResource(idOf('s0'), idOf('s1'));
  }

  it.each([
    redis({ elasticache: 'My-Shop' }),
    redis({ elasticache: arn('replicationgroup:my-shop') }),
    redis({ elasticache: arn('cluster:my-shop-002') }),
    at('master.my-shop.ab12cd'),
    at('replica.my-shop.ab12cd'),
    at('clustercfg.my-shop.ab12cd'),
    at('my-shop-0001-002.my-shop.ab12cd'),
    at('my-shop.ab12cd.ng.0001'),
    at('my-shop-ro.ab12cd.ng.0001'),
    at('my-shop.ab12cd.clustercfg'),
    at('my-shop-001.ab12cd.0001'),
    at('my-shop-ab12cd.serverless'),
    { type: 'tcp', host: 'MASTER.my-shop.ab12cd.use1.cache.amazonaws.com', port: 6379 },
  ])('is the same for its id and for %j', (other) => {
    expect(areOne(redis({ elasticache: 'my-shop' }), other)).toBe(true);
    expect(areOne(redis({ elasticache: 'my' }), other)).toBe(false);
  });

  it('goes by the address, whatever the user, the database or the type', () => {
    const local = redis({ url: 'valkey://a:Zq81@localhost/3' });
    expect(areOne(local, { type: 'tcp', host: '127.0.0.1', port: 6379 })).toBe(true);
    expect(areOne(local, redis({ url: 'redis://localhost:6380' }))).toBe(false);
  });

  it('differs between Regions', () => {
    expect(areOne(redis({ elasticache: 'shop' }), redis({ elasticache: arn('cluster:shop', 'eu-west-1') }))).toBe(
      false,
    );
  });
});

it.each([
  [{ type: 'tcp', host: 'cache', port: 6379 }, ['dependency:cache'], []],
  [at('master.shop.ab12cd'), ['dependency:cache'], []],
  [redis({ secret: 'cache' }), ['dependency:cache'], ['secretsmanager']],
  [redis({ elasticache: 'shop' }), ['elasticache:cache'], ['elasticache', 'cloudwatch']],
])('%j has the probes %j, with rights to %j', (cache, keys, services) => {
  const probes = probesIn(scopeOf({ dependencies: { cache } })).filter(({ subject }) => subject === 'cache');
  const actions = probes.flatMap(({ needs }) => needs.rights ?? []).flatMap((right) => right.actions);
  expect(probes.map(({ key }) => key)).toEqual(keys);
  expect([...new Set(actions.map((action) => action.split(':')[0]))]).toEqual(services);
});

it.each(['redis://:§@cache', 'rediss://probe:§@cache:6380/1', 'valkey://:§@cache', 'valkeys://probe:§@cache'])(
  'the password of %s is redacted, in the URL and alone',
  (form) => {
    const url = form.replace('§', 'Zq81-sesame');
    expect(createRedactor().value(`connect to ${url} failed`)).not.toContain('Zq81');
    expect(createRedactor(configOf(redis({ url }))).value('it said Zq81-sesame')).toBe('it said [redacted]');
  },
);
