import { randomUUID } from 'node:crypto';
import { DeleteItemCommand, GetItemCommand, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { Blackboard } from '../../../functions/storage/blackboard.ts';
import { overwritesIn } from '../../../shared/blackboard/entry.ts';

const schema = z.object({
  member: z.string(),
  room: z.string(),
  tier: z.string(),
  hours: z.number(),
  price_cents: z.number(),
  booking_id: z.number(),
  'guest:*': z.number(),
});

/** The blackboard's behaviour on any DynamoDB engine. `table()` gives `{client, table}` once the tests run. */
export function blackboardSuite(table) {
  const open = (id, more) => Blackboard.open({ ...table(), id, schema, ...more });
  const keyOf = (board, write) => ({
    TableName: table().table,
    Key: { id: { S: board.id }, write: { N: `${write}` } },
  });
  const seqs = (entries) => entries.map((entry) => entry.seq);

  async function booking() {
    const board = await open(randomUUID());
    await board.write('supervisor', { member: 'm1' });
    await board.write('booking_agent', { room: 'Focus', tier: 'pro', hours: 3, price_cents: 6000 });
    await board.write('booking_agent', { room: 'Studio', tier: 'pro', hours: 3, price_cents: 9600 });
    await board.write('booking_agent', { booking_id: 1 });
    return board;
  }

  it('keeps every value that a field has had, and the last as the state', async () => {
    const board = await open((await booking()).id);
    expect(seqs(board.entries)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect(seqs(board.historyOf('price_cents'))).toEqual([5, 9]);
    expect(seqs(board.historyOf('room'))).toEqual([2, 6]);
    expect(board.state).toEqual({
      member: 'm1',
      room: 'Studio',
      tier: 'pro',
      hours: 3,
      price_cents: 9600,
      booking_id: 1,
    });

    await board.write('booking_agent', { tier: 'pro' });
    expect(board.entries.at(-1)).toMatchObject({ seq: 11, writer: 'booking_agent', field: 'tier', value: 'pro' });
    expect(board.audit()).toEqual({ ok: true, firstBadSeq: null });
  });

  it("tells a writer's correction from another writer's overwrite", async () => {
    const board = await booking();
    await board.write('supervisor', { room: 'Focus' });
    expect([...overwritesIn(board.entries)]).toEqual([
      [6, { kind: 'correction', replaces: 2 }],
      [9, { kind: 'correction', replaces: 5 }],
      [11, { kind: 'conflict', replaces: 6 }],
    ]);
  });

  it('leaves no gap, loss or repeat among twenty writers', async () => {
    const id = randomUUID();
    const writers = await Promise.all(Array.from({ length: 20 }, () => open(id)));
    await Promise.all(writers.map((board, n) => board.write(`writer-${n}`, { [`guest:${n}`]: n, hours: n })));

    const board = await open(id);
    expect(seqs(board.entries)).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
    expect(board.all('guest').sort((a, b) => a - b)).toEqual([...writers.keys()]);
    expect(board.audit().ok).toBe(true);
  });

  it('lets exactly one of several writers act on the same state', async () => {
    const id = randomUUID();
    const writers = await Promise.all(Array.from({ length: 8 }, () => open(id)));
    const claim = (board, n) =>
      board.writeIf('agent', (state) => (state.booking_id ? undefined : { booking_id: n + 1 }));
    const won = await Promise.all(writers.map(claim));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect((await open(id)).entries).toMatchObject([{ value: won.indexOf(true) + 1 }]);
  });

  it.each([
    ['is sent again', (send) => send().then(send)],
    ['throws', (send) => send().then(() => Promise.reject(new Error('socket hang up')))],
  ])('writes once when the reply is lost and the call %s', async (_how, lose) => {
    const { client } = table();
    const send = (command) => (command.input.Statement ? lose(() => client.send(command)) : client.send(command));
    const board = await open(randomUUID(), { client: { send } });
    expect(await board.writeIf('agent', (state) => (state.booking_id ? undefined : { booking_id: 1 }))).toBe(true);
    expect((await open(board.id)).entries).toHaveLength(1);
  });

  it.each([
    [{ colour: 'red' }, /no field "colour"/],
    [{ room: 'Focus', hours: 'three' }, /"hours"/],
    [{ room: 'é'.repeat(17_000) }, /the most is 32768/],
  ])('writes nothing of a write that it refuses (%#)', async (fields, message) => {
    const board = await open(randomUUID());
    await expect(board.write('agent', fields)).rejects.toThrow(message);
    expect((await open(board.id)).entries).toEqual([]);
  });

  it('reads a log that is longer than one page', async () => {
    const board = await open(randomUUID());
    for (let n = 0; n < 40; n++) await board.write('agent', { room: `${n}`.repeat(15_000) });
    expect((await open(board.id)).head).toEqual(board.head);
  });

  it('names the first stored entry that was changed or removed', async () => {
    const board = await booking();
    const { client, table: TableName } = table();
    const { Item } = await client.send(new GetItemCommand(keyOf(board, 3)));
    const entries = { S: Item.entries.S.replace(':9600', ':1') };
    await client.send(new PutItemCommand({ TableName, Item: { ...Item, entries } }));
    expect((await open(board.id)).audit()).toMatchObject({ ok: false, firstBadSeq: 9 });

    await client.send(new DeleteItemCommand(keyOf(board, 2)));
    expect((await open(board.id)).audit()).toMatchObject({ ok: false, firstBadSeq: 2 });
  });

  it('names a stored entry that has gained a key', async () => {
    const board = await booking();
    const { client, table: TableName } = table();
    const { Item } = await client.send(new GetItemCommand(keyOf(board, 4)));
    const entries = { S: Item.entries.S.replace('"seq"', '"approvedBy":"ana","seq"') };
    await client.send(new PutItemCommand({ TableName, Item: { ...Item, entries } }));
    expect((await open(board.id)).audit()).toMatchObject({ ok: false, firstBadSeq: 10 });
  });

  it('sees a cut tail only with a seal', async () => {
    const board = await booking();
    await table().client.send(new DeleteItemCommand(keyOf(board, 4)));
    const cut = await open(board.id);
    expect(cut.audit().ok).toBe(true);
    expect(cut.audit(board.head)).toMatchObject({ ok: false, firstBadSeq: 10 });
  });
}
