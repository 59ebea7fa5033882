import { hashOf } from '../hash.ts';
import { clip } from '../text.ts';
import { type Audit, type Entry, entrySchema, type Head } from './entry.ts';

/** The head of an empty log. Seeding it with the id ties every entry to one blackboard. */
export function emptyHead(id: string): Head {
  return { seq: 0, hash: hashOf({ blackboard: id }) };
}

function linkHash(previous: Head, { seq, writer, field, value, at }: Omit<Entry, 'hash'>): string {
  return hashOf({ previous: previous.hash, seq, writer, field, value, at });
}

export function chainEntries(head: Head, writer: string, at: string, fields: readonly [string, unknown][]): Entry[] {
  let previous = head;
  return fields.map(([field, value]) => {
    const content = { seq: previous.seq + 1, writer, field, value, at };
    const entry = { ...content, hash: linkHash(previous, content) };
    previous = entry;
    return entry;
  });
}

export function broken(seq: number, what: string): Audit {
  return { ok: false, firstBadSeq: seq, reason: `#${seq} ${what}` };
}

/**
 * Names the first entry that was changed, removed or moved. A chain cannot show that its tail was cut or that it was
 * written anew, so pass `seal`, a head that was kept elsewhere, when there is one.
 */
export function auditChain(id: string, entries: readonly Entry[], seal?: Head): Audit {
  let previous = emptyHead(id);
  for (const entry of entries) {
    const seq = previous.seq + 1;
    if (entry.seq !== seq) return broken(seq, `was removed or moved: #${entry.seq} stands in its place`);
    if (entry.hash !== linkHash(previous, entry)) return broken(seq, 'was changed: it does not match its hash');
    const added = Object.keys(entry).find((key) => !Object.hasOwn(entrySchema.shape, key));
    if (added !== undefined) return broken(seq, `was changed: its hash does not cover the key "${clip(added, 60)}"`);
    if (seal?.seq === seq && seal.hash !== entry.hash) return broken(seq, 'is not the entry that was sealed');
    previous = entry;
  }
  if (seal && previous.seq < seal.seq) {
    return broken(previous.seq + 1, `was removed: the log was sealed at #${seal.seq}`);
  }
  return { ok: true, firstBadSeq: null };
}
