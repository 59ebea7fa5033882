import * as z from 'zod';
import { decodeJson, decodeText } from '../decode.ts';
import { InputError } from '../errors.ts';
import { clip } from '../text.ts';
import { auditChain, broken } from './chain.ts';
import { type Audit, type Entry, entrySchema } from './entry.ts';
import { MAX_DEPTH } from './json-value.ts';

const seededSchema = z.object({ value: z.object({ id: z.string() }) });
/** A string, with the colon that makes it a key; a number; or a bracket or comma. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.eE+-]*)|[[\]{},]/g;

interface Flaw {
  readonly index: number;
  readonly what: string;
}

/** Audits what `log --json` printed. Without an `id`, the first entry names the chain's seed, as an incident's does. */
export function auditExport(bytes: Uint8Array, file: string, id?: string): { audit: Audit; items: unknown[] } {
  const items = decodeJson(bytes, file);
  if (!Array.isArray(items) || items.length === 0) {
    throw new InputError(`${file} is not an exported log. Make one with "pizarra log ID --json".`);
  }
  const flaw = flawInText(decodeText(bytes));
  const sound = items.slice(0, flaw?.index);
  const misshapen = sound.findIndex((item) => !isEntry(item));
  const first = misshapen === -1 ? flaw : { index: misshapen, what: 'it is not in the form of an entry' };

  const seed = id ?? seededSchema.safeParse(items[0]).data?.value.id ?? '';
  const before = auditChain(seed, items.slice(0, first?.index));
  return { items, audit: before.ok && first ? broken(first.index + 1, `was changed: ${first.what}`) : before };
}

function isEntry(item: unknown): item is Entry {
  return entrySchema.safeParse(item).success;
}

/** What the text can say that parsing drops, so that no hash covers it: a reader may see what the audit did not. */
function flawInText(json: string): Flaw | undefined {
  const open: Set<string>[] = [];
  let index = 0;
  for (const [token, text = '', colon, number] of json.matchAll(TOKEN)) {
    if (token === '{' || token === '[') open.push(new Set());
    else if (token === '}' || token === ']') open.pop();
    else if (token === ',' && open.length === 1) index++;
    else if (colon) {
      const key: string = JSON.parse(text);
      if (open.at(-1)?.has(key)) return { index, what: `it has the key "${clip(key, 60)}" twice` };
      open.at(-1)?.add(key);
    }
    // Such as 1e999, which is hashed as null.
    if (number && !Number.isFinite(Number(number))) return { index, what: 'it has a number that is out of range' };
    // A value lies two deep, in an entry in the list.
    if (open.length > MAX_DEPTH + 2) return { index, what: 'it is nested too deeply' };
  }
  return undefined;
}
