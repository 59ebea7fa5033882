import { expect, it } from 'vitest';
import { chainEntries, emptyHead } from '../../../shared/blackboard/chain.ts';
import { auditExport } from '../../../shared/blackboard/exported.ts';

const log = chainEntries(emptyHead('a'), 'agent', '2026-03-01T09:00:00.000Z', [
  ['opened', { id: 'a', text: '"id": [{"id", \\' }],
  ['outcome', { result: 'rejected', by: null }],
  ['closed', [{ at: 1 }, { at: 2 }]],
]);
const audit = (text) => auditExport(Buffer.from(text), 'log.json').audit;

it('passes an export however it is indented', () => {
  expect([audit(JSON.stringify(log)).ok, audit(JSON.stringify(log, null, 2)).ok]).toEqual([true, true]);
});

it.each([
  ['an added key', '"seq":2', '"seq":2,"approvedBy":"ana"', 'the key "approvedBy"'],
  ['an added __proto__', '"seq":2', '"seq":2,"__proto__":{"by":"ana"}', 'the key "__proto__"'],
  ['an added constructor', '"seq":2', '"seq":2,"constructor":null', 'the key "constructor"'],
  ['a __proto__ in its value', '"by":null', '"by":null,"__proto__":{}', 'does not match its hash'],
  ['a key given twice', '"seq":2', '"writer":"ana","seq":2', 'the key "writer" twice'],
  ['a key given twice, once escaped', '"result"', '"\\u0072esult":"approved","result"', 'the key "result" twice'],
  ['a number that is hashed as null', '"by":null', '"by":1e999', 'out of range'],
  ['a missing key', '"seq":2,', '', 'not in the form of an entry'],
  ['nesting without end', '"by":null', `"by":${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'nested too deeply'],
])('names the entry with %s', (_name, from, to, reason) => {
  expect(audit(JSON.stringify(log).replace(from, to))).toEqual({
    ok: false,
    firstBadSeq: 2,
    reason: expect.stringContaining(reason),
  });
});

it('names the first of two changed entries', () => {
  const text = JSON.stringify(log).replace('rejected', 'approved').replace('"seq":3', '"seq":3,"seq":3');
  expect(audit(text).firstBadSeq).toBe(2);
});
