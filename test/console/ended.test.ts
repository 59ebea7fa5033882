import { expect, it } from 'vitest';
import { storiesOf } from '../../console/list/stories.ts';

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
