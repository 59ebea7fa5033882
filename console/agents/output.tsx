import { useState } from 'preact/hooks';
import { clip } from '../../shared/text.ts';
import { Code } from '../parts/data.tsx';

const FIRST_CHARACTERS = 1500;
/** A long output is logged only in part. One of these ends the text or the object that was cut, so that it parses. */
const ENDINGS = ['', '"', '"}'];

/** A run's output, from the JSON text in its log. */
export function Output({ json }: { json: string }) {
  const [all, showAll] = useState(false);
  const text = readable(json);
  return (
    <>
      <Code>{all ? text : clip(text, FIRST_CHARACTERS)}</Code>
      {all && json.endsWith('…') && <p class="muted small">Only the start of a long output is kept.</p>}
      {text.length > FIRST_CHARACTERS && (
        <button type="button" class="button quiet" aria-expanded={all} onClick={() => showAll(!all)}>
          {all ? 'Show less output' : 'Show all the output'}
        </button>
      )}
    </>
  );
}

/** One field to a paragraph, with the line breaks of its text. */
function readable(json: string): string {
  const output = parsed(json);
  const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2));
  const fields = typeof output === 'object' && !Array.isArray(output) ? Object.entries(output ?? {}) : [];
  return fields.map(([key, value]) => `${key}: ${textOf(value)}`).join('\n\n') || textOf(output);
}

function parsed(json: string, [ending, ...others] = ENDINGS): unknown {
  try {
    return JSON.parse(json + ending);
  } catch {
    return others.length > 0 ? parsed(json, others) : json;
  }
}
