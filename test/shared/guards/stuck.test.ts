import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NO_MEMORY } from '../../../shared/guards/guard-run.ts';
import { checkStuck, guardRun } from '../../../shared/guards/index.ts';
import { HONEST, LOOPS } from './cases.ts';

const call = (name, args = {}, result = undefined) => ({ name, arguments: args, result });
const [A, B, C] = ['a', 'b', 'c'].map((name) => call(name));
const reasonFor = (toolCalls, limits) => checkStuck({ toolCalls }, limits)[0]?.reason;

/** The number of the first run that is stuck, or 0. */
function firstStuck(runs, outputOf = (_index) => undefined) {
  let memory = NO_MEMORY;
  for (const [index, toolCalls] of runs.entries()) {
    const guarded = guardRun({ toolCalls, tokens: 10, iterations: 1, output: outputOf(index) }, {}, memory);
    if (guarded.violations.length > 0) return index + 1;
    memory = JSON.parse(JSON.stringify(guarded.memory));
  }
  return 0;
}

describe('within a run', () => {
  it('stops at the third identical call, and not at the second', () => {
    expect(reasonFor([A, A])).toBeUndefined();
    expect(reasonFor([B, A, A, A, C])).toBe('It called a {} three times in a row with no change in the result.');
  });

  it('sees through key order, at any depth and in arguments given as JSON text', () => {
    const calls = [{ x: 1, y: { p: 1, q: 2 } }, { y: { q: 2, p: 1 }, x: 1 }, '{"y": {"q":2,"p":1}, "x": 1}'];
    expect(reasonFor(calls.map((args) => call('sql', args)))).toMatch(/three times/);
  });

  it('counts a changed result as progress', () => {
    expect(reasonFor([10, 40, 70, 100].map((percent) => call('poll', {}, { percent })))).toBeUndefined();
  });

  it('stops an A-B-A-B cycle', () => {
    expect(reasonFor([A, B, A])).toBeUndefined();
    expect(reasonFor([A, B, A, B])).toMatch(/back and forth/);
  });

  it('stops a longer cycle, as calls that bring nothing new', () => {
    expect(reasonFor([A, B, C, A, B, C])).toMatch(/3 calls in a row brought nothing new/);
  });

  it.each([['no results'], ['Not sent'], ['Done: 0 rows'], [[]], [{ rows: 0 }]])(
    'stops rephrased calls that all return %j',
    (result) => {
      const searches = ['a', 'b', 'c', 'd'].map((q) => call('search', { q }, result));
      expect(reasonFor(searches.slice(0, 3))).toBeUndefined();
      expect(reasonFor(searches)).toMatch(/nothing new/);
      expect(reasonFor(searches, { maxStaleCalls: 5 })).toBeUndefined();
    },
  );

  it.each([
    ['ok'],
    ['Email sent.'],
    [{ status: 'queued' }],
    [true],
    [{ ok: true }],
    [{ status: 201 }],
    [{ rowCount: 1 }],
    [null],
    [undefined],
  ])('lets different writes all return %j', (result) =>
    expect(reasonFor([1, 2, 3, 4, 5, 6].map((id) => call('save', { id }, result)))).toBeUndefined(),
  );

  it('caps the steps', () => {
    expect(checkStuck({ toolCalls: [], iterations: 8 }, { maxSteps: 8 })).toEqual([]);
    expect(checkStuck({ toolCalls: [], iterations: 9 }, { maxSteps: 8 })).toMatchObject([{ guard: 'stuck' }]);
  });

  it('never stops calls that each bring a new result', () => {
    const property = fc.property(fc.array(fc.constantFrom('a', 'b'), { maxLength: 40 }), (names) => {
      expect(reasonFor(names.map((name, index) => call(name, {}, `page ${index}`)))).toBeUndefined();
    });
    fc.assert(property, { seed: 7 });
  });
});

describe('across runs', () => {
  it.each([
    ['one call in each of three runs', [[A], [A], [A]], 3],
    ['two calls, then a third', [[B, A, A], [A]], 2],
    ['a cycle, one call a run', [[A], [B], [A], [B]], 4],
    [
      'the same calls in another order',
      [
        [A, B, C],
        [B, A, C],
        [C, B, A],
      ],
      3,
    ],
    ['a streak that another call broke', [[A], [A], [B], [A], [A]], 0],
    ['runs with no calls', [[], [], [], []], 0],
    ['the same query with new rows', [1, 2, 3, 4].map((rows) => [call('sql', { q: 'x' }, { rows: [rows] })]), 0],
    ['the same setup before varied work', [1, 2, 3, 4].map((day) => [A, B, C, call('write', { day })]), 0],
  ])('%s', (_title, runs, expected) => expect(firstStuck(runs)).toBe(expected));

  const daily = (toolCalls) => Array(6).fill(toolCalls);
  const news = (day) => `The news of day ${day}`;

  it.each([
    ['two calls with no results', [A, B]],
    ['three calls that are only acknowledged', ['a', 'b', 'c'].map((name) => call(name, {}, 'ok'))],
    ['the same look before and after its work', [A, B, C, A, B]],
  ])('a daily job of %s is stuck only when its output is the same three times', (_title, toolCalls) => {
    expect(firstStuck(daily(toolCalls), news)).toBe(0);
    expect(firstStuck(daily(toolCalls), () => 'The same news')).toBe(3);
  });

  it('a new output excuses neither one call three times nor results that never change', () => {
    expect(firstStuck(daily([A]), news)).toBe(3);
    expect(firstStuck(daily([call('sql', {}, { rows: [7] }), B]), news)).toBe(3);
  });
});

describe('behind noise', () => {
  it.each(Object.entries(LOOPS))('stops %s', (_title, calls) => expect(reasonFor(calls)).toBeDefined());
  it.each(Object.entries(HONEST))('lets be %s', (_title, calls) => expect(reasonFor(calls)).toBeUndefined());

  it('stops a failure that only its time changes from run to run, but not a success', () => {
    const runs = (text) => [1, 2, 3, 4].map((day) => [call('sync', {}, `2026-05-0${day}T07:00:00Z ${text}`)]);
    expect(firstStuck(runs('403 Forbidden'))).toBe(3);
    expect(firstStuck(runs('backup written'))).toBe(0);
  });

  it('tells apart ids that are too long for a number', () => {
    expect(reasonFor([1, 2, 3, 4].map((n) => call('like', `{"id": 180000000000000000${n}}`)))).toBeUndefined();
  });
});

describe('a tool in polls', () => {
  const polls = ['status'];
  const running = call('status', { job: 7 }, 'running');
  const repeated = (...calls) => Array(6).fill(calls).flat();

  it('may repeat, with or without waits between', () => {
    expect(reasonFor(repeated(running))).toMatch(/three times/);
    expect(reasonFor(repeated(running), { polls })).toBeUndefined();
    expect(reasonFor(repeated(running, call('sleep', { seconds: 5 })), { polls })).toBeUndefined();
    expect(
      reasonFor(
        [1, 2, 3, 4, 5].map((job) => call('status', { job }, 'running')),
        { polls },
      ),
    ).toBeUndefined();
  });

  it('may be all that a job does, run after run', () => {
    let memory;
    for (const _ of [1, 2, 3, 4]) {
      const guarded = guardRun({ toolCalls: [running], tokens: 1, iterations: 1 }, { polls }, memory);
      expect(guarded.violations).toEqual([]);
      memory = guarded.memory;
    }
  });

  it("hides neither another tool's loop nor too many steps", () => {
    expect(reasonFor(repeated(running, A), { polls })).toMatch(/called a/);
    expect(checkStuck({ toolCalls: [running], iterations: 101 }, { polls })).toMatchObject([{ guard: 'stuck' }]);
  });
});
