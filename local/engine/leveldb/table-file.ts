import { uncompress } from 'snappyjs';
import { Cursor, checksumOf } from './coding.ts';

// A table is blocks, each followed by its compression (1 byte) and its checksum (4). The footer gives the places of
// two index blocks, which give the places of all the others.
const FOOTER = 48;
const MAGIC = 0xdb4775248b80fb57n;
const SNAPPY = 1;

interface Place {
  readonly start: number;
  readonly end: number;
}

/** Whether every block of a table matches its checksum. */
export function isWholeTable(file: Buffer): boolean {
  const isWhole = ({ start, end }: Place) => file.readUInt32LE(end + 1) === checksumOf(file.subarray(start, end + 1));
  try {
    const footer = new Cursor(file.subarray(-FOOTER));
    const indexes = [placeAt(footer), placeAt(footer)];
    return (
      file.readBigUInt64LE(file.length - 8) === MAGIC &&
      indexes.every((index) => isWhole(index) && placesIn(file, index).every(isWhole))
    );
  } catch (error) {
    // The footer has no checksum, so it can point outside the file.
    if (error instanceof RangeError) return false;
    throw error;
  }
}

function placeAt(cursor: Cursor): Place {
  const start = cursor.number();
  return { start, end: start + cursor.number() };
}

function placesIn(file: Buffer, { start, end }: Place): Place[] {
  const stored = file.subarray(start, end);
  const block = file[end] === SNAPPY ? uncompress(stored) : stored;
  // The entries are followed by a list of offsets and its length, at four bytes each.
  const entries = new Cursor(block.subarray(0, -4 * (block.readUInt32LE(block.length - 4) + 1)));
  const places: Place[] = [];
  while (!entries.done) {
    const [_sharedKeyBytes, keyBytes, _valueBytes] = [entries.number(), entries.number(), entries.number()];
    entries.skip(keyBytes);
    places.push(placeAt(entries));
  }
  return places;
}
