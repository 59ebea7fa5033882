import type { Client } from 'pg';
import { inReadOnlyTransaction } from './connection.ts';

export const MAX_ROWS = 50;
export const MAX_COLUMNS = 40;
const MAX_VALUE_CHARACTERS = 1000;
const TIME_LIMIT_MS = 2000;
// Every row at its longest, with room to spare. Only an error's message can be longer.
const MAX_REPLY_BYTES = 10_000_000;
const BOOLEAN = 16;
const NUMBERS = [20, 21, 23, 26, 700, 701, 1700];

export type Cell = string | number | boolean | null;

/** Runs a checked query. It returns one row and one column more than the limits, where there are more. */
export function select(client: Client, sql: string): Promise<{ columns: string[]; rows: Cell[][] }> {
  hangUpOnFlood(client);
  // The extended protocol takes one statement, whatever the text holds.
  const ask = (text: string) => {
    const query = { text, rowMode: 'array' as const, queryMode: 'extended' };
    return client.query<(string | null)[]>(query);
  };
  return inReadOnlyTransaction(client, async () => {
    // The check assumes both: that a bare name is PostgreSQL's own, and that a backslash does not escape a quote.
    await client.query('SET LOCAL search_path = pg_catalog; SET LOCAL standard_conforming_strings = on');
    const began = performance.now();
    const fields = (await ask(`SELECT * FROM (\n${sql}\n) q LIMIT 0`)).fields.slice(0, MAX_COLUMNS + 1);
    if (fields.length === 0) throw new Error('the query selects no column');

    const left = Math.max(1, Math.round(TIME_LIMIT_MS - (performance.now() - began)));
    await client.query(`SET LOCAL statement_timeout = ${left}`);
    // The server cuts each value, so that a huge one never reaches this function's memory.
    const names = fields.map((_, index) => `c${index}`);
    const values = names.map((name) => `left(${name}::text, ${MAX_VALUE_CHARACTERS})`);
    const { rows } = await ask(`SELECT ${values.join()} FROM (\n${sql}\n) q(${names.join()}) LIMIT ${MAX_ROWS + 1}`);
    return {
      columns: fields.map((field) => field.name),
      rows: rows.map((row) => row.map((text, index) => cellOf(text, fields[index]?.dataTypeID ?? 0))),
    };
  });
}

function cellOf(text: string | null, type: number): Cell {
  if (text === null) return null;
  if (type === BOOLEAN) return text === 'true';
  // A number too long for JavaScript to hold exactly stays text.
  return NUMBERS.includes(type) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
}

function hangUpOnFlood({ connection: { stream } }: Client): void {
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) stream.destroy(new Error('the reply was too large'));
  });
}
