import { expect, it } from 'vitest';
import { InvestigatorBudget } from '../../../functions/agents/investigator-budget.ts';
import { readLedger } from '../../../functions/agents/ledger.ts';
import { agentClient } from '../../../shared/contract/agent-client.ts';
import { refusal } from '../../support/aws-tap.ts';
import { runEngine } from '../../support/engine.ts';

/** No incident is opened here, so the model is never called. */
async function start(taps) {
  const clock = { now: new Date('2026-03-01T23:00:00Z') };
  const model = { provider: 'ollama', url: 'http://127.0.0.1:1', dailyTokens: 10_000 };
  const { engine, api } = await runEngine({ model }, { now: () => clock.now, taps });
  return {
    clock,
    engine,
    // Each has a runtime of its own, as in Lambda, so that they race in the table.
    budgetOf: (incident) => new InvestigatorBudget({ ...engine.runtime }, engine.runtime.config.model, incident),
    status: () => agentClient(api).status('investigator'),
  };
}

it('grants ten incidents at once exactly what the day has room for', async () => {
  const { budgetOf, status } = await start();
  const budgets = Array.from({ length: 10 }, (_, index) => budgetOf(`incident-${index}`));
  const outcomes = await Promise.all(budgets.map((budget) => budget.reserve(1500)));
  expect(outcomes.filter((outcome) => !outcome.guard)).toHaveLength(6);

  const used = { input: 90, output: 10, toolCalls: 0 };
  await Promise.all(budgets.map((budget, index) => outcomes[index].guard || budget.settle(outcomes[index], used)));
  expect(await status()).toMatchObject({ paused: false, today: { tokens: 600 } });
});

it('charges once when a write lands, is overtaken, and its reply is lost', async () => {
  let lost = false;
  const aroundCall = async ({ operation }, send) => {
    if (operation !== 'PutItem' || lost) return send();
    lost = true;
    await send();
    await budgetOf('other').reserve(10);
    return refusal('InternalServerError', 500);
  };
  const { budgetOf, status } = await start({ aroundCall });
  expect(await budgetOf('a').reserve(1000)).toMatchObject({ tokens: 1000 });
  expect((await status()).today.tokens).toBe(1010);
});

it("keeps a crashed call's reservation for that day alone, and refunds nothing from the next", async () => {
  const { budgetOf, status, clock } = await start();
  await budgetOf('crashed').reserve(6000);
  const late = await budgetOf('late').reserve(3000);
  expect(await budgetOf('next').reserve(3000)).toMatchObject({ guard: 'budget' });

  clock.now = new Date('2026-03-02T00:00:01Z');
  await budgetOf('late').settle(late, { input: 100, output: 0, toolCalls: 0 });
  expect((await status()).today.tokens).toBe(100);
  expect(await budgetOf('next').reserve(9000)).toMatchObject({ tokens: 9000 });
});

it('counts runs that something else ended towards the baseline', async () => {
  const { budgetOf, status, clock, engine } = await start();
  for (const incident of ['a', 'b', 'c', 'd', 'e']) {
    const budget = budgetOf(incident);
    await budget.settle(await budget.reserve(1000), { input: 700, output: 100, toolCalls: 1 });
  }
  expect((await status()).baseline).toBeNull();
  clock.now = new Date('2026-03-01T23:10:00Z');
  await engine.sweep();
  expect((await status()).baseline).toBe(800);
});

it('has a budget again, and ends its open run, after a clock that was a year ahead', async () => {
  const { budgetOf, status, clock, engine } = await start();
  clock.now = new Date('2027-03-01T12:00:00Z');
  const budget = budgetOf('early');
  await budget.settle(await budget.reserve(9000), { input: 9000, output: 0, toolCalls: 0 });

  clock.now = new Date('2026-03-01T12:00:00Z');
  expect(await budgetOf('next').reserve(9000)).toMatchObject({ tokens: 9000 });
  clock.now = new Date('2026-03-01T12:10:00Z');
  await engine.sweep();
  expect((await readLedger(engine.runtime, 'investigator')).open).toEqual([]);
  expect((await status()).runs).toContainEqual(expect.objectContaining({ id: 'early', tokens: 9000 }));
});
