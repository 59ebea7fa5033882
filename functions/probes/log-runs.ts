import { stat } from 'node:fs/promises';
import type { IntakeOptions } from '../../shared/logs/intake.ts';
import { type LogFile, openLogFile, whyUnread } from './log-file.ts';

/** How long before the incident is read, to tell a new error from one that was always there. */
export const BASELINE_MS = 3_600_000;
export const MAX_FILES = 100;
/** A program goes on writing to a rotated file until it is told of the new one. */
const HANDOVER_MS = 60_000;

/** Files that were written one after another, newest first. */
export interface Run {
  readonly files: readonly LogFile[];
  /** There are older ones, past the limit on files. */
  readonly cut: boolean;
}

/** Opens the files of each log that were written lately. The caller closes them; `unread` says which would not open. */
export async function openRuns(logs: readonly string[][], options: IntakeOptions) {
  const unread: string[] = [];
  const opened: LogFile[] = [];
  const recent = await recentIn(logs, options.since.getTime() - BASELINE_MS);
  const chosen = new Set(recent.slice(0, MAX_FILES).map(({ path }) => path));
  const beyond = new Set(recent.slice(MAX_FILES).map(({ path }) => path));

  const runs: Run[] = [];
  let logsLeftOut = 0;
  for (const log of logs) {
    const files: LogFile[] = [];
    for (const path of log.filter((each) => chosen.has(each))) {
      const file = await openLogFile(path, options).catch((error) => void unread.push(whyUnread(path, error)));
      if (!file) continue;
      if (!opened.some(({ id }) => id === file.id) && !files.some((newer) => isCopy(file, newer))) files.push(file);
      opened.push(file);
    }
    const cut = log.some((path) => beyond.has(path));
    if (cut && files.length === 0) logsLeftOut++;
    runs.push(...runsOf(files).map((each, index, all) => ({ files: each, cut: cut && index === all.length - 1 })));
  }
  return { runs, opened, unread, logsLeftOut };
}

/**
 * The files that were written since `from`, or else the one written last. Every log's newest file comes before any
 * log's second newest, so that the limit on files drops old parts before whole logs.
 */
async function recentIn(logs: readonly string[][], from: number) {
  const all = await Promise.all(
    logs.flatMap((log) =>
      log.map(async (path, age) => ({ path, age, at: (await stat(path).catch(() => undefined))?.mtimeMs ?? Infinity })),
    ),
  );
  all.sort((a, b) => a.age - b.age || b.at - a.at || 0);
  return all.filter(({ at }, index) => index === 0 || at >= from);
}

/** Between copying a file and truncating it, logrotate leaves the same lines in both. */
function isCopy(older: LogFile, newer: LogFile): boolean {
  const { length } = older.start;
  const fits = older.gzip || older.size <= newer.size;
  return length > 0 && fits && older.start.equals(newer.start.subarray(0, length));
}

/** Times tell the order better than names, as Log4j numbers upwards. Files whose times overlap had several writers. */
function runsOf(files: readonly LogFile[]): LogFile[][] {
  const dated = files.filter(({ first }) => first !== undefined).sort((a, b) => (b.first ?? 0) - (a.first ?? 0));
  const runs: LogFile[][] = [];
  for (const file of files.map((each) => (each.first === undefined ? each : (dated.shift() ?? each)))) {
    const newer = runs.at(-1)?.at(-1);
    if (!newer || (file.last ?? 0) > (newer.first ?? Infinity) + HANDOVER_MS) runs.push([file]);
    else runs.at(-1)?.push(file);
  }
  return runs;
}
