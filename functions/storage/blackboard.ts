import { randomUUID } from 'node:crypto';
import { type AttributeValue, QueryCommand } from '@aws-sdk/client-dynamodb';
import * as z from 'zod';
import { auditChain, chainEntries, emptyHead } from '../../shared/blackboard/chain.ts';
import { type Audit, type Entry, entrySchema, type Head } from '../../shared/blackboard/entry.ts';
import { type FamilyOf, type Fields, schemaOfField } from '../../shared/blackboard/fields.ts';
import { jsonValue, kindOf, NotJsonError, propertiesOf } from '../../shared/blackboard/json-value.ts';
import { backoff } from './backoff.ts';
import { insertItem, type Table } from './insert-only.ts';

export const MAX_WRITE_BYTES = 32 * 1024;
// Room for the keys and attribute names beside the entries.
const ITEM_OVERHEAD_BYTES = 256;
const entriesSchema = z.array(entrySchema);
// Parsing would drop a key that was added to an entry, and the audit must see it.
const areEntries = (stored: unknown): stored is Entry[] => entriesSchema.safeParse(stored).success;

export interface BlackboardProps<Schema extends z.ZodObject> extends Table {
  /** One for each incident or run, never reused. */
  readonly id: string;
  /** The fields that may be written. */
  readonly schema: Schema;
  /**
   * Holds writes to more than `schema` asks of what is read, so that an older program can read a newer one's values.
   * @default - `schema`
   */
  readonly writeSchema?: z.ZodObject;
  /**
   * Stamps each entry.
   * @default - the system's clock
   */
  readonly now?: () => Date;
  /**
   * Applied to each value before it is stored, since nothing can be taken back.
   * @default - values are stored as given
   */
  readonly redact?: (value: unknown) => unknown;
}

/** A write is malformed, breaks the schema, is too large, or would not be read back as given. Nothing was written. */
export class InvalidWriteError extends Error {
  override readonly name = 'InvalidWriteError';
}

/**
 * An append-only log in DynamoDB, with the last value of each field as its state.
 *
 * One write is one item, inserted at the next free write number:
 *
 *   A: sees 1..4, inserts 5 ............. done
 *   B: sees 1..4, inserts 5: taken ...... reads 5, decides again, inserts 6
 *
 * So a write is atomic, and lands only on the very state that it was decided from.
 */
export class Blackboard<Schema extends z.ZodObject> {
  readonly #props: BlackboardProps<Schema>;
  readonly #entries: Entry[] = [];
  readonly #values = new Map<string, unknown>();
  readonly #callKeys = new Set<string>();
  #state: Fields<Schema> | undefined;
  #writes = 0;
  #queue: Promise<unknown> = Promise.resolve();

  /** Reads nothing; `Blackboard.open` does. A write finds the end of the log either way. */
  constructor(props: BlackboardProps<Schema>) {
    this.#props = props;
  }

  static open<Schema extends z.ZodObject>(props: BlackboardProps<Schema>): Promise<Blackboard<Schema>> {
    return new Blackboard(props).refresh();
  }

  get id(): string {
    return this.#props.id;
  }

  /** The log, as of the last read or write. */
  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get state(): Fields<Schema> {
    this.#state ??= Object.fromEntries(this.#values) as Fields<Schema>;
    return this.#state;
  }

  get head(): Head {
    const { seq, hash } = this.#entries.at(-1) ?? emptyHead(this.id);
    return { seq, hash };
  }

  historyOf(field: keyof Fields<Schema> & string): Entry[] {
    return this.#entries.filter((entry) => entry.field === field);
  }

  /** The values of a family of fields, in the order that each was first written. */
  all<Family extends FamilyOf<Schema>>(family: Family): z.infer<Schema['shape'][`${Family}:*`]>[] {
    const members = [...this.#values].filter(([field]) => field.startsWith(`${family}:`));
    return members.map(([, value]) => value as z.infer<Schema['shape'][`${Family}:*`]>);
  }

  audit(seal?: Head): Audit {
    return auditChain(this.id, this.#entries, seal);
  }

  /** Reads what others have written since. */
  async refresh(): Promise<this> {
    let start: Record<string, AttributeValue> | undefined;
    const after = String(this.#writes);
    do {
      const page = await this.#props.client.send(
        new QueryCommand({
          TableName: this.#props.table,
          KeyConditionExpression: 'id = :id AND #write > :after',
          ExpressionAttributeNames: { '#write': 'write' },
          ExpressionAttributeValues: { ':id': { S: this.id }, ':after': { N: after } },
          ConsistentRead: true,
          ExclusiveStartKey: start,
        }),
      );
      for (const item of page.Items ?? []) this.#absorb(item);
      start = page.LastEvaluatedKey;
    } while (start);
    return this;
  }

  /** Appends one entry for each field: all of them, or none. */
  async write(writer: string, fields: Fields<Schema>): Promise<void> {
    await this.writeIf(writer, () => {
      // To `writeIf`, nothing would mean that the writer declines.
      if (!fields) throw notFields(fields);
      return fields;
    });
  }

  /**
   * Writes what `decide` returns, only if nothing else was written since the state that it saw; otherwise it is
   * asked again. Returns false when it declines the newest state by returning nothing.
   */
  writeIf(writer: string, decide: (state: Fields<Schema>) => Fields<Schema> | undefined): Promise<boolean> {
    // Callers that share this object take turns, which spares them a race in the table.
    const written = this.#queue.then(() => this.#append(writer, decide));
    this.#queue = written.catch(() => {});
    return written;
  }

  async #append(writer: string, decide: (state: Fields<Schema>) => Fields<Schema> | undefined): Promise<boolean> {
    if (typeof writer !== 'string') {
      throw new InvalidWriteError(`The writer must be a string, such as "booking_agent"; got ${kindOf(writer)}.`);
    }
    if (typeof decide !== 'function') {
      throw new InvalidWriteError(`writeIf takes a function from the state to the fields; got ${kindOf(decide)}.`);
    }
    // Lets this call, and no other, recognise its own item after a lost reply.
    const callKey = randomUUID();
    const pause = backoff(`to the blackboard ${this.id}`);
    for (;;) {
      const seen = this.#writes;
      const fields = decide(this.state);
      if (!fields) {
        await this.refresh();
        if (this.#writes === seen) return false;
        continue;
      }
      const item = this.#itemFor(writer, fields, callKey);
      if (!item) return true;
      try {
        if (await insertItem(this.#props, item)) {
          this.#absorb(item);
          return true;
        }
        await pause();
        await this.refresh();
      } catch (error) {
        await this.refresh().catch(() => {});
        if (!this.#callKeys.has(callKey)) throw error;
      }
      if (this.#callKeys.has(callKey)) return true;
    }
  }

  #itemFor(writer: string, fields: Fields<Schema>, callKey: string): Record<string, AttributeValue> | undefined {
    const values = this.#valuesOf(fields);
    if (values.length === 0) return undefined;
    const now = this.#props.now?.() ?? new Date();
    if (Number.isNaN(now.getTime())) throw new InvalidWriteError('The "now" option gave an invalid Date.');
    const at = now.toISOString();
    const entries = JSON.stringify(chainEntries(this.head, writer, at, values));
    const bytes = Buffer.byteLength(entries + this.id) + ITEM_OVERHEAD_BYTES;
    if (bytes > MAX_WRITE_BYTES) {
      const names = values.map(([field]) => field).join(', ');
      throw new InvalidWriteError(`The write of ${names} takes ${bytes} bytes; the most is ${MAX_WRITE_BYTES}.`);
    }
    return {
      id: { S: this.id },
      write: { N: String(this.#writes + 1) },
      call: { S: callKey },
      entries: { S: entries },
    };
  }

  #valuesOf(fields: Fields<Schema>): [string, unknown][] {
    if (kindOf(fields) !== 'Object') throw notFields(fields);
    try {
      return propertiesOf(fields, 'the object of fields').map(([field, value]) => [
        field,
        this.#storable(field, value),
      ]);
    } catch (error) {
      throw error instanceof NotJsonError ? new InvalidWriteError(`Nothing was written: ${error.message}`) : error;
    }
  }

  #storable(field: string, given: unknown): unknown {
    const schema = schemaOfField(this.#props.writeSchema ?? this.#props.schema, field);
    if (!schema) throw new InvalidWriteError(`The blackboard's schema has no field "${field}".`);
    const plain = jsonValue(given, `"${field}"`);
    const value = this.#props.redact ? jsonValue(this.#props.redact(plain), `after redact, "${field}"`) : plain;
    const { error } = schema.safeParse(value);
    if (error) throw new InvalidWriteError(`The value of "${field}" is not valid as JSON: ${z.prettifyError(error)}`);
    return value;
  }

  #absorb(item: Record<string, AttributeValue>): void {
    const write = Number(item.write?.N);
    if (write <= this.#writes) return;
    this.#writes = write;
    this.#state = undefined;
    this.#callKeys.add(item.call?.S ?? '');
    for (const entry of entriesOf(item)) {
      this.#entries.push(entry);
      // An entry that this schema does not know stays in the log, but nothing is decided from it.
      const parsed = schemaOfField(this.#props.schema, entry.field)?.safeParse(entry.value);
      if (parsed?.success) this.#values.set(entry.field, parsed.data);
    }
  }
}

function notFields(given: unknown): InvalidWriteError {
  if (kindOf(given) !== 'Promise') {
    return new InvalidWriteError(`The fields must be an object, such as { room: "Focus" }; got ${kindOf(given)}.`);
  }
  // Nobody else holds the promise, so its rejection would end the process.
  Promise.resolve(given).catch(() => {});
  return new InvalidWriteError(
    'The fields are a Promise. Await what you need before the write: the function given to writeIf cannot be async.',
  );
}

/** A damaged item yields no entries, so that the rest still opens and the audit names the gap. */
function entriesOf(item: Record<string, AttributeValue>): Entry[] {
  try {
    const stored: unknown = JSON.parse(item.entries?.S ?? '');
    return areEntries(stored) ? stored : [];
  } catch {
    return [];
  }
}
