import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { evidence } from '../../../kinds/redis/evidence.ts';
import { insideOf, needsSecondSample, parseInfo } from '../../../kinds/redis/info.ts';
import { loginOf, parseSecret } from '../../../kinds/redis/login.ts';
import { troublesOf } from '../../../kinds/redis/troubles.ts';
import { readRedisUrl } from '../../../kinds/redis/url.ts';

const SEEDED = { seed: 6379, numRuns: 300 };
const infoOf = (fields) =>
  parseInfo(
    `# Server\r\n${Object.entries(fields)
      .map(([name, value]) => `${name}:${value}\r\n`)
      .join('')}`,
  );

describe('a URL', () => {
  it('gives back any user and password', () => {
    const word = fc.string({ unit: 'grapheme', minLength: 1 });
    const scheme = fc.constantFrom(['redis', false], ['rediss', true], ['valkey', false], ['valkeys', true]);
    const property = fc.property(scheme, word, word, ([name, tls], user, password) => {
      const url = `${name}://${encodeURIComponent(user)}:${encodeURIComponent(password)}@[::1]:7000/3`;
      expect(readRedisUrl(url)).toMatchObject({ host: '::1', port: 7000, tls, user, password });
    });
    fc.assert(property, SEEDED);
  });

  it.each(['cache:6379', 'http://cache', 'redis://', 'redis://cache:0', 'redis://cache/zero', 'redis://a:1/b@cache'])(
    'is not %s',
    (text) => expect(readRedisUrl(text)).toBeUndefined(),
  );
});

describe('a secret', () => {
  const loginWith = (secret, keys = { host: 'cache' }) => loginOf({ type: 'redis', ...keys }, parseSecret(secret));

  it.each([
    ['Zq81\n', undefined, { host: 'cache', port: 6379, tls: true, password: 'Zq81' }],
    ['12345', { host: 'localhost' }, { tls: false, password: '12345' }],
    ['Zq81', { host: 'cache', tls: false }, { tls: false }],
    ['Zq81', { url: 'rediss://probe@cache:7000' }, { port: 7000, tls: true, user: 'probe', password: 'Zq81' }],
    ['redis://probe:Zq81@far:7000', {}, { host: 'far', port: 7000, tls: false, user: 'probe', password: 'Zq81' }],
    ['rediss://:Zq81@far:7000', { host: 'near', port: 1 }, { host: 'near', port: 1, tls: true }],
    ['{"username":"probe","password":"Zq81","host":"far","port":"7000"}', {}, { port: 7000, tls: true, user: 'probe' }],
    ['{"authToken":"Zq81"}', undefined, { password: 'Zq81' }],
    ['{"url":"valkey://:Zq81@far"}', {}, { host: 'far', tls: false, password: 'Zq81' }],
  ])('%j beside %j logs in as %j', (secret, keys, login) => expect(loginWith(secret, keys)).toMatchObject(login));

  it('needs a host from somewhere', () => expect(() => loginWith('Zq81', {})).toThrow('set "host"'));

  it('is never quoted when it cannot be read', () => {
    const broken = fc.constantFrom('{"password":Zq81', '{"Zq81":1,', 'http://:Zq81@', '{"url":"Zq81');
    const property = fc.property(broken, fc.string(), (start, rest) => {
      expect(() => parseSecret(start + rest)).toThrow(/^(?!.*Zq81).*cache's secret/);
    });
    fc.assert(property, SEEDED);
  });
});

describe('INFO', () => {
  it('gives back every field', () => {
    const fields = fc.dictionary(fc.stringMatching(/^[a-z]\w{0,20}$/), fc.string());
    fc.assert(
      fc.property(fields, (given) => {
        expect([...infoOf(given)]).toEqual(Object.entries(given));
      }),
      SEEDED,
    );
  });

  it('makes valid evidence of any values', () => {
    const names = `used_memory maxmemory maxmemory_policy mem_not_counted_for_evict db0 connected_clients maxclients
      blocked_clients role evicted_keys errorstat_OOM paused_actions redis_version min_slaves_good_slaves`.split(/\s+/);
    const value = fc.oneof(fc.string(), fc.nat(), fc.double(), fc.constant('9'.repeat(400)), fc.constant('count=3'));
    const info = fc.record(Object.fromEntries(names.map((name) => [name, value]))).map(infoOf);
    const property = fc.property(info, info, (earlier, later) => {
      const data = { kind: 'redis', address: 'a:1', tls: false, result: 'answered', inside: insideOf(later, earlier) };
      const words = troublesOf(evidence.schema.parse(data)).map((trouble) => trouble.words);
      expect(words.join()).not.toMatch(/NaN|undefined|∞/);
    });
    fc.assert(property, SEEDED);
  });

  it("leaves replicas' buffers out of the memory, and counts what may be evicted in every database", () => {
    const fields = { used_memory: 100, mem_not_counted_for_evict: 30, maxmemory: 90, maxmemory_policy: 'volatile-ttl' };
    const { memory } = insideOf(infoOf({ ...fields, db0: 'keys=9,expires=2', db7: 'keys=5,expires=1,subexpires=8' }));
    expect(memory).toMatchObject({ usedBytes: 70, evictable: 3 });
  });

  it('is not read twice where the probe holds the last connection', () => {
    const full = { connected_clients: 8, maxclients: 8, rejected_connections: 40 };
    expect([full, { ...full, connected_clients: 5 }].map(infoOf).map(needsSecondSample)).toEqual([false, true]);
  });
});
