import { checksumOf } from './coding.ts';

// A log is blocks of 32 KiB. A record is one fragment, or one in each block that it reaches into:
//
//   checksum (4 bytes) | length (2) | type (1) | data
const BLOCK = 32_768;
const HEADER = 7;
const [FULL, FIRST, MIDDLE, LAST] = [1, 2, 3, 4];

export interface LogFile {
  /** Every record that is whole, before and after any damage. */
  readonly records: Buffer[];
  /** The stretches of the file that hold no whole record, but for a torn end. */
  readonly damaged: Buffer[];
}

interface Fragment {
  readonly type: number;
  readonly data: Buffer;
  readonly end: number;
}

/** Reads a write-ahead log or a manifest. LevelDB drops the rest of a damaged block; this finds its next record. */
export function readLogFile(file: Buffer): LogFile {
  const records: Buffer[] = [];
  const damaged: Buffer[] = [];
  let wholeUpTo = 0;
  let record: { start: number; parts: Buffer[] } | undefined;
  let firstBad: number | undefined;
  let orphans = false;

  for (let at = 0; at < file.length; ) {
    const fragment = fragmentAt(file, at);
    if (!fragment) {
      firstBad ??= at;
      record = undefined;
      at++;
      continue;
    }
    if (fragment.type === FULL || fragment.type === FIRST) record = { start: at, parts: [] };
    orphans ||= firstBad !== undefined || !record;
    record?.parts.push(fragment.data);
    at = pastPadding(fragment.end);
    if (!record || fragment.type === FIRST || fragment.type === MIDDLE) continue;

    if (record.start > wholeUpTo) damaged.push(file.subarray(wholeUpTo, record.start));
    records.push(Buffer.concat(record.parts));
    [wholeUpTo, record, firstBad, orphans] = [at, undefined, undefined, false];
  }
  if (orphans || (firstBad !== undefined && !isTorn(file.subarray(firstBad)))) damaged.push(file.subarray(wholeUpTo));
  return { records, damaged };
}

/** The bytes of a log with these records. */
export function logFileOf(records: readonly Buffer[]): Buffer {
  const pieces: Buffer[] = [];
  let size = 0;
  for (const record of records) {
    for (let from = 0, isFirst = true; isFirst || from < record.length; isFirst = false) {
      const start = pastPadding(size);
      const data = record.subarray(from, from + BLOCK - (start % BLOCK) - HEADER);
      from += data.length;
      const isLast = from === record.length;
      const fragment = Buffer.concat([Buffer.alloc(HEADER), data]);
      fragment.writeUInt16LE(data.length, 4);
      fragment.writeUInt8(isFirst ? (isLast ? FULL : FIRST) : isLast ? LAST : MIDDLE, 6);
      fragment.writeUInt32LE(checksumOf(fragment.subarray(6)));
      pieces.push(Buffer.alloc(start - size), fragment);
      size = start + fragment.length;
    }
  }
  return Buffer.concat(pieces);
}

function fragmentAt(file: Buffer, at: number): Fragment | undefined {
  const type = file[at + 6] ?? 0;
  if (type < FULL || type > LAST) return undefined;
  const end = at + HEADER + file.readUInt16LE(at + 4);
  if (end > file.length || !matchesChecksum(file.subarray(at, end))) return undefined;
  return { type, data: file.subarray(at + HEADER, end), end };
}

function matchesChecksum(fragment: Buffer): boolean {
  return fragment.readUInt32LE() === checksumOf(fragment.subarray(6));
}

/** The end of a block is padding if it has no room for a header. */
function pastPadding(at: number): number {
  const left = BLOCK - (at % BLOCK);
  return left < HEADER ? at + left : at;
}

/** Whether this is a write that was cut short. A power cut can also leave zeros where the rest should be. */
function isTorn(end: Buffer): boolean {
  const written = end.findLastIndex((byte) => byte !== 0) + 1;
  if (written < HEADER) return true;
  // If it matches its checksum then all of it is there, and its length is what was damaged.
  return written < HEADER + end.readUInt16LE(4) && !matchesChecksum(end);
}
