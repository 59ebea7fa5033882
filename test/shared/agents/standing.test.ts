import { expect, it } from 'vitest';
import { dollars } from '../../../shared/agents/spending.ts';
import { withStandings } from '../../../shared/agents/standing.ts';

function agent(cost, { usual = 0, budget = null } = {}) {
  const days = usual ? [1, 2, 3].map((day) => ({ date: `2026-03-0${day}`, tokens: 1, cost: usual })) : [];
  const runs = [{ violations: [] }];
  return {
    name: 'job',
    paused: false,
    overdue: false,
    failing: null,
    date: '2026-03-04',
    today: { tokens: 1, budget, cost },
    days,
    runs,
  };
}

it.each([
  ['a new agent that costs far more than the others', agent(24), 'costly'],
  ['one that always does, with no budget', agent(24, { usual: 24 }), 'costly'],
  ['one that always does, within its budget', agent(24, { usual: 24, budget: 100 }), 'active'],
  ['one that costs far more than it usually does', agent(24, { usual: 2, budget: 100 }), 'costly'],
  ['one that is unusual, but cheap', agent(0.5, { usual: 0.001 }), 'active'],
])('%s', (_what, first, standing) => {
  expect(withStandings([first, agent(0.02), agent(0.03)])[0].standings).toEqual([standing]);
});

it('shows any cost so that it can be read', () => {
  const shown = [0, 0.000042, 0.0000000031, 0.0492, 0.0999, 24, 1234.5].map(dollars);
  expect(shown).toEqual(['$0.00', '$0.000042', '$0.0000000031', '$0.049', '$0.10', '$24.00', '$1,234.50']);
});
