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
type Range = { readonly limit?: number; readonly before?: string };

/** Rows of one kind in the `Control` table. IAM grants go by the partition's name, up to any `#`. */
export class Partition<Row> {
  readonly #table: Table;
  readonly #name: string;
  readonly #schema: z.ZodType<Row>;

  constructor(table: Table, name: string, schema: z.ZodType<Row>) {
    this.#table = table;
    this.#name = name;
    this.#schema = schema;
  }

  async get(key: string): Promise<Row | undefined> {
    const item = await this.#read(key);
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
   * `likelyNew` saves the first read, and is only for a `change` that writes when there is no row.
   */
  async update(
    key: string,
    change: (row: Row | undefined) => Row | null | undefined,
    { likelyNew = false } = {},
  ): Promise<Row | undefined> {
    const pause = backoff(`${this.#name} ${key}`);
    let current = likelyNew ? undefined : await this.#read(key);
    for (;;) {
      const row = current && this.#parse(current);
      const next = change(row);
      if (next === undefined || (next === null && !current)) return row;
      const item = next === null ? undefined : this.#item(key, next);
      if (await this.#swap(key, current, item)) return next ?? undefined;
      await pause();
      current = await this.#read(key);
      if (item && current?.version?.S === item.version?.S) return next ?? undefined;
    }
  }

  /** By key, descending; `before` continues from a key. */
  async list(range: Range = {}): Promise<Row[]> {
    return (await this.entries(range)).map(([, row]) => row);
  }

  /** As `list`, with each row's key. */
  async entries({ limit, before }: Range = {}): Promise<[string, Row][]> {
    const rows: [string, Row][] = [];
    let start: Item | undefined;
    do {
      const page = await this.#table.client.send(
        new QueryCommand({
          TableName: this.#table.table,
          KeyConditionExpression: before ? 'pk = :pk AND sk < :before' : 'pk = :pk',
          ExpressionAttributeValues: { ':pk': { S: this.#name }, ...(before && { ':before': { S: before } }) },
          ScanIndexForward: false,
          ConsistentRead: true,
          Limit: limit && limit - rows.length,
          ExclusiveStartKey: start,
        }),
      );
      rows.push(...(page.Items ?? []).map((item): [string, Row] => [item.sk?.S ?? '', this.#parse(item)]));
      start = page.LastEvaluatedKey;
    } while (start && rows.length !== limit);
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
