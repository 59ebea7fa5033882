import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { logFileProbe } from '../../../functions/probes/logs-file.ts';
import { ago, NOW, SINCE, times } from '../../shared/logs/summarised.ts';
import { scratchFolder } from '../../support/pizarra.ts';

export const fine = (seconds) => `${ago(seconds)} INFO GET /orders 200\n`;
export const failing = (seconds) => `${ago(seconds)} ERROR deadlock detected\n`;
/** One line a second, the last of them so many seconds ago. */
export const stretch = (count, line, last) => times(count, (n) => line(last + count - 1 - n)).join('');

/** A folder with these files, each its text or `[text, how many seconds ago it was last written]`. */
export function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, file] of Object.entries(files)) {
    const [content, age = 0] = Array.isArray(file) ? file : [file];
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, name.endsWith('.gz') && typeof content === 'string' ? gzipSync(content) : content);
    utimesSync(path, new Date(ago(age)), new Date(ago(age)));
  }
  return folder;
}

export function lookIn(folder, name, { timeZone, others = [], ...context } = {}) {
  const file = join(folder, name);
  const logs = [{ file, timeZone }, ...others.map((other) => ({ file: join(folder, other) }))];
  const signal = new AbortController().signal;
  return logFileProbe({ name: 'shop', logs }, file).look({ since: SINCE, now: NOW, signal, ...context });
}

export const look = (files, name, options) => lookIn(folderWith(files), name, options);
