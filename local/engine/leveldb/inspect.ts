import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, messageOf } from '../../../shared/errors.ts';
import { type LogFile, readLogFile } from './log-file.ts';
import { readManifest } from './manifest.ts';
import { isWholeTable } from './table-file.ts';

/** Damage that opening the database would make worse, or hide. The message begins with the file's path. */
export class DatabaseDamage extends Error {
  constructor(
    path: string,
    what: string,
    /** A way to go on without a backup, if there is one. */
    readonly remedy?: string,
  ) {
    super(`${path} ${what}`);
  }
}

export interface NamedLog extends LogFile {
  readonly name: string;
}

const MANIFEST = /^MANIFEST-\d+$/;
const numberOf = (name: string) => Number.parseInt(name, 10);
const fileName = (number: number, type: string) => `${String(number).padStart(6, '0')}.${type}`;

export function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Oldest first. */
export function logsIn(folder: string): string[] {
  const logs = filesIn(folder).filter((name) => /^\d+\.log$/.test(name));
  return logs.sort((a, b) => numberOf(a) - numberOf(b));
}

/** LevelDB had not finished making this database, so nothing was ever stored in it. */
export function isUnborn(folder: string): boolean {
  return !filesIn(folder).some((name) => /\.(log|ldb)$/.test(name) || (MANIFEST.test(name) && !/-0+1$/.test(name)));
}

/** Checks every file that LevelDB will read, and changes none. Returns the logs, or throws a `DatabaseDamage`. */
export function inspectDatabase(folder: string): NamedLog[] {
  const path = (name: string) => join(folder, name);
  const manifestName = currentManifest(folder);
  const manifest = readManifest(read(path(manifestName)));
  if (!manifest) throw new DatabaseDamage(path(manifestName), 'is damaged or cut short');

  const logs = logsIn(folder).filter((name) => numberOf(name) >= manifest.log);
  const tables = filesIn(folder).filter((name) => name.endsWith('.ldb'));
  if (manifest.log > 0 && !logs.some((name) => numberOf(name) === manifest.log)) {
    // A log is deleted once its writes are in a table, so a newer table shows that the manifest has lost its end.
    const unlisted = tables.some((name) => numberOf(name) > manifest.log && !manifest.tables.has(numberOf(name)));
    if (unlisted && logs.length > 0) throw new DatabaseDamage(path(manifestName), 'is cut short');
    const remedy = 'To go on without the latest writes, which it held, make an empty file of that name.';
    throw new DatabaseDamage(path(fileName(manifest.log, 'log')), 'is missing', remedy);
  }

  for (const [number, size] of manifest.tables) {
    const table = path(fileName(number, 'ldb'));
    const bytes = read(table);
    if (bytes.length < size) throw new DatabaseDamage(table, `is cut short, at ${bytes.length} of ${size} bytes`);
    if (!isWholeTable(bytes.subarray(0, size))) throw new DatabaseDamage(table, 'is damaged: it fails its checksums');
  }
  return logs.map((name) => ({ name, ...readLogFile(read(path(name))) }));
}

function currentManifest(folder: string): string {
  const path = join(folder, 'CURRENT');
  const manifests = filesIn(folder).filter((name) => MANIFEST.test(name));
  const content = existsSync(path) ? read(path).toString() : undefined;
  const named = manifests.find((name) => content === `${name}\n`);
  if (named) return named;

  const [only] = manifests.length === 1 ? manifests : [];
  const lost = /^(MANIFEST-\d+)\n$/.exec(content ?? '')?.[1];
  if (lost && !only) throw new DatabaseDamage(join(folder, lost), 'is missing');
  const what = content === undefined ? 'is missing' : content === '' ? 'is empty' : 'names no manifest that is there';
  throw new DatabaseDamage(path, what, only && `To mend it, run: echo ${only} > "${path}"`);
}

function read(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new DatabaseDamage(path, codeOf(error) === 'ENOENT' ? 'is missing' : `cannot be read (${messageOf(error)})`);
  }
}
