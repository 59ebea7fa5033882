import { describe, expect, it } from 'vitest';
import { changeLedger } from '../../../functions/agents/ledger.ts';
import { reportRun } from '../../../functions/agents/report.ts';
import { agentClient } from '../../../shared/contract/agent-client.ts';
import { MAX_RUN_BYTES } from '../../../shared/contract/agents.ts';
import { fieldsOf, refusal } from '../../support/aws-tap.ts';
import { APPROVER, runEngine } from '../../support/engine.ts';

const CLEAN = { paused: false, violations: [] };
const run = (more = {}) => ({ toolCalls: [], tokens: 600, iterations: 1, ...more });

async function start(job, taps = undefined) {
  const clock = { now: new Date('2026-03-01T23:00:00Z') };
  const { api, engine } = await runEngine({ agents: { job, other: {} } }, { now: () => clock.now, taps });
  const agents = agentClient(api);
  const post = (body, headers = {}) =>
    engine.fetch(new Request('http://127.0.0.1/api/agents/job/runs', { method: 'POST', body, headers }), APPROVER);
  return { clock, runtime: engine.runtime, agents, post, status: () => agents.status('job') };
}

describe('a run id', () => {
  it('is charged once, whether it is sent at once, again, or long afterwards', async () => {
    const { agents, runtime, status, post } = await start({ dailyTokens: 1000 });
    const report = run({ runId: 'night/1', output: 'Done' });
    // Each has a runtime of its own, as in Lambda, so that they race in the table.
    const atOnce = [1, 2, 3, 4].map(() => reportRun({ ...runtime }, 'job', report));
    expect(await Promise.all(atOnce)).toEqual(Array(4).fill(CLEAN));
    await changeLedger(runtime, 'job', (ledger) => ({ ...ledger, reports: [] }));
    expect(await agents.report('job', report)).toEqual(CLEAN);
    const byHeader = await post(JSON.stringify(run({ output: 'Done' })), { 'Idempotency-Key': 'night/1' });
    expect(await byHeader.json()).toEqual(CLEAN);

    const { today, runs } = await status();
    expect([today.tokens, runs.map(({ runId }) => runId)]).toEqual([600, ['night/1']]);
    const fields = (await agents.log('job', 'night/1')).map(({ field }) => field);
    expect(fields).toEqual(['opened', 'usage', 'calls', 'output', 'violations']);
  });

  it('is charged once when the first report fails after the charge', async () => {
    let failing = true;
    const aroundCall = (call, send) =>
      failing && fieldsOf(call).includes('violations') ? refusal('AccessDeniedException') : send();
    const { agents, status } = await start({ runTokens: 500 }, { aroundCall });
    await expect(agents.report('job', run({ runId: 'a' }))).rejects.toMatchObject({ status: 503 });
    failing = false;
    expect(await agents.report('job', run({ runId: 'a' }))).toMatchObject({ violations: [{ guard: 'budget' }] });
    await agents.resume('job');
    expect(await agents.report('job', run({ runId: 'a' }))).toEqual(CLEAN);
    expect((await status()).today.tokens).toBe(600);
  });

  it('with other content is the same run: it is warned of and not charged, but a loop in it still pauses', async () => {
    const { agents, runtime, status } = await start({ dailyTokens: 1000 });
    const atOnce = [600, 601].map((tokens) => reportRun({ ...runtime }, 'job', run({ runId: 'a', tokens })));
    await Promise.all(atOnce);
    const { today } = await status();
    const changed = await agents.report('job', run({ runId: 'a', tokens: 5000, output: 'Other' }));
    expect(changed).toEqual({ ...CLEAN, warnings: [expect.stringContaining('not charged')] });
    const loop = await agents.report('job', run({ runId: 'a', toolCalls: Array(3).fill({ name: 'fetch' }) }));
    expect(loop).toMatchObject({ paused: true, violations: [{ guard: 'stuck' }] });
    expect(await status()).toMatchObject({ today, runs: [{ runId: 'a' }] });
    expect((await agents.log('job', 'a')).map(({ field }) => field)).not.toContain('output');
  });

  it('stays free when its report was too large to read', async () => {
    const { agents, status } = await start({});
    await agents.report('job', run({ runId: 'a', tokens: 0, tooLarge: true }));
    await agents.report('job', run({ runId: 'a' }));
    expect((await status()).today.tokens).toBe(600);
  });
});

it.each([
  ['as it stored them', (ledger) => ledger],
  ['from a ledger of the first release', ({ days, ...ledger }) => ledger],
])('keeps each UTC day at the prices of its runs, %s', async (_what, stored) => {
  const { agents, runtime, clock, status } = await start({ prices: { input: 10, output: 10 } });
  await agents.report('job', run());
  clock.now = new Date('2026-03-02T01:00:00Z');
  await agents.report('job', run());
  await changeLedger(runtime, 'job', stored);
  runtime.config.agents.job.prices = { input: 1000, output: 1000 };
  expect((await status()).today.cost).toBe(0.006);

  await agents.report('job', run());
  const days = [
    { date: '2026-03-01', tokens: 600, cost: 0.006 },
    { date: '2026-03-02', tokens: 1200, cost: 0.606 },
  ];
  expect(await status()).toMatchObject({ date: '2026-03-02', days });
  clock.now = new Date('2026-03-31T01:00:00Z');
  expect(await status()).toMatchObject({ today: { cost: 0 }, days: days.slice(1) });
});

it('warns on resuming an agent that its next run will pause again, until the day is over', async () => {
  const { agents, clock } = await start({ dailyTokens: 500 });
  await agents.report('job', run());
  expect((await agents.resume('job')).warnings).toEqual([expect.stringContaining('its next run will pause it again')]);
  clock.now = new Date('2026-03-02T00:00:00Z');
  expect(await agents.resume('job')).toEqual(CLEAN);
});

it('lists any number of agents with two reads', async () => {
  const operations = [];
  const aroundCall = (call, send) => operations.push(call.operation) && send();
  const { agents } = await start({}, { aroundCall });
  for (const name of ['job', 'job', 'other']) await agents.report(name, run());
  operations.length = 0;
  expect((await agents.overview()).map(({ runs }) => runs.length)).toEqual([1, 1]);
  expect(operations.sort()).toEqual(['GetItem', 'Query']);
});

it('judges and charges a run that is larger than any other body may be', async () => {
  const { agents, status } = await start({ checks: [{ noPlaceholders: true }] });
  const toolCalls = Array(800).fill({ name: 'fetch', arguments: { url: '/a' }, result: 'A page. '.repeat(200) });
  const { violations } = await agents.report('job', run({ toolCalls, output: `${'word '.repeat(300_000)}TODO` }));
  expect(violations.map(({ guard }) => guard)).toEqual(['stuck', 'output']);
  const { today, runs } = await status();
  expect([today.tokens, runs[0].toolCalls]).toEqual([600, 800]);
  expect((await agents.log('job', runs[0].id))[2].value).toMatchObject([{ name: 'fetch', times: 800 }]);
});

it('refuses a body that is too large to receive, and pauses the agent', async () => {
  const { post, status } = await start({});
  const response = await post('{}', { 'Content-Length': String(MAX_RUN_BYTES + 1) });
  expect([response.status, (await response.json()).error]).toEqual([413, expect.stringContaining('64 MiB')]);
  expect(await status()).toMatchObject({ paused: true, violations: [{ reason: expect.stringMatching(/too large/) }] });
});
