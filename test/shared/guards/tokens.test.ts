import { describe, expect, it } from 'vitest';
import { checkBudget, compressHistory, costOf, guardRun, resetGuards } from '../../../shared/guards/index.ts';

const NOON = new Date('2026-03-01T12:00:00Z');
const run = (tokens, iterations = 1) => ({ toolCalls: [], tokens, iterations });
const after = (runs, memory = undefined) => runs.reduce((earlier, one) => guardRun(one, {}, earlier).memory, memory);
const guardsOn = (...args) => guardRun(...args).violations.map(({ guard }) => guard);

describe('growth', () => {
  const baseline = after([900, 1100, 1000, 950, 1050].map((tokens) => run(tokens)));

  it('allows 50% over the baseline and no more', () => {
    expect(guardsOn(run(1500), {}, baseline)).toEqual([]);
    expect(guardRun(run(1501), {}, baseline).violations).toEqual([
      { guard: 'growth', reason: 'It took 1,501 tokens an iteration, 51% over its baseline of 1,000.' },
    ]);
  });

  it('goes by tokens per iteration, so a long run is not growth', () => {
    expect(guardsOn(run(20_000, 20), {}, baseline)).toEqual([]);
  });

  it('judges nothing until five runs have used tokens', () => {
    expect(guardsOn(run(9000), {}, after([1000, 0, 0, 1000, 1000, 1000].map((tokens) => run(tokens))))).toEqual([]);
  });

  it('is not dragged up by slow creep', () => {
    const crept = after(
      Array.from({ length: 50 }, (_, index) => run(1000 + index * 10)),
      baseline,
    );
    expect(guardsOn(run(1510), {}, crept)).toEqual(['growth']);
  });

  it('keeps the baseline through a reset unless told otherwise', () => {
    expect(guardsOn(run(3000), {}, resetGuards(baseline))).toEqual(['growth']);
    expect(guardsOn(run(3000), {}, resetGuards(baseline, { baseline: true }))).toEqual([]);
  });
});

describe('budget', () => {
  it('adds up a UTC day, and starts again on the next', () => {
    const rules = { dailyTokens: 1000 };
    const { memory } = guardRun(run(600), rules, undefined, NOON);
    expect(guardsOn(run(400), rules, memory, NOON)).toEqual([]);
    expect(guardsOn(run(401), rules, memory, NOON)).toEqual(['budget']);
    expect(guardsOn(run(401), rules, memory, new Date('2026-03-02T00:00:00Z'))).toEqual([]);
  });

  it.each([
    ['starts each day afresh after a clock that was a year ahead', [365, 0, 1, 2], []],
    ['gives back a date that the clock had visited early', [3, 0, 1, 2, 3], []],
    ['remembers the day that the clock returns to from the future', [0, 365, 0], [2]],
    ['remembers the day that the clock returns to from the past', [0, -365, 0], [2]],
    ['gives no second budget for a day that the clock is set back to', [0, 1, 2, 3, 0], [4]],
    ['goes on with the day when the clock is set back over midnight', [0, -1], [1]],
  ])('%s', (_name, days, overBudget) => {
    let memory;
    const over = days.flatMap((day, index) => {
      const guarded = guardRun(run(600), { dailyTokens: 1000 }, memory, new Date(NOON.getTime() + day * 86_400_000));
      memory = guarded.memory;
      return guarded.violations.length > 0 ? [index] : [];
    });
    expect(over).toEqual(overBudget);
  });

  it('refuses a call that could pass the limit of a run', () => {
    expect(checkBudget({ run: 700, day: 700, next: 301 }, { runTokens: 1000 })).toEqual([
      {
        guard: 'budget',
        reason: 'It used 700 tokens in this run, its next call may take 301, and runTokens is 1,000.',
      },
    ]);
  });

  it('prices replies apart from prompts', () => {
    expect(costOf({ tokens: 22_000, outputTokens: 2000 }, { input: 1, output: 5 })).toBeCloseTo(0.03);
  });
});

describe('compression', () => {
  const history = Array.from({ length: 20 }, (_, index) => ({
    id: `model-${index + 1}-1/logs:api.log`,
    note: `finding ${index + 1} ${'and its detail '.repeat(100)}`,
  }));
  const compress = (count) => compressHistory(history.slice(0, count), (finding) => [finding]);

  it('folds at every fifth iteration, and keeps the newest whole', () => {
    expect([4, 5, 9, 10, 20].map((count) => compress(count).recent.length)).toEqual([4, 1, 5, 1, 1]);
    expect(compress(4).summary).toBeUndefined();
    expect(compress(5).recent).toEqual([history[4]]);
  });

  it.each([5, 10, 15, 20])('keeps every id of %i iterations in about 200 tokens', (count) => {
    const { summary } = compress(count);
    for (const { id } of history.slice(0, count - 1)) expect(summary).toContain(id);
    expect(summary).toContain(`finding ${count - 1} `);
    expect(summary.length / 4).toBeLessThanOrEqual(200);
  });
});
