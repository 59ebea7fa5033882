import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { logFileOf, readLogFile } from '../../../local/engine/leveldb/log-file.ts';

// LevelDB wrote this one, and a record of it crosses into a second block.
const file = readFileSync('test/stored/format-1/data/database/000003.log');
const { records } = readLogFile(file);
const starts = records.map((_, index) => logFileOf(records.slice(0, index)).length);
/** Every byte of the headers at the start, at the block's edge and at the end, and a byte of each record's data. */
const places = [0, starts.findLast((start) => start < 32_768), 32_768, starts.at(-1)]
  .flatMap((start) => [0, 1, 2, 3, 4, 5, 6, 7].map((offset) => start + offset))
  .concat(
    starts.map((start) => start + 40),
    file.length - 1,
  );

it('writes the very bytes that LevelDB does', () => {
  expect(logFileOf(records).equals(file)).toBe(true);
});

it('finds a changed byte anywhere, and loses only its record', () => {
  for (const at of places) {
    const changed = Buffer.from(file);
    changed[at] ^= 0x40;
    const read = readLogFile(changed);
    expect([at, read.records.length, read.damaged.length]).toEqual([at, records.length - 1, 1]);
  }
});

it('takes an end that is torn anywhere, or filled with zeros, for no damage', () => {
  for (const at of places) {
    const torn = file.subarray(0, at);
    expect([at, readLogFile(torn).damaged]).toEqual([at, []]);
    expect([at, readLogFile(Buffer.concat([torn, Buffer.alloc(4096)])).damaged]).toEqual([at, []]);
  }
});

it('reads back records that end at any distance from the edge of a block', () => {
  for (let left = 0; left <= 8; left++) {
    const written = [Buffer.alloc(32_768 - 7 - left, 1), Buffer.alloc(70_000, 2)];
    const read = readLogFile(logFileOf(written));
    expect([read.damaged, read.records.map(({ length }) => length)]).toEqual([[], written.map(({ length }) => length)]);
  }
});
