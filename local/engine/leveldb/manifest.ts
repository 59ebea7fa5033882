import { Cursor } from './coding.ts';
import { readLogFile } from './log-file.ts';

const TAGS = { comparator: 1, log: 2, nextFile: 3, lastSequence: 4, pointer: 5, deleted: 6, added: 7, previousLog: 9 };

/** The files that make up a database. LevelDB deletes every other table, and every earlier log. */
export interface Manifest {
  /** The number of the oldest log whose writes are in no table yet; 0 before there is one. */
  readonly log: number;
  /** Each table's size, by its number. */
  readonly tables: ReadonlyMap<number, number>;
}

/** Returns nothing if the file is damaged. */
export function readManifest(file: Buffer): Manifest | undefined {
  const { records, damaged } = readLogFile(file);
  if (damaged.length > 0) return undefined;
  let log: number | undefined;
  const tables = new Map<number, number>();
  for (const record of records) {
    const edit = new Cursor(record);
    const skipString = () => edit.skip(edit.number());
    while (!edit.done) {
      const tag = edit.number();
      // Every edit begins with a number: a length, a level, or the value itself.
      const first = edit.number();
      if (tag === TAGS.comparator) edit.skip(first);
      else if (tag === TAGS.log) log = first;
      else if (tag === TAGS.pointer) skipString();
      else if (tag === TAGS.deleted) tables.delete(edit.number());
      else if (tag === TAGS.added) {
        tables.set(edit.number(), edit.number());
        // Its first and last keys.
        skipString();
        skipString();
      } else if (![TAGS.nextFile, TAGS.lastSequence, TAGS.previousLog].includes(tag)) return undefined;
    }
  }
  return log === undefined ? undefined : { log, tables };
}
