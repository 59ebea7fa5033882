import type { FileHandle } from 'node:fs/promises';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import type { Bytes } from './file-lines.ts';

export const MB = 1024 * 1024;
/** Gzip can only be read from its start, at a few hundred megabytes a second. */
const MAX_UNPACKED = 512 * MB;
/** A file that is still being compressed has no end yet. */
const AS_FAR_AS_IT_GOES = { finishFlush: constants.Z_SYNC_FLUSH };

export const isGzip = (start: Buffer) => start[0] === 0x1f && start[1] === 0x8b;

export const unpackStart = (start: Buffer) => gunzipSync(start.subarray(0, 4096), AS_FAR_AS_IT_GOES);

/** The last bytes of a gzip file, at the offsets that they have in the whole. `start` is its first bytes, unpacked. */
export async function unpackTail(
  file: FileHandle,
  start: Buffer,
  wanted: number,
): Promise<{ bytes: Bytes; size: number }> {
  const chunks: Buffer[] = [];
  let [size, dropped] = [0, 0];
  const unpacked = createGunzip({ ...AS_FAR_AS_IT_GOES, chunkSize: MB / 4 });
  const packed = file.createReadStream({ start: 0, autoClose: false }).on('error', (error) => unpacked.destroy(error));
  for await (const chunk of packed.pipe(unpacked)) {
    size += chunk.length;
    if (size > MAX_UNPACKED) throw new Error(`it holds over ${MAX_UNPACKED / MB} MB`);
    chunks.push(chunk);
    while (size - dropped - (chunks[0]?.length ?? 0) > wanted + 4) dropped += chunks.shift()?.length ?? 0;
  }
  const tail = Buffer.concat(chunks);
  return { size, bytes: inMemory(tail, dropped, start) };
}

/** Bytes that begin at `offset` of their file. What comes before them is `start`, which has the byte order mark. */
export function inMemory(held: Buffer, offset = 0, start = held): Bytes {
  return {
    async read(into, at, length, position) {
      const [source, from] = position < offset ? [start, position] : [held, position - offset];
      return { bytesRead: source.subarray(from, from + length).copy(into, at) };
    },
  };
}
