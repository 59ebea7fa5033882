import * as z from 'zod';
import type { Entry } from '../../shared/blackboard/entry.ts';
import { clip } from '../../shared/text.ts';
import { changesIn, nameOfField } from '../../shared/views/entries.ts';
import { table } from './layout.ts';

const wordedSchema = z.object({
  summary: z.string().optional(),
  reason: z.string().optional(),
  detail: z.string().optional(),
  by: z.unknown().optional(),
});

/** A value's own words where it has some, as the whole of it is for `--json`. */
function gist(value: unknown): string {
  const worded = wordedSchema.safeParse(value).data;
  if (worded?.summary && worded.by === 'model') return `A model's words: ${worded.summary}`;
  return worded?.summary ?? worded?.reason ?? worded?.detail ?? JSON.stringify(value) ?? '';
}

export function renderBlackboard(entries: readonly Entry[]): string {
  if (entries.length === 0) return 'No entries.';
  const changes = changesIn(entries);
  const rows = entries.map((entry) => {
    const { seq, at, writer, value } = entry;
    const change = changes.get(seq);
    const flag = change ? `(${change.words}) ` : '';
    return [`#${seq}`, at.slice(11, 19), writer, clip(nameOfField(entry), 40), flag + clip(gist(value), 70)];
  });
  return table([['SEQ', 'UTC', 'WRITER', 'FIELD', 'VALUE'], ...rows]);
}
