import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import * as z from 'zod';
import { Partition } from '../../../functions/storage/control.ts';
import { startDatabase } from '../../support/database.ts';
import { blackboardSuite } from './blackboard-suite.ts';

let database;
beforeAll(async () => {
  database = await startDatabase();
});
afterAll(() => database.stop());

describe('the blackboard on dynalite', () => {
  blackboardSuite(() => ({ client: database.client, table: database.tables.blackboard }));
});

describe('a partition of Control', () => {
  const numbers = (name) =>
    new Partition({ client: database.client, table: database.tables.control }, name, z.number());

  it('loses no update among twenty at once', async () => {
    await Promise.all(Array.from({ length: 20 }, () => numbers('race').update('count', (count = 0) => count + 1)));
    expect(await numbers('race').get('count')).toBe(20);
  });

  it('pages by key, newest first, within its own partition', async () => {
    for (const n of [1, 2, 3, 4]) await numbers('list').put(`k${n}`, n);
    await numbers('list#other').put('k9', 9);
    await numbers('list').update('k2', () => null);
    expect(await numbers('list').list({ limit: 1 })).toEqual([4]);
    expect(await numbers('list').list({ before: 'k4' })).toEqual([3, 1]);
  });
});
