import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { isUnreadable, NOT_TEXT } from '../../shared/decode.ts';
import { codeOf } from '../../shared/errors.ts';
import { textOf } from './file-lines.ts';

export interface FileTail {
  /** Whole lines only. */
  readonly text: string;
  /** Earlier lines were left unread. */
  readonly cut: boolean;
  readonly modifiedAt: Date;
}

/** The end of a text file. Throws if none of its lines can be read. */
export async function readTail(path: string, maxBytes: number): Promise<FileTail> {
  const tail = await readAnyTail(path, maxBytes);
  const lines = tail.text.split('\n').filter((line) => line.trim());
  if (lines.length > 0 && lines.every(isUnreadable)) throw new Error(`${path} cannot be read: ${NOT_TEXT}`);
  return tail;
}

/** The end of a file that may hold anything, such as a command's output. */
export async function readAnyTail(path: string, maxBytes: number): Promise<FileTail> {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new Error(`${path} does not exist`) : error;
  });
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error(`${path} is not a file`);
    const position = Math.max(0, stats.size - maxBytes);
    const text = await textOf(file, position, stats.size);
    const cut = position > 0;
    return { text: cut ? text.slice(text.indexOf('\n') + 1 || text.length) : text, cut, modifiedAt: stats.mtime };
  } finally {
    await file.close();
  }
}
