import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fitEvidence } from '../../shared/evidence/fit.ts';
import { bytesOf, firstThatFit } from '../../shared/shrink.ts';

const SEEDED = { seed: 6, numRuns: 100 };

it('keeps the first items that fit, and could not keep one more', () => {
  const property = fc.property(
    fc.array(fc.string({ unit: 'grapheme' })),
    fc.integer({ min: 2, max: 200 }),
    (items, bytes) => {
      const kept = firstThatFit(items, bytes);
      expect(kept).toEqual(items.slice(0, kept.length));
      expect(bytesOf(kept)).toBeLessThanOrEqual(bytes);
      if (kept.length < items.length) expect(bytesOf(items.slice(0, kept.length + 1))).toBeGreaterThan(bytes);
    },
  );
  fc.assert(property, SEEDED);
});

it('leaves evidence whole if it fits one write, and otherwise says that it was cut', () => {
  const property = fc.property(fc.nat(300), fc.nat(300), fc.nat(3000), (rows, width, remark) => {
    const evidence = { partial: 'x'.repeat(remark), data: { rows: Array(rows).fill(['界'.repeat(width)]) } };
    const fitted = fitEvidence(evidence);
    expect(bytesOf(fitted)).toBeLessThanOrEqual(28 * 1024);
    if (bytesOf(evidence) <= 28 * 1024) expect(fitted).toEqual(evidence);
    else expect(fitted.partial).toMatch(/were cut\.$/);
  });
  fc.assert(property, SEEDED);
});
