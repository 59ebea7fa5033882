import { createServer } from 'node:net';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mysqlProbe } from '../../../kinds/mysql/check.ts';
import { adviceOnGreeting, readGreeting } from '../../../kinds/mysql/greeting.ts';
import { listening, lookWith } from '../../support/looks.ts';

const SEEDED = { seed: 3306, numRuns: 500 };
const packet = (body) => Buffer.concat([Buffer.from([body.length, 0, 0, 0]), Buffer.from(body, 'latin1')]);
const hello = (version, flags = '\xff\xff') => packet(`\x0a${version}\0\x07\0\0\0saltsalt\0${flags}`);
const refusal = (errno) => packet(`\xff${String.fromCharCode(errno & 0xff, errno >> 8)}No`);

it('reads the version, and whether TLS is offered', () => {
  expect(readGreeting(hello('8.4.2'))).toEqual({ version: '8.4.2', offersTls: true });
  expect(readGreeting(hello('5.5.5-10.11.9-MariaDB', '\xff\xf7'))).toEqual({
    version: '10.11.9-MariaDB',
    offersTls: false,
  });
});

it.each([
  [1040, 'no connection to spare'],
  [1129, 'blocked this host'],
  [1130, 'does not let this host'],
])('warns of error %i in place of a greeting', (errno, words) => {
  expect(adviceOnGreeting(refusal(errno))).toMatch(new RegExp(`${words}.*type: mysql`));
});

it.each(['', 'SSH-2.0-OpenSSH_9.2\r\n', '220 mail ESMTP\r\n', '-DENIED Redis is running in protected mode\r\n'])(
  'has no advice on %j',
  (greeting) => expect(adviceOnGreeting(Buffer.from(greeting))).toBeUndefined(),
);

it('takes neither noise nor part of a greeting for one', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 100 }), (bytes) => adviceOnGreeting(bytes) === undefined),
    SEEDED,
  );
  const whole = hello('8.0.36');
  expect([...whole.keys()].filter((length) => readGreeting(whole.subarray(0, length)))).toEqual([]);
});

async function lookAtServerThat(behave) {
  const port = await listening(createServer(behave));
  return lookWith(mysqlProbe('catalog', { type: 'mysql', url: `mysql://app:secret@127.0.0.1:${port}` }));
}

it.each([
  [1040, 'full'],
  [1129, 'auth'],
  [1130, 'auth'],
  [1053, 'starting'],
  [9001, 'error'],
])('the probe takes error %i in place of a greeting for %s', async (errno, result) => {
  expect(await lookAtServerThat((socket) => socket.end(refusal(errno)))).toMatchObject({ ok: false, data: { result } });
});

it('the probe does not call a server down that answers with another error', async () => {
  await expect(lookAtServerThat((socket) => socket.end(refusal(1105)))).rejects.toThrow('the server is up');
});

it('the probe takes a port that hangs up for one with nothing behind it', async () => {
  expect((await lookAtServerThat((socket) => socket.end())).data.result).toBe('refused');
});
