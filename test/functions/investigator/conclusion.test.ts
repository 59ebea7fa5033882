import { describe, expect, it } from 'vitest';
import { checkConclusion } from '../../../functions/investigator/conclusion.ts';
import { whatWasChecked } from '../../../shared/views/model-words.ts';
import { caseFile, conclusion, evidence } from './case-file.ts';

const check = (more) => checkConclusion(caseFile(), conclusion(more));
const citing = (evidence, path, value) => ({ citations: [{ evidence, path, value }] });

it("marks what it accepts as the model's suspicion, whatever the model claims, beside the rules' view", () => {
  expect(check({ confidence: 'confirmed', by: 'rules', action: 'restart' }).conclusion).toEqual({
    cause: 'application-error',
    subject: 'shop',
    confidence: 'suspected',
    by: 'model',
    summary: 'A price is missing.',
    citations: [{ evidence: 'endpoint:/orders', path: 'data.statusCode', value: 500, note: '' }],
    alternatives: [{ cause: 'service-slow', subject: 'shop', confidence: 'suspected', summary: 'Slow.' }],
    ruledOut: [],
    gaps: [{ reason: 'The cache was not seen.', nextCheck: 'Look.' }],
  });
});

it.each([
  ['data.patterns[0].count', '7', 7],
  ['data.patterns.0.example', 'price is undefined', 'TypeError: price is undefined in total'],
])("takes %s quoted as %j, and stores the evidence's own value", (path, quoted, value) => {
  expect(check(citing('logs:api.log', path, quoted)).conclusion.citations).toMatchObject([{ value }]);
});

it.each([
  ['invented evidence', citing('logs:db.log', 'summary', 'seen'), /no evidence "logs:db.log"/],
  ['a wrong value', citing('endpoint:/orders', 'data.statusCode', 503), /has 500 at data.statusCode, not 503/],
  ['part of a number', citing('endpoint:/orders', 'data.statusCode', '50'), /not "50"/],
  ['a scrap of a text', citing('logs:api.log', 'data.patterns.0.example', 'e'), /not "e"/],
  ['a path that is not there', citing('endpoint:/orders', 'data.latencyMs', null), /no single value/],
  ['an inherited path', citing('endpoint:/orders', 'data.constructor.name', 'Object'), /no single value/],
  ['a value that shows nothing', citing('endpoint:/orders', 'id', 'endpoint:/orders'), /no single value/],
  ['a gap as proof', citing('dependency:cache', 'summary', 'seen'), /could not be gathered/],
  ['no citation', { citations: [] }, /at least one/],
  ['a cause that a direct check rules out', { cause: 'database-down', subject: 'db' }, /It answered SELECT 1/],
  ['that cause, put on the service', { cause: 'database-down' }, /It answered SELECT 1/],
  ['that cause, put on another dependency', { cause: 'database-down', subject: 'cache' }, /one of: shop, db\./],
  ['a subject that is not configured', { subject: 'billing' }, /must be one of/],
  ['no fault, when the checks do not say so', { cause: 'no-fault' }, /Only the checks/],
  ['a cause of its own invention', { cause: 'gremlins' }, /malformed/],
])('refuses %s', (_what, more, reason) => expect(check(more)).toEqual({ rejected: expect.stringMatching(reason) }));

it("keeps the rules' diagnosis when the model admits that it does not know", () => {
  expect(check({ cause: 'inconclusive', citations: [], answer: 'I cannot tell.' })).toEqual({
    answer: 'I cannot tell.',
  });
});

describe('beside a failed check of the cache', () => {
  const refused = { subject: 'cache', ok: false, summary: '127.0.0.1:1 refused the connection' };
  const all = [...caseFile().evidence.slice(0, 3), evidence('dependency:cache', 'check_dependency', refused)];
  const saying = (more) => checkConclusion(caseFile({ evidence: all }), conclusion(more));

  it.each([
    { summary: 'The cache is fine, and a price is missing.' },
    { answer: 'The `cache` and the database are both healthy.' },
    { cause: 'inconclusive', citations: [], answer: 'I cannot tell, but the cache looks OK' },
    { summary: 'Nothing is wrong with the cache.' },
    { summary: 'I found no errors in the cache, and a price is missing.' },
    { summary: 'The cache is in great shape.' },
    { summary: 'We can rule out the cache.' },
    { summary: 'The cache is not down.' },
    { answer: 'Der cache funktioniert einwandfrei.' },
  ])('refuses %j', (more) => expect(saying(more).rejected).toMatch(/a direct check of cache fails/));

  it('refuses a citation of a look that passed before it failed', () => {
    const before = evidence('dependency:cache', 'check_dependency', { subject: 'cache', ok: true });
    const since = { ...before, ...refused, id: 'again', round: 'model-1-1', at: '2026-03-01T12:00:09.000Z' };
    const given = conclusion(citing('dependency:cache', 'ok', true));
    expect(checkConclusion(caseFile({ evidence: [before, since] }), given).rejected).toMatch(/has failed since/);
  });

  it.each([
    'The cache is not fine.',
    'The cache, which is down, is not the cause.',
    'The cache refuses connections. The cache holds no prices.',
    'The db is fine, and the cache is down.',
    'See whether the cache is healthy.',
  ])('takes "%s", and names the failed check beside it', (summary) => {
    expect(whatWasChecked(saying({ summary }).conclusion, all)).toMatch(
      /words were not checked.*failed for cache \(127\.0\.0\.1:1 refused/,
    );
  });
});
