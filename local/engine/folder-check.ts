import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../shared/errors.ts';
import { DatabaseDamage, filesIn, inspectDatabase, isUnborn, logsIn, type NamedLog } from './leveldb/inspect.ts';
import { readLogFile } from './leveldb/log-file.ts';

const logLengthSchema = z.object({ log: z.string(), writes: z.number() });

/** A log that was cut looks like one that ended there, so its length is noted beside the database. */
export type LogLength = z.infer<typeof logLengthSchema>;

export interface Layout {
  readonly root: string;
  readonly format: string;
  readonly logLength: string;
  readonly database: string;
  readonly executions: string;
  readonly actions: string;
  readonly damaged: string;
}

export interface DamagedLog extends NamedLog {
  /** How many writes it is known to have lost; there may be more. */
  readonly missing: number;
}

/** Reads the folder and changes nothing. Returns the logs that have lost writes, and refuses any other damage. */
export function checkFolder(layout: Layout): DamagedLog[] {
  const { root, database } = layout;
  try {
    if (isUnborn(database)) {
      if (hasHadDatabase(layout))
        throw new DatabaseDamage(database, existsSync(database) ? 'has lost its files' : 'is missing');
      return [];
    }
    const noted = notedLength(layout);
    const logs = inspectDatabase(database).map((log) => ({
      ...log,
      missing: log.name === noted?.log ? Math.max(noted.writes - log.records.length, 0) : 0,
    }));
    // A power cut can tear the last write, even after a clean stop.
    return logs.filter(({ damaged, missing }) => damaged.length > 0 || missing > 1);
  } catch (error) {
    if (!(error instanceof DatabaseDamage)) throw error;
    const restore = `${error.remedy ? 'Or restore' : 'Restore'} ${root} from a backup, or move it aside to start with no incidents.`;
    const problem = `${error.message}, so Pizarra will not open this data folder. Nothing was changed.`;
    throw new Refusal(503, [problem, error.remedy, restore].filter(Boolean).join('\n'));
  }
}

/** Changes whenever the database's files do. */
export function fingerprintOf({ database, logLength }: Layout): string {
  const paths = [logLength, ...filesIn(database).map((name) => join(database, name))];
  return paths.map((path) => `${path} ${statSync(path, { throwIfNoEntry: false })?.size}`).join('\n');
}

export function logLengthOf({ database }: Layout): LogLength | undefined {
  const log = logsIn(database).at(-1);
  return log ? { log, writes: readLogFile(readFileSync(join(database, log))).records.length } : undefined;
}

/** The first start makes the database's folder, then `format.json`, then the database, and only then anything else. */
function hasHadDatabase({ format, logLength, database, executions, actions }: Layout): boolean {
  const namesIncident = (name: string) => /\d{8}-\d{6}-/.test(name);
  return (
    (existsSync(format) && !existsSync(database)) ||
    existsSync(logLength) ||
    [executions, actions].some((folder) => filesIn(folder).some(namesIncident))
  );
}

function notedLength({ logLength }: Layout): LogLength | undefined {
  try {
    return logLengthSchema.parse(JSON.parse(readFileSync(logLength, 'utf8')));
  } catch {
    return undefined;
  }
}
