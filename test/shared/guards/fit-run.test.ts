import { expect, it } from 'vitest';
import { checkStuck, fitRun } from '../../../shared/guards/index.ts';
import { bytesOf } from '../../../shared/shrink.ts';

const BYTES = 20_000;
const runOf = (count, resultOf, output = 'Done') => ({
  toolCalls: Array.from({ length: count }, (_, n) => ({ name: 'fetch', result: resultOf(n) })),
  tokens: 900,
  iterations: 1,
  output,
});

it.each([5000, 500])('keeps a loop a loop, and work work, with results of %i characters', (length) => {
  const text = 'x'.repeat(length);
  const loop = fitRun(
    runOf(50, (n) => `10:00:${10 + n} ${text}`),
    BYTES,
  );
  const work = fitRun(
    runOf(50, (n) => `page ${n} ${text}`),
    BYTES,
  );
  expect(Math.max(bytesOf(loop), bytesOf(work))).toBeLessThan(BYTES);
  expect([checkStuck(loop).length, checkStuck(work).length, work.tooLarge]).toEqual([1, 0, undefined]);
});

it("fits a provider's records to what a deployment can receive, unless told another size", () => {
  const toolCalls = Array(5).fill({ type: 'tool_use', name: 'save', input: { text: 'x'.repeat(1_000_000) } });
  const fitted = fitRun({ toolCalls, tokens: 900, iterations: 1, runId: 'a' });
  expect(bytesOf(fitted)).toBeLessThan(BYTES);
  expect([fitted.runId, fitted.tooLarge, checkStuck(fitted).length]).toEqual(['a', undefined, 1]);
});

it('marks a run that cannot be made to fit, and keeps its tokens', () => {
  for (const run of [runOf(5000, String), runOf(1, String, 'x'.repeat(BYTES))]) {
    const fitted = fitRun(run, BYTES);
    expect(fitted).toMatchObject({ tokens: 900, tooLarge: true });
    expect(bytesOf(fitted)).toBeLessThan(BYTES);
  }
});
