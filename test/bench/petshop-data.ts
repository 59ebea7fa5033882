import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../shared/errors.ts';
import type { Points } from '../../shared/evidence/metrics.ts';

export interface Column {
  readonly component: string;
  readonly metric: string;
  readonly statistic: string;
  readonly points: Points;
}

export interface Application {
  readonly calls: ReadonlyMap<string, string[]>;
  /** A recording with no fault. */
  readonly baseline: readonly Column[];
}

/** Some minutes of an application's metrics, around an alarm. */
export interface Case extends Application {
  readonly name: string;
  readonly columns: readonly Column[];
  readonly alarmed: string;
  /** In seconds since 1970. */
  readonly alarmAt: number;
  /** The component at fault, or null where there is no fault. */
  readonly expected: string | null;
}

const targetSchema = z.object({
  target: z.object({ node: z.string(), timestamp: z.coerce.number() }),
  root_cause: z.object({ node: z.string().nullable() }),
});

const readText = (path: string) => readFileSync(path, 'utf8').replace(/^\uFEFF/, '');

function readCsv(path: string): string[][] {
  const lines = readText(path).split(/\r?\n/).filter(Boolean);
  return lines.map((line) => line.split(','));
}

function readColumns(path: string): Column[] {
  const [components = [], metrics = [], statistics = [], , ...rows] = readCsv(path);
  return components.slice(1).map((component, index) => ({
    component,
    metric: metrics[index + 1] ?? '',
    statistic: statistics[index + 1] ?? '',
    points: rows.filter((row) => row[index + 1]).map((row) => [Number(row[0]), Number(row[index + 1])]),
  }));
}

function readApplication(folder: string): Application {
  const [names = [], ...rows] = readCsv(join(folder, 'graph.csv'));
  const calls = new Map(rows.map((row) => [row[0] ?? '', names.filter((_, index) => index > 0 && Number(row[index]))]));
  return { calls, baseline: readColumns(join(folder, 'noissue', 'metrics.csv')) };
}

/** The folder above a case that holds its call graph. */
function applicationFolderOf(caseFolder: string): string {
  for (let folder = caseFolder; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, 'graph.csv'))) return folder;
  }
  throw new InputError(`There is no graph.csv in any folder above ${caseFolder}.`);
}

function readTarget(path: string) {
  try {
    return targetSchema.parse(JSON.parse(readText(path)));
  } catch (cause) {
    throw new InputError(`${path} must be JSON with target.node, target.timestamp and root_cause.node.`, { cause });
  }
}

/** Every case under a folder laid out as the PetShop data set is. */
export function readCases(folder: string): Case[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /(?:^|[/\\])target\.json$/.test(path),
  );
  const applications = new Map<string, Application>();
  return files.sort().map((file) => {
    const caseFolder = dirname(join(folder, file));
    const home = applicationFolderOf(caseFolder);
    const application = applications.get(home) ?? readApplication(home);
    applications.set(home, application);
    const { target, root_cause: answer } = readTarget(join(folder, file));
    return {
      ...application,
      name: relative(folder, caseFolder),
      columns: readColumns(join(caseFolder, 'metrics.csv')),
      alarmed: target.node,
      alarmAt: target.timestamp,
      expected: answer.node,
    };
  });
}

/** The times at which any of the columns has a point, oldest first. */
export function timesOf(columns: readonly Column[]): number[] {
  return [...new Set(columns.flatMap(({ points }) => points.map(([at]) => at)))].sort((a, b) => a - b);
}

export const keyOf = ({ component, metric, statistic }: Column) => `${component} ${metric} ${statistic}`;
