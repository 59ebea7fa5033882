import { clip } from '../text.ts';
import type { Evidence } from './evidence.ts';

const MAX_EVIDENCE_BYTES = 28 * 1024;

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Cuts long text and the ends of long lists until the evidence fits one write, and says that it did. */
export function fitEvidence(evidence: Evidence): Evidence {
  // The blackboard refuses what JSON would change, and a stray NaN in a probe's data is no reason to lose the rest.
  let fitted: Evidence = JSON.parse(JSON.stringify(evidence));
  const partial = [evidence.partial, 'It was too large to keep whole, so long lists and text were cut.'];
  for (let most = 256; bytesOf(fitted) > MAX_EVIDENCE_BYTES && most >= 2; most /= 2) {
    const shorten = (_key: string, value: unknown) => {
      if (typeof value === 'string') return clip(value, Math.max(most * 8, 300));
      return Array.isArray(value) ? value.slice(0, most) : value;
    };
    fitted = JSON.parse(JSON.stringify({ ...evidence, partial: partial.filter(Boolean).join(' ') }, shorten));
  }
  return fitted;
}
