import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkOutput, checkStuck, guardRun } from '../../../shared/guards/index.ts';
import { parseRun } from '../../../shared/guards/run.ts';
import { SHAPES } from './cases.ts';

const usage = { tokens: 10, iterations: 1 };

it("takes a run with no calls, and with keys of the job's own", () => {
  const run = { ...usage, model: 'm', startedAt: 'noon', inputTokens: 8, totalTokens: 10, id: 1 };
  expect(parseRun(run, 'run.json')).toMatchObject({ ...usage, toolCalls: [] });
});

it('takes what shell scripts and Go write: numbers as text, and null for no calls', () => {
  expect(parseRun({ tokens: '10', iterations: '1', toolCalls: null }, 'run.json')).toEqual({ ...usage, toolCalls: [] });
});

it.each([
  [[], 'give an object, {toolCalls, tokens, iterations, output}'],
  [{ iterations: 1 }, 'tokens: give a whole number'],
  [{ ...usage, tokens: '1,200' }, 'tokens: give a whole number'],
  [{ ...usage, tokens: -1 }, 'tokens: it cannot be negative'],
  [{ ...usage, outputTokens: 11 }, 'outputTokens: it is part of "tokens"'],
  [{ ...usage, calls: 3 }, 'toolCalls: give a list'],
  [{ ...usage, toolCalls: ['search'] }, "toolCalls.0.name: give the tool's name"],
  [{ ...usage, toolCalls: [{}] }, "toolCalls.0.name: give the tool's name"],
])('says what is wrong with %j', (run, problem) => {
  expect(() => parseRun(run, 'run.json')).toThrow(`run.json is not a run. ${problem}`);
});

it('takes tool_calls and run_id as Python spells them', () => {
  const run = parseRun({ ...usage, run_id: 7, tool_calls: [{ name: 'a' }] }, 'run.json');
  expect(run).toEqual({ ...usage, runId: '7', toolCalls: [{ name: 'a' }] });
});

describe.each(Object.entries(SHAPES))('calls as recorded by %s', (_provider, recordsOf) => {
  const calls = (make) => [1, 2, 3, 4].flatMap((n) => recordsOf(`call_${n}`, ...make(n)));

  it('are read with their results', () => {
    const { toolCalls } = parseRun({ ...usage, toolCalls: calls((n) => [{ n }, `text ${n}`]) }, 'run.json');
    const read = toolCalls.map(({ name, arguments: given, result }) => [name, given.n ?? JSON.parse(given).n, result]);
    expect(read).toEqual([1, 2, 3, 4].map((n) => ['read', n, `text ${n}`]));
  });

  it('are judged by the library, whatever their ids', () => {
    expect(checkStuck({ toolCalls: calls(() => [{ n: 1 }, 'text']) })).toMatchObject([{ guard: 'stuck' }]);
    expect(checkStuck({ toolCalls: calls((n) => [{ n: 1 }, `text ${n}`]) })).toEqual([]);
  });
});

it('matches results that come in another order than their calls', () => {
  const use = (id) => ({ type: 'tool_use', id, name: 'read', input: id });
  const result = (id) => ({ type: 'tool_result', tool_use_id: id, content: id });
  const { toolCalls } = parseRun({ ...usage, toolCalls: [use('a'), use('b'), result('b'), result('a')] }, 'run.json');
  expect(toolCalls.map((call) => call.result)).toEqual(['a', 'b']);
});

it("reads a call in Pizarra's own form as it is, whatever else the job keeps in it", () => {
  const own = fc.dictionary(
    fc.constantFrom('type', 'kind', 'role', 'id', 'data', 'action', 'message'),
    fc.oneof(fc.constantFrom('tool', 'function', 'request', 'assistant', 'tool_result'), fc.jsonValue({ maxDepth: 1 })),
  );
  const property = fc.property(own, (more) => {
    const call = { name: 'read', arguments: { n: 1 }, result: 'text' };
    expect(parseRun({ ...usage, toolCalls: [{ ...more, ...call }] }, 'run.json').toolCalls).toEqual([call]);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

it('says where a run is nested too deeply, and takes the same as text', () => {
  const text = `${'['.repeat(50_000)}${']'.repeat(50_000)}`;
  const deep = JSON.parse(text);
  const inCall = { ...usage, toolCalls: [{ name: 'a', result: deep }] };
  expect(() => parseRun(inCall, 'run.json')).toThrow('toolCalls.0 is nested more than 200 levels deep');
  expect(() => parseRun({ ...usage, output: deep }, 'run.json')).toThrow('output is nested more than 200');
  expect(() => guardRun(inCall, {})).toThrow('nested more than 200');
  expect(() => checkOutput(deep, [{ minWords: 1 }])).toThrow('nested more than 200');
  expect(checkStuck({ toolCalls: Array(3).fill({ name: 'a', arguments: text }) })).toMatchObject([{ guard: 'stuck' }]);
});

it.each(['tool', 'request'])('takes a call with no arguments that its job marks as a %s', (type) => {
  const { toolCalls } = parseRun({ ...usage, toolCalls: [{ type, name: 'a', result: 1 }] }, 'run.json');
  expect(toolCalls).toEqual([{ name: 'a', result: 1 }]);
});
