import { expect, it } from 'vitest';
import { inThePast, reasonOf } from '../../console/incident/ended.ts';
import { storiesOf } from '../../console/list/stories.ts';

const UNTIL = '2026-01-05T09:00:00.000Z';

it.each([
  ['escalated', 'ana is handling this.', 'ana took this over.'],
  [
    'escalated',
    `ana is handling this, so nothing is proposed until ${UNTIL}.`,
    'ana had taken this over, so nothing was proposed.',
  ],
  [
    'escalated',
    `drain did not run: ana is handling this until ${UNTIL}.`,
    'drain did not run: ana had taken this over.',
  ],
  [
    'escalated',
    'The runbook has no action, so a person must act.',
    'The runbook has no action, so it was left to a person.',
  ],
  ['escalated', 'bo rejected it before: ana is handling this.', 'bo rejected it before: ana is handling this.'],
  ['rejected', 'bo rejected drain: ana is handling this.', 'bo rejected drain: ana is handling this.'],
])('tells the ending %s, "%s", as "%s"', (status, reason, told) => {
  expect(reasonOf({ status, reason })).toBe(told);
});

it.each([
  ['web is down: the log says disk is full.', 'web was down: the log says disk is full.'],
  ['web has logged "pool is empty" twice.', 'web had logged "pool is empty" twice.'],
  ['web may have run out of memory.', 'web may have run out of memory.'],
])('puts "%s" in the past, and leaves quoted words alone', (summary, past) => {
  expect(inThePast(summary)).toBe(past);
});

it('folds a chain into its newest incident, but hides none that is open or needs a person', () => {
  const ended = (id, after, more) => ({ id, after, ending: {}, ...more });
  const stories = storiesOf([
    ended('c', 'b'),
    ended('b', 'a'),
    ended('a', null),
    ended('z', 'y'),
    ended('y', 'x', { needsPerson: true }),
    ended('x', 'not loaded', { ending: null }),
  ]);
  expect(stories.map(({ earlier, newest }) => [...earlier, newest].map(({ id }) => id).join(''))).toEqual([
    'abc',
    'z',
    'y',
    'x',
  ]);
});
