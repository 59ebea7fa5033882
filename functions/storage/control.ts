import { randomUUID } from 'node:crypto';
import {
  type AttributeValue,
  DeleteItemCommand,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
} from '@aws-sdk/client-dynamodb';
import type * as z from 'zod';
import { isNamed } from '../../shared/errors.ts';
import { backoff } from './backoff.ts';
import type { Table } from './insert-only.ts';

type Item = Record<string, AttributeValue>;

/** Rows of one kind in the `Control` table. IAM grants go by the partition's name, up to any `#`. */
export class Partition<Row> {
  readonly #table: Table;
  readonly #name: string;
  readonly #schema: z.ZodType<Row>;
  /** What `get` last found, which an `update` tries before it reads. */
  readonly #lastRead = new Map<string, Item | undefined>();

  constructor(table: Table, name: string, schema: z.ZodType<Row>) {
    this.#table = table;
    this.#name = name;
    this.#schema = schema;
  }

  async get(key: string): Promise<Row | undefined> {
    const item = await this.#read(key);
    this.#lastRead.set(key, item);
    return item && this.#parse(item);
  }

  async put(key: string, row: Row): Promise<void> {
    const { client, table } = this.#table;
    await client.send(new PutItemCommand({ TableName: table, Item: this.#item(key, row) }));
  }

  async delete(key: string): Promise<void> {
    const { client, table } = this.#table;
    await client.send(new DeleteItemCommand({ TableName: table, Key: this.#key(key) }));
  }

  /**
   * Replaces a row with what `change` makes of it, unless someone else changed it first: then `change` is asked
   * again. `null` deletes the row and `undefined` leaves it. Returns the row as it stands afterwards.
   *
   * A write whose reply was lost can be overtaken before it is checked, so `change` must recognise its own work.
   * `likelyNew` saves the first read where there is no row.
   */
  async update(
    key: string,
    change: (row: Row | undefined) => Row | null | undefined,
    { likelyNew = false } = {},
  ): Promise<Row | undefined> {
    const pause = backoff(`${this.#name} ${key}`);
    let guessed = likelyNew || this.#lastRead.has(key);
    let current = guessed ? this.#lastRead.get(key) : await this.#read(key);
    this.#lastRead.delete(key);
    for (; ; guessed = false) {
      const row = current && this.#parse(current);
      const next = change(row);
      const leaves = next === undefined || (next === null && !current);
      if (leaves && !guessed) return row;
      const item = next === null || next === undefined ? undefined : this.#item(key, next);
      if (!leaves && (await this.#swap(key, current, item))) return next ?? undefined;
      await pause();
      current = await this.#read(key);
      if (item && current?.version?.S === item.version?.S) return next ?? undefined;
    }
  }

  /** By key, descending; `before` continues from a key. */
  async list({ limit, before }: { limit?: number; before?: string } = {}): Promise<Row[]> {
    return [...(await this.#query(before ? ' AND sk < :a' : '', before ? [before] : [], limit)).values()];
  }

  /** Every row, by key. */
  all(): Promise<Map<string, Row>> {
    return this.#query('', []);
  }

  /** The rows from one key to another, by key. */
  between(first: string, last: string): Promise<Map<string, Row>> {
    return this.#query(' AND sk BETWEEN :a AND :b', [first, last]);
  }

  async #query(range: string, [a, b]: string[], limit?: number): Promise<Map<string, Row>> {
    const rows = new Map<string, Row>();
    let start: Item | undefined;
    do {
      const page = await this.#table.client.send(
        new QueryCommand({
          TableName: this.#table.table,
          KeyConditionExpression: `pk = :pk${range}`,
          ExpressionAttributeValues: {
            ':pk': { S: this.#name },
            ...(a && { ':a': { S: a } }),
            ...(b && { ':b': { S: b } }),
          },
          ScanIndexForward: false,
          ConsistentRead: true,
          Limit: limit && limit - rows.size,
          ExclusiveStartKey: start,
        }),
      );
      for (const item of page.Items ?? []) rows.set(item.sk?.S ?? '', this.#parse(item));
      start = page.LastEvaluatedKey;
    } while (start && rows.size !== limit);
    return rows;
  }

  async #swap(key: string, from: Item | undefined, to: Item | undefined): Promise<boolean> {
    const { client, table } = this.#table;
    const unchanged = from?.version
      ? { ConditionExpression: 'version = :version', ExpressionAttributeValues: { ':version': from.version } }
      : { ConditionExpression: 'attribute_not_exists(version)' };
    try {
      if (to) await client.send(new PutItemCommand({ TableName: table, Item: to, ...unchanged }));
      else await client.send(new DeleteItemCommand({ TableName: table, Key: this.#key(key), ...unchanged }));
      return true;
    } catch (error) {
      if (isNamed(error, 'ConditionalCheckFailedException')) return false;
      throw error;
    }
  }

  async #read(key: string): Promise<Item | undefined> {
    const { client, table } = this.#table;
    const reply = await client.send(
      new GetItemCommand({ TableName: table, Key: this.#key(key), ConsistentRead: true }),
    );
    return reply.Item;
  }

  #key(key: string): Item {
    return { pk: { S: this.#name }, sk: { S: key } };
  }

  #item(key: string, row: Row): Item {
    return { ...this.#key(key), version: { S: randomUUID() }, json: { S: JSON.stringify(row) } };
  }

  #parse(item: Item): Row {
    return this.#schema.parse(JSON.parse(item.json?.S ?? 'null'));
  }
}
