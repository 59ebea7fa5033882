import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Log } from '../../functions/runtime.ts';
import { codeOf, InputError, messageOf, Refusal } from '../../shared/errors.ts';
import { checkFolder, type DamagedLog, fingerprintOf, type Layout, logLengthOf } from './folder-check.ts';
import { isUnborn } from './leveldb/inspect.ts';
import { salvageLog } from './salvage.ts';

const FORMAT_VERSION = 1;

export class FolderInUseError extends Refusal {
  constructor(folder: string) {
    super(409, `Another Pizarra is using ${folder}. Stop it, or give this one its own folder with --data.`);
  }
}

export interface LogLoss {
  /** Those that the unreadable bytes name. Others may have lost writes too. */
  readonly incidents: readonly string[];
}

export interface DataFolder extends Layout {
  /** Set if the database's log was found to have lost writes. */
  readonly loss: LogLoss | undefined;
  /** Call it once the database is open, and again once it is closed. */
  noteLogLength(): void;
  release(): Promise<void>;
}

/** A reader sees the old content or the new, never a part. */
export function writeAtomically(path: string, value: unknown): void {
  writeFileSync(`${path}.new`, JSON.stringify(value), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function storageFailure(folder: string, error: unknown): Refusal {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const advice = /ENOSPC|No space left/.test(messageOf(cause))
    ? ' The disk is full: free some space and start again.'
    : '';
  return new Refusal(503, `Cannot write to ${folder} (${messageOf(cause)}).${advice}`);
}

/** Checks the folder, makes it if it is new, and locks it. A folder that is refused is left exactly as it was. */
export async function openDataFolder(path: string, log: Log): Promise<DataFolder> {
  const layout = layoutOf(resolve(path));
  const { root, format, database, executions, actions } = layout;
  if (existsSync(format)) checkFormat(format);
  // Taking the lock writes to the folder, so the check comes first.
  const checked = fingerprintOf(layout);
  let damagedLogs: DamagedLog[] | undefined;
  try {
    damagedLogs = checkFolder(layout);
  } catch (error) {
    // Files that change meanwhile are another Pizarra's at work, and only looked damaged.
    if (fingerprintOf(layout) === checked) throw error;
  }

  for (const folder of [root, database, executions, actions]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = await takeLock(root);
  try {
    if (!damagedLogs || fingerprintOf(layout) !== checked) damagedLogs = checkFolder(layout);
    if (!existsSync(format)) writeAtomically(format, { version: FORMAT_VERSION });
    // Without this file, LevelDB starts afresh on whatever a killed first start left.
    if (isUnborn(database)) rmSync(join(database, 'CURRENT'), { force: true });
    const incidents = damagedLogs.flatMap((damaged) => salvageLog(layout, damaged, log));
    return {
      ...layout,
      loss: damagedLogs.length > 0 ? { incidents } : undefined,
      noteLogLength: () => noteLogLength(layout),
      release: () => lock.close(),
    };
  } catch (error) {
    await lock.close();
    throw error;
  }
}

function layoutOf(root: string): Layout {
  return {
    root,
    format: join(root, 'format.json'),
    logLength: join(root, 'log-length.json'),
    database: join(root, 'database'),
    executions: join(root, 'executions'),
    actions: join(root, 'actions'),
    damaged: join(root, 'damaged'),
  };
}

/** LevelDB's lock is the kernel's, so it goes with the process, after kill -9 too, and no stale lock is left. */
async function takeLock(root: string, mayRemake = true): Promise<{ close(): Promise<void> }> {
  const { ClassicLevel } = await import('classic-level');
  const lock = new ClassicLevel(join(root, 'lock'));
  try {
    await lock.open();
    return lock;
  } catch (error) {
    if (error instanceof Error && codeOf(error.cause) === 'LEVEL_LOCKED') throw new FolderInUseError(root);
    if (!mayRemake) throw error;
    // This database holds nothing, so a damaged one is made again.
    rmSync(join(root, 'lock', 'CURRENT'), { force: true });
    return takeLock(root, false);
  }
}

function noteLogLength(layout: Layout): void {
  try {
    const length = logLengthOf(layout);
    if (length) writeAtomically(layout.logLength, length);
  } catch {
    // The disk may be full. The older note claims less, which is safe.
  }
}

function checkFormat(file: string): void {
  let version: number;
  try {
    version = z.object({ version: z.number() }).parse(JSON.parse(readFileSync(file, 'utf8'))).version;
  } catch (error) {
    if (codeOf(error)) throw error;
    throw new InputError(
      `${file} does not say which format the data has. Restore it, or use another folder with --data.`,
    );
  }
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `${file}: the data has format ${version}, from a newer Pizarra; this one reads up to ${FORMAT_VERSION}. Upgrade Pizarra. Nothing was changed.`,
    );
  }
}
