import { constants, copyFileSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Log } from '../../functions/runtime.ts';
import { INCIDENT_ID } from '../../shared/incident/id.ts';
import { clip, oneLine, plural } from '../../shared/text.ts';
import type { DamagedLog, Layout } from './folder-check.ts';
import { logFileOf } from './leveldb/log-file.ts';

/** Dynalite's key for an item: its table, a hash, then its partition key and its sort key in hex. */
const ITEM_KEY = /item-(Blackboard|Approvals|Control)~[0-9a-f]{6}\/([0-9a-f]+)\/([0-9a-f]+)\//g;
const ANY_INCIDENT_ID = new RegExp(INCIDENT_ID.source.slice(1, -1), 'g');
const NAMED_ITEMS = 20;

/** Copies a damaged file to where nothing will change it, and returns that path. */
export function keepCopy({ damaged }: Pick<Layout, 'damaged'>, file: string): string {
  mkdirSync(damaged, { recursive: true, mode: 0o700 });
  const copy = join(damaged, `${new Date().toISOString().replace(/[-:.]/g, '')}-${basename(file)}`);
  copyFileSync(file, copy, constants.COPYFILE_EXCL);
  return copy;
}

/** Says what a log has lost, and leaves it with every whole write. Returns the incidents that the lost ones name. */
export function salvageLog(layout: Layout, { name, records, damaged, missing }: DamagedLog, log: Log): string[] {
  const file = join(layout.database, name);
  const remains = Buffer.concat(damaged).toString('latin1');
  const items = [...new Set([...remains.matchAll(ITEM_KEY)].map(describeItem))];
  const loss = [
    remains && `${plural(remains.length, 'byte')} that cannot be read`,
    missing > 0 && `${missing} of its ${plural(missing + records.length, 'write')}`,
  ].filter(Boolean);
  const more = items.length > NAMED_ITEMS ? ', and more' : '';

  // Said before the log is replaced, so that a crash repeats this and never hides it.
  log.error(
    [
      `Data was lost: ${file} is ${remains ? 'damaged' : 'cut short'}, and has lost ${loss.join(', with ')}.`,
      items.length > 0 && `The loss includes part of: ${items.slice(0, NAMED_ITEMS).join('; ')}${more}.`,
      `Pizarra goes on with every write that is whole. The file as it was found is kept at ${keepCopy(layout, file)}.`,
    ]
      .filter(Boolean)
      .join('\n'),
  );
  writeFileSync(`${file}.new`, logFileOf(records), { flush: true });
  renameSync(`${file}.new`, file);
  return `${items.join(' ')} ${remains}`.match(ANY_INCIDENT_ID) ?? [];
}

function describeItem([, table, partition = '', sort = '']: RegExpMatchArray): string {
  const text = (hex: string) => clip(oneLine(Buffer.from(hex, 'hex').toString()), 100);
  if (table === 'Control') return `the "${text(partition)}" record of ${text(sort)}`;
  return `the ${table === 'Blackboard' ? 'blackboard' : 'approvals'} of ${text(partition)}`;
}
