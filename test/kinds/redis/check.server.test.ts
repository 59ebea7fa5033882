import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { redisProbe } from '../../../kinds/redis/check.ts';
import { CacheServer } from '../../../kinds/redis/lab/server.ts';
import { view } from '../../../kinds/redis/view.ts';
import { selfSignedCertificate } from '../../../local/lab/certificate.ts';
import { freePort } from '../../../local/lab/ports.ts';
import { Workshop } from '../../../local/lab/workshop.ts';
import { endpoint, errors, logs } from '../../shared/rules/cases.ts';
import { lookWith } from '../../support/looks.ts';
import { describeWith, findProgram } from '../../support/programs.ts';
import { asEvidence, diagnosisOf, SAID, verdictOf } from './cases.ts';

const lookAt = (url, context?) => lookWith(redisProbe('cache', { type: 'redis', url }), context);
const look = (cache) => lookAt(cache.url('monitor'));
const ruledOutBy = (seen) =>
  diagnosisOf([asEvidence(seen)]).ruledOut.flatMap(({ subject, cause }) => (subject === 'cache' ? cause : []));
const quietly = (seen) => verdictOf([endpoint('/orders'), asEvidence(seen)], { firing: false });
const limit = (cache, policy, size = '4mb') =>
  cache.run(`CONFIG SET maxmemory-policy ${policy}`, `CONFIG SET maxmemory ${size}`);

/** Sends a command again and again for as long as a look takes. */
async function lookDuring(cache, command) {
  let done = false;
  const seen = look(cache).finally(() => {
    done = true;
  });
  while (!done) await Promise.all([cache.run(command).catch(() => undefined), sleep(20)]);
  return seen;
}

for (const [program, product] of [
  ['redis-server', 'Redis'],
  ['valkey-server', 'Valkey'],
]) {
  describeWith(program, findProgram(program), `the check of ${product}`, () => {
    let workshop;
    beforeAll(() => {
      workshop = new Workshop();
    });
    afterAll(() => workshop.stop());
    const start = (...settings) => CacheServer.create(workshop, program, ...settings);

    describe.concurrent('on a server of its own', () => {
      it('passes with +info +ping, and sends nothing else but AUTH', async () => {
        const cache = await start();
        await cache.run('CONFIG RESETSTAT');
        const seen = await look(cache);
        expect(seen).toMatchObject({ ok: true, partial: undefined, data: { inside: { role: 'primary' } } });
        expect(seen.summary).toMatch(new RegExp(`^${product} \\d`));
        expect(view.redis(seen.data, '').facts.Role).toBe('Primary');
        const sent = (await cache.run('INFO commandstats')).match(/(?<=cmdstat_)[a-z]+/g);
        expect(sent.sort()).toEqual(['auth', 'config', 'info', 'ping']);
        await cache.untilInfo('connected_clients:1\r');
        expect(quietly(seen)).toBe('no-fault checkout confirmed');
        expect(ruledOutBy(seen)).toEqual(expect.arrayContaining(['dependency-down', 'cache-memory-full']));
        expect(ruledOutBy(seen)).not.toContain('access-denied');
      });

      it.each([
        ['noeviction', 'cache-memory-full', (cache) => cache.fill().then(() => limit(cache, 'noeviction'))],
        ['nothing to evict', 'cache-memory-full', (cache) => cache.fill().then(() => limit(cache, 'volatile-lru'))],
        ['a script that never ends', 'dependency-slow', (cache) => cache.runEndlessScript()],
        ['a slow load', 'dependency-down', (cache) => cache.reloadSlowly()],
        ['a failed save', 'database-read-only', (cache) => cache.loseDisk()],
        ['too few replicas', 'database-read-only', (cache) => cache.run('CONFIG SET min-replicas-to-write 1')],
      ])('gives %s the cause %s, as the words of its refusal do', async (_fault, cause, stage) => {
        const cache = await start();
        await stage(cache);
        const seen = await look(cache);
        expect(seen.ok).toBe(false);
        expect(verdictOf([asEvidence(seen)])).toBe(`${cause} cache confirmed`);
        const refusal = await cache.run('SET a b').catch(String);
        expect(verdictOf([logs(errors(refusal))])).toBe(`${cause} cache suspected`);
      });

      it.each([
        ['killed', 'dependency-down', (cache) => cache.kill()],
        ['suspended', 'dependency-slow', (cache) => cache.suspend()],
        ['paused', 'dependency-slow', (cache) => cache.run('CLIENT PAUSE 60000 ALL')],
        ['out of connections', 'database-connections-exhausted', (cache) => cache.hoardConnections()],
      ])('finds a server that is %s', async (_fault, cause, stage) => {
        const cache = await start();
        await stage(cache);
        const started = performance.now();
        const seen = await look(cache);
        expect(performance.now() - started).toBeLessThan(8000);
        expect(seen.ok).toBe(false);
        expect(verdictOf([asEvidence(seen)])).toBe(`${cause} cache confirmed`);
      });

      it('makes no claim when its own time runs out', async () => {
        const cache = await start();
        cache.suspend();
        const signal = AbortSignal.timeout(100);
        await expect(lookAt(cache.url('monitor'), { signal })).rejects.toThrow('time ran out');
      });

      it.each(['allkeys-lru', 'volatile-lru'])('passes a cache that evicts at its limit under %s', async (policy) => {
        const cache = await start();
        await limit(cache, policy);
        for (let n = 0; n < 500; n++) await cache.run(`SET page:${n} ${'x'.repeat(10_000)} EX 600`);
        expect(await cache.run('INFO stats')).toMatch(/evicted_keys:[1-9]/);
        expect(quietly(await look(cache))).toBe('no-fault checkout confirmed');
      });

      it('passes once there is room again, though its totals still count the refusals', async () => {
        const cache = await start();
        await cache.fill();
        await limit(cache, 'noeviction');
        await expect(cache.run('SET a b')).rejects.toThrow('OOM');
        await limit(cache, 'noeviction', '64mb');
        expect(await look(cache)).toMatchObject({ ok: true, data: { inside: { recent: { refusedForMemory: 0 } } } });
      });

      it('blames a replica only when writes are sent to it', async () => {
        const [cache, primary] = await Promise.all([start(), start()]);
        await cache.follow(primary);
        const seen = await look(cache);
        expect(quietly(seen)).toBe('no-fault checkout confirmed');
        expect(verdictOf([asEvidence(seen), logs(errors(SAID.readOnly))])).toBe('database-read-only cache confirmed');
        const refusing = await lookDuring(cache, 'SET a b');
        expect(refusing.ok).toBe(true);
        expect(verdictOf([asEvidence(refusing)])).toBe('database-read-only cache suspected');

        await primary.kill();
        await cache.untilInfo('master_link_status:down');
        expect(verdictOf([asEvidence(await look(cache))])).toBe('database-replication-lag cache suspected');
        await cache.run('CONFIG SET replica-serve-stale-data no');
        expect(verdictOf([asEvidence(await look(cache))])).toBe('dependency-down cache confirmed');
        expect(verdictOf([logs(errors(await cache.run('GET a').catch(String)))])).toBe(
          'dependency-down cache suspected',
        );
      });

      it('finds paused writes, and does not take an idle worker for them', async () => {
        const cache = await start();
        const [worker, writer] = await Promise.all([cache.session(), cache.session()]);
        worker.sendCommand(['BLPOP', 'jobs', '0']).catch(() => undefined);
        await cache.untilInfo('blocked_clients:1');
        expect(quietly(await look(cache))).toBe('no-fault checkout confirmed');

        await cache.run('CLIENT PAUSE 60000 WRITE');
        writer.set('a', 'b').catch(() => undefined);
        await cache.untilInfo('blocked_clients:2');
        const seen = await look(cache);
        expect(verdictOf([asEvidence(seen), logs(errors(SAID.timeout))])).toBe('dependency-slow cache confirmed');
        // Only Valkey says that it is paused.
        expect(seen.ok).toBe(product === 'Redis');
      });

      it('takes a wrong password for its own gap unless the logs agree, and never quotes it', async () => {
        const { port } = await start();
        const seen = await lookAt(`redis://monitor:Zq81-wrong@127.0.0.1:${port}`);
        expect([seen.status, seen.ok]).toEqual(['failed', undefined]);
        expect(JSON.stringify(seen)).not.toContain('Zq81');
        expect(quietly(seen)).toBe('inconclusive checkout suspected');
        expect(verdictOf([asEvidence(seen), logs(errors('AccessDenied: s3'))])).toBe(
          'access-denied checkout suspected',
        );
        expect(verdictOf([asEvidence(seen), logs(errors(SAID.login))])).toBe('access-denied cache confirmed');
        expect((await lookAt(`valkey://127.0.0.1:${port}`)).data.reply).toMatch(/^NOAUTH/);
      });

      it('logs in with a password alone', async () => {
        const cache = await start();
        await cache.run('ACL SETUSER default on >a/b#c +info +ping');
        expect((await lookAt(`redis://:a%2Fb%23c@127.0.0.1:${cache.port}/2`)).ok).toBe(true);
      });

      it('does not repeat a password that the server quotes', async () => {
        const port = await freePort();
        const args = ['--bind', '127.0.0.1', '--port', String(port), '--rename-command', 'AUTH', ''];
        const server = workshop.run(findProgram(program), args, { log: 'no-auth.log' });
        await server.ready(async () => expect((await lookAt(`redis://127.0.0.1:${port}`)).ok).toBe(true));
        const seen = await lookAt(`redis://:${'Zq81'.repeat(60)}@127.0.0.1:${port}`);
        expect(seen.data.reply).toBe("ERR unknown command 'AUTH'");
      });

      it.each(['info', 'ping'])('says what a missing +%s hides, and neither passes nor fails', async (grant) => {
        const cache = await start();
        await cache.run(`ACL SETUSER monitor -${grant}`);
        const seen = await look(cache);
        expect([seen.ok, seen.partial]).toEqual([undefined, expect.stringMatching(/was refused \(NOPERM.* hides/)]);
        expect(quietly(seen)).toBe('no-fault checkout suspected');
        expect(ruledOutBy(seen)).toEqual([]);
      });

      it('speaks for no other node of a cluster', async () => {
        const bus = String(await freePort());
        const seen = await look(await start('--cluster-enabled', 'yes', '--cluster-port', bus));
        expect(seen.partial).toMatch(/one node of a cluster/);
        expect(ruledOutBy(seen)).toEqual([]);
      });
    });

    // Not every build of Valkey has TLS.
    if (product !== 'Redis') return;
    it('verifies the certificate and its name', async () => {
      const { cert, key } = selfSignedCertificate(30);
      const [certFile, keyFile, port] = [workshop.path('cert.pem'), workshop.path('key.pem'), await freePort()];
      writeFileSync(certFile, cert);
      writeFileSync(keyFile, key);
      const settings = `--tls-port ${port} --tls-cert-file ${certFile} --tls-key-file ${keyFile} --tls-auth-clients no`;
      const cache = await start(...settings.split(' '));
      const urlOf = (scheme, host) => cache.url('monitor').replace(/^redis(.*@).*/, `${scheme}$1${host}:${port}`);

      expect((await lookAt(urlOf('rediss', 'localhost'))).data.error).toMatchObject({ kind: 'tls' });
      const plain = await lookAt(urlOf('redis', 'localhost'));
      const { cause, gaps } = diagnosisOf([endpoint('/orders'), asEvidence(plain)]);
      expect([cause, gaps[0].nextCheck]).toEqual(['inconclusive', expect.stringContaining('rediss://')]);

      // Node reads further authorities only as it starts.
      const script = `
        const { redisProbe } = await import('./kinds/redis/check.ts');
        for (const url of process.argv.slice(1)) {
          const { data } = await redisProbe('cache', { url }).look({ signal: new AbortController().signal });
          console.log(data.error?.code ?? data.result);
        }`;
      const urls = [urlOf('rediss', 'localhost'), urlOf('valkeys', '127.0.0.1')];
      const env = { ...process.env, NODE_EXTRA_CA_CERTS: certFile };
      const args = ['--import', 'tsx', '--input-type=module', '-e', script, ...urls];
      const { stdout } = await promisify(execFile)(process.execPath, args, { env });
      expect(stdout).toBe('answered\nERR_TLS_CERT_ALTNAME_INVALID\n');
    });
  });
}
