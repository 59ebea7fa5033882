import { bytesOf, shrinkToFit } from '../shrink.ts';
import { clip } from '../text.ts';
import type { Evidence } from './evidence.ts';

export { bytesOf };

const MAX_EVIDENCE_BYTES = 28 * 1024;
const MOST_ITEMS = 256;
const WAS_CUT = 'It was too large to keep whole, so long lists and text were cut.';

const fits = (evidence: Evidence) => bytesOf(evidence) <= MAX_EVIDENCE_BYTES;

/** Cuts long text and the ends of long lists until the evidence fits one write, and says that it did. */
export function fitEvidence(evidence: Evidence): Evidence {
  // The blackboard refuses what JSON would change, and a stray NaN in a probe's data is no reason to lose the rest.
  if (fits(evidence)) return JSON.parse(JSON.stringify(evidence));
  return shrinkToFit(MOST_ITEMS, (items) => shorten(evidence, items), fits);
}

function shorten(evidence: Evidence, items: number): Evidence {
  const cut = (_key: string, value: unknown) => {
    if (typeof value === 'string') return clip(value, Math.max(items * 8, 300));
    return Array.isArray(value) ? value.slice(0, items) : value;
  };
  const { partial, ...rest }: Evidence = JSON.parse(JSON.stringify(evidence, cut));
  return { ...rest, partial: partial ? `${partial} ${WAS_CUT}` : WAS_CUT };
}
