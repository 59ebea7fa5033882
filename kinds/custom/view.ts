import type { Views } from '../../shared/views/view.ts';

const RESULTS = { pass: 'Passed', warn: 'Warning', fail: 'Failed' };

export const view: Views = {
  custom: ({ result, cause, facts, details }) => ({
    title: 'Your check',
    facts: { Result: RESULTS[result], 'A failure confirms': { code: cause } },
    blocks: [
      { table: 'What it measured', columns: ['Name', 'Value'], rows: facts.map(({ name, value }) => [name, value]) },
      details ? { code: details } : undefined,
    ],
  }),
};
