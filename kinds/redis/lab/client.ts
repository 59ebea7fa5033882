import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '@redis/client';
import type { LabClient } from '../../../local/lab/service-settings.ts';

const PATIENCE_MS = 1500;
/** A command that ran out of time keeps its connection this long, as it would in a pool. */
const LINGER_MS = 10_000;

/** Each order logs in anew and writes one key, so it meets a changed password or a full server at once. */
export const connect: LabClient = (url) => async () => {
  const client = createClient({ url, RESP: 2, disableClientInfo: true, socket: { reconnectStrategy: false } });
  client.on('error', () => undefined);
  const order = client.connect().then(() => client.set('last-order', Date.now()));
  const ended = order.catch(() => undefined);
  void Promise.race([ended, sleep(LINGER_MS)]).then(() => client.isOpen && client.destroy());
  // The driver has no limit on the wait for a reply.
  const late = sleep(PATIENCE_MS).then(() => Promise.reject(new Error('Redis command timed out')));
  return Promise.race([order, late]);
};
