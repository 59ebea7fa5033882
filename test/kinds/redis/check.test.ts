import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { redisProbe } from '../../../kinds/redis/check.ts';
import { listening, lookWith } from '../../support/looks.ts';

const lookAt = async (server, scheme = 'redis') =>
  lookWith(redisProbe('cache', { type: 'redis', url: `${scheme}://:Zq81@127.0.0.1:${await listening(server)}` }));

it('connects once to a server that hangs up', async () => {
  let connections = 0;
  const seen = await lookAt(
    createServer((socket) => {
      connections++;
      socket.resume().end();
    }),
  );
  await sleep(300);
  expect([seen.ok, seen.data.error.kind, connections]).toEqual([false, 'reset', 1]);
});

it.each([
  ['a web server', (socket) => socket.on('data', () => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'))],
  ['an echo', (socket) => socket.pipe(socket)],
])('neither passes nor blames %s at its address', async (_what, serve) => {
  await expect(lookAt(createServer(serve))).rejects.toThrow("does not speak Redis's protocol");
});

it('gives up on a TLS handshake that is never answered, and closes its socket', async () => {
  let closed;
  const server = createServer((socket) => {
    closed = new Promise((resolve) => socket.resume().on('close', resolve));
  });
  expect((await lookAt(server, 'rediss')).data.error.kind).toBe('timeout');
  await closed;
});
