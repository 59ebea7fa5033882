import { expect, it } from 'vitest';
import { diagnosed, endpoint, postgres } from '../../shared/rules/cases.ts';

const overLimit = {
  ...postgres('ok', {}, 'spool'),
  ok: false,
  data: { kind: 'disk', path: '/srv', bytes: { used: 81, free: 19, full: false, overLimit: 80 } },
};

it("a disk over the user's limit is not called out of space, and explains no failing request", () => {
  expect(diagnosed([overLimit, endpoint('/')])).toMatchObject({
    cause: 'disk-full',
    summary: expect.stringContaining('is over its limit of 80% of its space: 81% used'),
  });
  expect(diagnosed([overLimit, endpoint('/', 500)])).toMatchObject({
    cause: 'application-error',
    alternatives: [{ cause: 'disk-full' }],
  });
});
