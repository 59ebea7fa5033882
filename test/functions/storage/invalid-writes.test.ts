import { randomUUID } from 'node:crypto';
import { runInNewContext } from 'node:vm';
import { afterAll, beforeAll, expect, it } from 'vitest';
import * as z from 'zod';
import { Blackboard, InvalidWriteError } from '../../../library/blackboard.ts';
import { fitEvidence } from '../../../shared/evidence/fit.ts';
import { startDatabase } from '../../support/database.ts';

let database;
beforeAll(async () => {
  database = await startDatabase();
});
afterAll(() => database.stop());

const schema = z.object({ room: z.string(), data: z.unknown() });
const open = (id = randomUUID(), more = {}) =>
  Blackboard.open({ client: database.client, table: database.tables.blackboard, id, schema, ...more });

async function expectRefused(write, message, more) {
  const board = await open(undefined, more);
  const error = await write(board).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InvalidWriteError);
  expect(error.message).toContain(message);
  expect((await open(board.id)).entries).toEqual([]);
}

class Point {
  x = 1;
  get double() {
    return this.x * 2;
  }
}
class Price {
  currency = 'EUR';
  #cents = 5;
  get cents() {
    return this.#cents;
  }
}
class Counter {
  #count = 0;
  next() {
    return ++this.#count;
  }
}
const cycle = {};
cycle.self = cycle;
const shared = { a: 1 };

it.each([
  [new Map([['a', 1]]), ' is a Map'],
  [new Set([1]), ' is a Set'],
  [Number.NaN, ' is NaN'],
  [-Infinity, ' is -Infinity'],
  [1n, ' is a BigInt'],
  [() => {}, ' is a Function'],
  [Symbol('s'), ' is a Symbol'],
  [/a/, ' is a RegExp'],
  [new Error('no'), ' is an Error'],
  [Promise.resolve(1), ' is a Promise'],
  [new Uint8Array(1), ' is binary data'],
  [Buffer.from('a'), ' is binary data'],
  [new Date('never'), ' is an invalid Date'],
  [[1, undefined], '[1] is undefined'],
  [new Array(2), '[0] is undefined'],
  [Object.assign([1], { total: 1 }), '.total is a named property'],
  [{ [Symbol('s')]: 1 }, ' has the key Symbol(s)'],
  [cycle, '.self refers back'],
  [new Price(), ' (Price) has private'],
  [new Counter(), ' (Counter) has private'],
  [Object.create({ a: 1 }), ' (Object) has private or inherited'],
  [{ toJSON: () => undefined }, ' is undefined'],
  [{ toJSON: () => ({ n: Number.NaN }) }, '.n is NaN'],
])('refuses a value that JSON would change, and says where it is (%#)', (value, message) =>
  expectRefused(
    (board) => board.write('agent', { room: 'Focus', data: { list: [value] } }),
    `"data".list[0]${message}`,
  ),
);

it.each([
  ['an async decision', (board) => board.writeIf('agent', async () => ({ room: 'Focus' })), 'cannot be async'],
  ['an async decision that fails', (board) => board.writeIf('agent', () => Promise.reject(new Error())), 'async'],
  ['fields in place of a decision', (board) => board.writeIf('agent', { room: 'Focus' }), 'takes a function'],
  ['a decision of true', (board) => board.writeIf('agent', () => true), 'must be an object'],
  ['no writer', (board) => board.write(undefined, { room: 'Focus' }), 'The writer must be a string'],
  ['a number as the writer', (board) => board.write(7, { room: 'Focus' }), 'The writer must be a string'],
  ['no fields', (board) => board.write('agent'), 'must be an object'],
  ['fields in a Map', (board) => board.write('agent', new Map([['room', 'Focus']])), 'got Map'],
  ['fields in a list', (board) => board.write('agent', []), 'got Array'],
  ['a toJSON that throws', (board) => board.write('agent', { data: { toJSON: () => null.x } }), 'cannot be read'],
  [
    'nesting without end',
    (board) => board.write('agent', { data: JSON.parse('['.repeat(9000) + ']'.repeat(9000)) }),
    'nested more than',
  ],
])('refuses %s', (_name, write, message) => expectRefused(write, message));

it.each([
  [{ redact: async (value) => value }, 'after redact, "data" is a Promise'],
  [{ now: () => new Date('never') }, 'invalid Date'],
])('refuses what an option spoils (%#)', (more, message) =>
  expectRefused((board) => board.write('agent', { data: 1 }), message, more),
);

it.each([
  [{ a: 1, b: undefined }],
  [new Date(0)],
  [new URL('https://example.com/')],
  [Object.assign(new Map(), { toJSON: () => ({ a: 1 }) })],
  [new Point()],
  [Object.assign(Object.create(null), { a: 1 })],
  [runInNewContext('({ list: [1], at: new Date(0) })')],
  [JSON.parse('{"__proto__":{"a":1}}')],
  [[shared, shared]],
  [[-0, null, '\ud800']],
])('stores what JSON keeps, as JSON gives it (%#)', async (data) => {
  const board = await open();
  await board.write('agent', { data, room: undefined });
  const read = await open(board.id);
  expect(JSON.stringify(read.state)).toBe(JSON.stringify({ data }));
  expect(read.audit().ok).toBe(true);
});

it('takes any falsy decision as declining', async () => {
  const board = await open();
  for (const nothing of [undefined, null, false]) expect(await board.writeIf('agent', () => nothing)).toBe(false);
});

it("keeps a probe's evidence that holds what JSON cannot", async () => {
  const board = await open();
  await board.write('tool', { data: fitEvidence({ data: { rows: [[Number.NaN, undefined, 1]] } }) });
  expect(board.state.data).toEqual({ data: { rows: [[null, null, 1]] } });
});
