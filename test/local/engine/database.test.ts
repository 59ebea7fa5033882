import { createRequire } from 'node:module';
import { expect, it, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { Partition } from '../../../functions/storage/control.ts';
import { startDatabase } from '../../support/database.ts';

const require = createRequire(import.meta.url);
const { Level } = createRequire(require.resolve('dynalite'))('level');

it.each([
  ['finds nothing', 'empty', undefined, 0],
  ['reads to the end', 'full', undefined, 40],
  ['stops at its limit', 'full', 3, 3],
])("closes LevelDB's iterator after a query that %s", async (_how, name, limit, found) => {
  const { client, tables, stop } = await startDatabase();
  onTestFinished(stop);
  const partition = (pk) => new Partition({ client, table: tables.control }, pk, z.number());
  for (let n = 0; n < 40; n++) await partition('full').put(`${n}`, n);

  const values = vi.spyOn(Level.prototype, 'values');
  onTestFinished(() => values.mockRestore());
  expect(await partition(name).list({ limit })).toHaveLength(found);
  const [{ value: iterator }] = values.mock.results;
  await vi.waitFor(() => expect(iterator.next()).rejects.toMatchObject({ code: 'LEVEL_ITERATOR_NOT_OPEN' }), 5000);
});

it('lets one of many writers at once take each key, and has stored a row before it says so', async () => {
  const { direct, tables, stop } = await startDatabase();
  onTestFinished(stop);
  const rows = new Partition({ client: direct, table: tables.control }, 'rows', z.number());
  const take = async (n) => {
    const winner = await rows.update(`${n % 5}`, (taken) => (taken === undefined ? n : undefined), { likelyNew: true });
    expect(await rows.get(`${n % 5}`)).toBe(winner);
    return winner;
  };
  const winners = await Promise.all(Array.from({ length: 50 }, (_, n) => take(n)));
  expect(new Set(winners)).toEqual(new Set(await rows.list()));
  expect(new Set(winners).size).toBe(5);
});
