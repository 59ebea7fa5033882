import { expect, it } from 'vitest';
import { whyItEnded } from '../../../shared/views/as-of-then.ts';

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
  expect(whyItEnded({ status, reason })).toBe(told);
});
