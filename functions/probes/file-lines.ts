import { decoderFor } from '../../shared/decode.ts';
import { MAX_LINE } from '../../shared/logs/pieces.ts';

const CHUNK_BYTES = 64 * 1024;
/** A program that writes on at its old offset, after its log was truncated, leaves zeros before its next line. */
const HOLE = /^\0{8,}/;

/** An open file, or what was unpacked from one. */
export interface Bytes {
  read(into: Buffer, at: number, length: number, position: number): Promise<{ bytesRead: number }>;
}

/**
 * The text between two offsets of a file, a chunk at a time, with the offset reached. It begins one character before
 * `start`, which shows whether a line begins there.
 */
async function* chunksOf(file: Bytes, start: number, end: number) {
  const buffer = Buffer.alloc(CHUNK_BYTES);
  await file.read(buffer, 0, 3, 0);
  const decoder = decoderFor(buffer);
  const width = decoder.encoding === 'utf-8' ? 1 : 2;
  for (let position = Math.max(start - (start % width) - width, 0); position < end; ) {
    const { bytesRead } = await file.read(buffer, 0, Math.min(CHUNK_BYTES, end - position), position);
    if (bytesRead === 0) break;
    position += bytesRead;
    yield { text: decoder.decode(buffer.subarray(0, bytesRead), { stream: true }), position };
  }
}

/** The same in one piece. */
export async function textOf(file: Bytes, start: number, end: number): Promise<string> {
  let whole = '';
  for await (const { text } of chunksOf(file, start, end)) whole += text;
  return whole;
}

/** The same as lines. One that `start` cuts is dropped. Of a long line only the start is held, unlike in `readline`. */
export async function* linesOf(file: Bytes, start: number, end: number) {
  let unfinished = '';
  let cut = start > 0;
  for await (const { text, position } of chunksOf(file, start, end)) {
    const lines = (unfinished ? text : text.replace(HOLE, '')).split('\n');
    lines[0] = unfinished.length > MAX_LINE ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (cut && lines.shift() !== undefined) cut = false;
    yield { lines, position };
  }
  if (unfinished && !cut) yield { lines: [unfinished], position: end };
}
