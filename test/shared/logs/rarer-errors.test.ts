import { describe, expect, it } from 'vitest';
import { createClassifier } from '../../../shared/logs/classify.ts';
import { lines } from '../../../shared/logs/signatures/signature.ts';
import { signatureNamed } from '../../../shared/logs/signatures.ts';
import { storeThatSays } from '../../../shared/logs/stores.ts';
import { FALSE_ALARMS, LOOKALIKES, RARER_ERRORS } from './rarer-errors.ts';
import { recordsIn } from './records.ts';

const kindsOf = (record) => recordsIn(record.split('⏎')).map(createClassifier());

describe.each(Object.entries(RARER_ERRORS))('%s', (cause, examples) => {
  it.each(lines(examples))('%s', (record) => {
    expect(kindsOf(record).map(({ signature }) => signatureNamed(signature)?.cause)).toEqual([cause]);
  });
});

it.each(lines(LOOKALIKES))('names no cause for the error %s', (record) => {
  expect(kindsOf(record)).toMatchObject([{ level: 'error', signature: undefined }]);
});

it.each(lines(FALSE_ALARMS))('sees no fault in %s', (record) => {
  expect(kindsOf(record)).toMatchObject([{ level: expect.stringMatching(/info|warn/), signature: undefined }]);
});

it.each([
  ['/srv/node_modules/mysql2/lib/connection.js', 'mysql'],
  ['/srv/node_modules/.pnpm/pg@8.1.0/node_modules/pg/lib/client.js', 'postgres'],
  ['/srv/node_modules/@redis/client/dist/socket.js', 'redis'],
  ['/srv/node_modules/amqplib/lib/channel.js', 'rabbitmq'],
  ['/srv/mysql-admin/node_modules/axios/lib/http.js', undefined],
])('takes a reset above a frame in %s to come from %s', (file, type) => {
  const [{ text }] = recordsIn(['Error: read ECONNRESET', `    at send (${file}:1:2)`]);
  expect(storeThatSays(text)?.type).toBe(type);
});
