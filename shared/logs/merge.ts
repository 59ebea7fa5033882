import type { LogRecord } from './structured.ts';

/** The records of one log, in order, some at a time. */
export type Batches = AsyncGenerator<LogRecord[], void>;

/** An error with fewer records than this after it in its own log is not ended by those of another. */
const LAST = 10;

interface Cursor {
  readonly batches: Batches;
  records: LogRecord[];
  next: number;
  done: boolean;
  /** The time of its latest dated record so far, which an undated one follows. */
  at: number;
  first?: number | undefined;
}

/**
 * Hands on the records of several logs in the order of their times. An error among the last records of a log comes
 * after all the rest, if another log was being written at the time: the worker that crashed has not recovered because
 * the web server goes on.
 */
export async function mergeByTime(
  logs: readonly Batches[],
  isTrouble: (record: LogRecord) => boolean,
  emit: (record: LogRecord) => void,
): Promise<void> {
  const [only] = logs;
  if (only && logs.length === 1) {
    for await (const batch of only) for (const record of batch) emit(record);
    return;
  }
  const cursors = logs.map((batches): Cursor => ({ batches, records: [], next: 0, done: false, at: -Infinity }));
  for (const cursor of cursors) {
    await fill(cursor);
    cursor.first = cursor.records.find(({ at }) => at !== undefined)?.at;
  }
  const held: LogRecord[] = [];
  const timeOf = ({ records, next, at }: Cursor) => records[next]?.at ?? at;
  let open = cursors.filter(({ records }) => records.length > 0);
  while (open.length > 0) {
    const cursor = open.reduce((earliest, each) => (timeOf(each) < timeOf(earliest) ? each : earliest));
    const record = cursor.records[cursor.next];
    cursor.at = timeOf(cursor);
    const isLast = cursor.records.length - cursor.next <= LAST;
    const overlapped = () =>
      cursors.some((other) => other !== cursor && (other.first ?? -Infinity) <= (record?.at ?? Infinity));
    if (record && isLast && isTrouble(record) && overlapped()) held.push(...cursor.records.splice(cursor.next));
    else if (record) emit(record);
    cursor.next++;
    if (!cursor.done && cursor.records.length - cursor.next <= LAST) await fill(cursor);
    if (cursor.next >= cursor.records.length) open = open.filter((each) => each !== cursor);
  }
  // Routine lines first, so that those of one log do not end the error of another.
  for (const record of [...held.filter((each) => !isTrouble(each)), ...held.filter(isTrouble)]) emit(record);
}

/** Reads on until more than the last few records are at hand, or the log ends. */
async function fill(cursor: Cursor): Promise<void> {
  cursor.records = cursor.records.slice(cursor.next);
  cursor.next = 0;
  while (!cursor.done && cursor.records.length <= LAST) {
    const { done, value } = await cursor.batches.next();
    if (done) cursor.done = true;
    else cursor.records = cursor.records.concat(value);
  }
}
