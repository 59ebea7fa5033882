import type { Evidence } from '../evidence/evidence.ts';
import { whole } from '../text.ts';
import type { Block, Fact, Item } from './view.ts';
import { blocksOf, factsOfView, viewOf } from './view-of.ts';

/** What a failed check saw, as plain lines for the terminal and the report. Of any other, the summary says enough. */
export function detailLines(evidence: Evidence): string[] {
  const view = evidence.ok === false ? viewOf(evidence) : undefined;
  if (!view) return [];
  const facts = factsOfView(view).map(({ label, value }) => `${label}: ${textOf(value)}`);
  return [facts.join('; '), ...blocksOf(view).flatMap(linesOf)].filter(Boolean);
}

function textOf(fact: Fact): string {
  if (typeof fact === 'number') return whole(fact);
  if (typeof fact === 'object') return 'code' in fact ? fact.code : fact.at;
  return fact || '';
}

function linesOf(block: Block): string[] {
  if ('code' in block) return [block.code];
  if ('note' in block) return [block.note];
  if ('meter' in block) return [`${block.meter}: ${block.text ?? `${whole(block.value)} of ${whole(block.limit)}`}`];
  if ('list' in block) return block.items.flatMap(itemLines);
  const rows = block.rows.map((row) => row.map(textOf).join(', '));
  return [`${block.table} (${block.columns.join(', ').toLowerCase()}): ${rows.join('; ')}`];
}

function itemLines({ text, flag, at, details = [], code, items = [] }: Item): string[] {
  const remarks = [flag, at, ...details].filter(Boolean).join(', ');
  return [`${text}${remarks && ` (${remarks})`}${code ? `: ${code}` : ''}`, ...items.flatMap(itemLines)];
}
