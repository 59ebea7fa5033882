import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { createServer as createTcpServer } from 'node:net';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { networkErrorOf } from '../../../functions/probes/network-error.ts';
import { endpointProbes } from '../../../kinds/http/check.ts';
import { tcpProbe } from '../../../kinds/tcp/check.ts';
import { selfSignedCertificate } from '../../../local/lab/certificate.ts';
import { freePort } from '../../../local/lab/ports.ts';
import { listening, lookWith, serviceWith } from '../../support/looks.ts';

const serving = async (handler) => `http://127.0.0.1:${await listening(createServer(handler))}`;
const check = (url, expected, context) =>
  lookWith(endpointProbes(serviceWith({ endpoints: [{ url, expect: expected }] }))[0], context);
const redirectTo = (location) => (_, response) => response.writeHead(302, { location }).end();

describe('an endpoint', () => {
  it('that answers 503 is reachable and not ok', async () => {
    const url = await serving((_, response) => response.writeHead(503).end('no \u001b[31mdatabase'));
    expect(await check(url, { bodyIncludes: 'orders' })).toMatchObject({
      status: 'found',
      ok: false,
      data: {
        reachable: true,
        statusCode: 503,
        latencyMs: expect.any(Number),
        unmet: ['status'],
        body: 'no [31mdatabase',
      },
    });
  });

  it('that refuses is a finding, with no latency', async () => {
    const seen = await check(`http://127.0.0.1:${await freePort()}/`);
    expect(seen).toMatchObject({ status: 'found', ok: false, data: { reachable: false, error: { kind: 'refused' } } });
    expect(seen.data.latencyMs).toBeUndefined();
  });

  it.each([
    [undefined, []],
    [{ status: 200, bodyIncludes: 'año', bodyExcludes: 'lorem' }, []],
    [{ status: 204 }, ['status']],
    [{ bodyIncludes: 'orders' }, ['body']],
    [{ bodyExcludes: 'placeholder' }, ['body']],
    [{ maxLatencyMs: 5 }, ['latency']],
  ])('is held to %j', async (expected, unmet) => {
    const url = await serving((_, response) => setTimeout(() => response.end('placeholder año'), 30));
    expect(await check(url, expected)).toMatchObject({ ok: unmet.length === 0, data: { unmet } });
  });

  it('with an expired certificate fails on TLS', async () => {
    const port = await listening(createSecureServer(selfSignedCertificate(-1)));
    const { data } = await check(`https://127.0.0.1:${port}/`);
    expect(data).toMatchObject({ reachable: false, error: { kind: 'tls', code: 'CERT_HAS_EXPIRED' } });
  });

  it('is sent the password in its URL, which the evidence leaves out', async () => {
    const url = await serving((request, response) => response.end(request.headers.authorization));
    const seen = await check(url.replace('//', '//ana:hunter2@'), { bodyIncludes: btoa('ana:hunter2') });
    expect(seen.ok).toBe(true);
    expect(JSON.stringify(seen)).not.toContain('hunter2');
  });

  it('has its long body cut between words, so that no half of a secret escapes redaction', async () => {
    const url = await serving((_, response) =>
      response.writeHead(500).end(`${'x '.repeat(240)}postgres://app:hunter2@db`),
    );
    expect((await check(url)).data.body).toBe(`${'x '.repeat(240)}…`);
  });

  it('has a key of its own, with no query in it', () => {
    const endpoints = ['http://a/health?token=1', 'http://b/health', 'http://a/orders'].map((url) => ({ url }));
    const keys = endpointProbes(serviceWith({ endpoints })).map(({ key }) => key);
    expect(keys).toEqual(['endpoint:/health', 'endpoint:/health#2', 'endpoint:/orders']);
  });
});

describe('a redirect', () => {
  it('is followed to a configured origin, and to no other', async () => {
    let visits = 0;
    const other = await serving((_, response) => response.end(String(++visits)));
    const url = await serving(redirectTo(`${other}/inside`));

    expect(await check(url)).toMatchObject({ ok: false, data: { statusCode: 302, error: { kind: 'redirect' } } });
    expect(visits).toBe(0);

    const both = serviceWith({ endpoints: [{ url }], dependencies: { auth: { type: 'http', url: other } } });
    expect(await lookWith(endpointProbes(both)[0])).toMatchObject({ ok: true, data: { statusCode: 200 } });
  });

  it('is the answer when its status is expected', async () => {
    expect((await check(await serving(redirectTo('/')), { status: 302 })).ok).toBe(true);
  });

  it.each([
    ['/again', 'more than 5 redirects'],
    ['http://[', 'not a URL'],
    ['data:,hello', 'not a configured origin'],
  ])('to %s is given up', async (location, words) => {
    expect((await check(await serving(redirectTo(location)))).summary).toContain(words);
  });
});

describe('a hostile endpoint', () => {
  it('that hangs is a timeout, by the limit of the probe itself', async () => {
    const { data } = await check(await serving(() => undefined));
    expect(data).toMatchObject({ reachable: false, error: { kind: 'timeout' } });
  });

  it('that drips is cut off at the deadline, and what it sent counts', async () => {
    const deadline = new AbortController();
    const url = await serving((_, response) => {
      let drips = 0;
      const timer = setInterval(() => (++drips < 30 ? response.write('.') : deadline.abort()), 10);
      response.on('close', () => clearInterval(timer));
    });
    expect(await check(url, undefined, { signal: deadline.signal })).toMatchObject({
      ok: false,
      partial: 'the body was cut short',
      data: { reachable: true, statusCode: 200, error: { kind: 'timeout' }, unmet: ['latency'] },
    });
  });

  it('that sends 1 GB is hung up on, and the unread part proves nothing', async () => {
    let sent = 0;
    const mebibyte = Buffer.alloc(2 ** 20, 'x');
    function* gigabyte() {
      for (sent = 0; sent < 1024; sent++) yield mebibyte;
    }
    const url = await serving((_, response) => Readable.from(gigabyte(), { objectMode: false }).pipe(response));

    expect(await check(url)).toMatchObject({ ok: true, partial: expect.stringContaining('first 1024 KiB') });
    expect(sent).toBeLessThan(64);
    expect((await check(url, { bodyIncludes: 'orders' })).ok).toBeUndefined();
    expect((await check(url, { bodyExcludes: 'lorem' })).ok).toBeUndefined();
    expect((await check(url, { bodyExcludes: 'xxx' })).ok).toBe(false);
  });

  it.each([
    ['is not HTTP', 'SSH-2.0-OpenSSH\r\n'],
    ['switches protocols', 'HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n'],
    ['has endless headers', `HTTP/1.1 200 OK\r\nX: ${'x'.repeat(100_000)}\r\n\r\n`],
    ['stops in the middle', 'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf'],
  ])('whose answer %s fails the check', async (_, bytes) => {
    const port = await listening(createTcpServer((socket) => socket.once('data', () => socket.end(bytes))));
    const seen = await check(`http://127.0.0.1:${port}/`);
    expect(seen).toMatchObject({ status: 'found', ok: false });
    expect(seen.data.error.kind).not.toBe('timeout');
  });
});

describe('a TCP dependency', () => {
  const knock = (port) => lookWith(tcpProbe('cache', { type: 'tcp', host: '127.0.0.1', port }));

  it('passes while it listens and fails when it does not', async () => {
    expect(await knock(await listening(createTcpServer()))).toMatchObject({ ok: true, data: { reachable: true } });
    expect(await knock(await freePort())).toMatchObject({ ok: false, data: { error: { kind: 'refused' } } });
  });
});

describe('a network error', () => {
  const error = (code) => Object.assign(new Error(code), { code });

  it('from the resolver is a DNS failure', () => {
    expect(['ENOTFOUND', 'EAI_AGAIN'].map((code) => networkErrorOf(error(code)).kind)).toEqual(['dns', 'dns']);
  });

  it("of Pizarra's own making is a gap, not a finding", () => {
    expect(() => networkErrorOf(error('EMFILE'))).toThrow('EMFILE');
  });
});
