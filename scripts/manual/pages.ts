import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { CAUSE_TABLES } from './causes.ts';
import { COMMAND_TABLES } from './commands.ts';
import { CONFIGURATION_TABLES } from './configuration.ts';
import { KIND_TABLES } from './kinds.ts';
import { SCENARIO_TABLES } from './scenarios.ts';
import type { Tables } from './table.ts';

const TABLES: Tables = {
  ...CONFIGURATION_TABLES,
  ...COMMAND_TABLES,
  ...CAUSE_TABLES,
  ...KIND_TABLES,
  ...SCENARIO_TABLES,
};

const REGION = /^(<!-- generated: ([^\n]+) -->)\n.*?^(<!-- end -->)$/gms;

/** A page with each table written afresh, between `<!-- generated: NAME -->` and `<!-- end -->`. */
export function withTables(page: string, tables: Tables = TABLES): string {
  return page.replace(REGION, (region: string, start: string, name: string, end: string) => {
    const write = tables[name];
    if (!write) throw new Error(`scripts/manual/ has no table named "${name}".`);
    // Otherwise the text up to the next table's end would be lost.
    if (region.includes('<!-- generated:', 1)) throw new Error(`The table "${name}" has no <!-- end --> after it.`);
    return `${start}\n${write()}\n${end}`;
  });
}

/** The path of each page of the manual, and its text with current tables. */
export function manualPages(): [string, string][] {
  return globSync('docs/**/*.md').map((path) => [path, withTables(readFileSync(path, 'utf8'))]);
}
