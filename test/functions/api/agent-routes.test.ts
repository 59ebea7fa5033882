import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { playAgentsScenario, SCENARIO_AGENTS } from '../../../local/lab/agents-scenario.ts';
import { agentClient } from '../../../shared/contract/agent-client.ts';
import { runEngine } from '../../support/engine.ts';

const HOUR = 3_600_000;
const JOB = { name: 'a job', may: new Set(['report']) };
const run = (more) => ({ toolCalls: [], tokens: 100, iterations: 1, ...more });
const sameSql = run({ toolCalls: [{ name: 'sql', arguments: { query: 'SELECT 1' } }] });

async function start(configured) {
  const hook = { status: 200, notices: [] };
  const server = createServer(async (request, response) => {
    const notice = JSON.parse(await text(request));
    if (hook.status === 200) hook.notices.push(notice);
    response.writeHead(hook.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  let time = Date.parse('2026-03-01T09:00:00Z');
  const notify = [{ type: 'webhook', url: `http://127.0.0.1:${server.address().port}/` }];
  const pizarra = await runEngine({ agents: configured, notify }, { now: () => new Date(time) });
  return {
    ...pizarra,
    hook,
    agents: agentClient(pizarra.api),
    titles: () => hook.notices.map(({ urgency, title }) => `${urgency}: ${title}`),
    sweepAfter(ms) {
      time += ms;
      return pizarra.engine.sweep();
    },
  };
}

it('catches the three known failures, tells of each once, and lets the healthy job be', async () => {
  const { api, titles } = await start(SCENARIO_AGENTS);
  const lines = [];
  const statuses = await playAgentsScenario(api, (line) => lines.push(line.trim()));
  expect(lines.filter((_line, index) => index % 2)).toEqual([
    expect.stringContaining('Paused at run 3 of 4 (stuck)'),
    expect.stringContaining('Paused at run 1 of 3 (output)'),
    expect.stringContaining('Paused at run 8 of 12 (growth)'),
    '✓ All 8 runs passed.',
  ]);
  expect(statuses[2].runs[0].violations[0].reason).toContain('340% over its baseline of 1,000');
  expect(titles()).toEqual(['sync', 'images', 'analyst'].map((name) => `page: The agent ${name} is paused`));
});

describe('a paused agent', () => {
  it('stays paused through good runs, until a person resumes it with a clean slate', async () => {
    const { agents, titles } = await start({ sync: {} });
    for (const _ of [1, 2, 3]) await agents.report('sync', sameSql);
    expect(await agents.report('sync', run())).toMatchObject({ paused: true, violations: [{ guard: 'stuck' }] });
    expect(await agents.resume('sync')).toEqual({ paused: false, violations: [] });
    expect(await agents.report('sync', sameSql)).toEqual({ paused: false, violations: [] });
    expect(titles()).toEqual(['page: The agent sync is paused', 'settled: The agent sync is resumed']);
  });

  it('keeps its baseline unless the person resets it', async () => {
    const { agents } = await start({ analyst: {} });
    for (const tokens of [100, 100, 100, 100, 100, 200]) await agents.report('analyst', run({ tokens }));
    await agents.resume('analyst');
    expect((await agents.report('analyst', run({ tokens: 200 }))).paused).toBe(true);
    await agents.resume('analyst', true);
    expect((await agents.report('analyst', run({ tokens: 200 }))).paused).toBe(false);
  });

  it('is told of by the sweeper when its notice could not be delivered', async () => {
    const { agents, hook, titles, sweepAfter } = await start({ sync: { runTokens: 10 } });
    hook.status = 400;
    await agents.report('sync', run());
    hook.status = 200;
    await sweepAfter(0);
    await sweepAfter(0);
    expect(titles()).toEqual(['page: The agent sync is paused']);
  });
});

it("lets a job's secret report and ask, but not resume, approve or look around", async () => {
  const { as } = await start({ sync: { runTokens: 10 } });
  const job = agentClient(as(JOB));
  await job.report('sync', run());
  const { paused, runs } = await job.status('sync');
  expect(paused).toBe(true);
  const approve = () => as(JOB).decide('x', { decision: 'approve', digest: 'x' });
  for (const attempt of [() => job.resume('sync'), approve, job.list, () => job.log('sync', runs[0].id)]) {
    await expect(attempt()).rejects.toMatchObject({ status: 403 });
  }
  const viewer = agentClient(as({ name: 'a viewer', may: new Set(['read']) }));
  await expect(viewer.resume('sync')).rejects.toMatchObject({ status: 403 });
  await expect(viewer.report('sync', run())).rejects.toMatchObject({ status: 403 });
});

it('loses no tokens when runs are reported at once, and prices the day', async () => {
  const { agents } = await start({ sync: { dailyTokens: 950, prices: { input: 10, output: 20 } } });
  const reports = Array.from({ length: 10 }, () => agents.report('sync', run({ outputTokens: 50 })));
  expect((await Promise.all(reports)).filter(({ paused }) => paused)).toHaveLength(1);
  const { today, runs } = await agents.status('sync');
  expect(today).toEqual({ tokens: 1000, budget: 950, cost: 0.015 });
  expect(runs.map(({ cost }) => cost)).toEqual(Array(10).fill(0.0015));
});

it('notices a missed run once, even of a job that has never reported, and pauses nothing', async () => {
  const { agents, titles, sweepAfter } = await start({ sync: { every: '1h' }, casual: {} });
  await sweepAfter(0);
  await sweepAfter(1.05 * HOUR);
  expect(titles()).toEqual([]);
  await sweepAfter(0.1 * HOUR);
  await sweepAfter(HOUR);
  expect(await agents.status('sync')).toMatchObject({
    overdue: true,
    paused: false,
    dueAt: '2026-03-01T10:00:00.000Z',
  });
  await agents.report('sync', run());
  expect((await agents.status('sync')).overdue).toBe(false);
  expect(titles()).toEqual(['page: The agent sync has missed a run', 'settled: The agent sync has reported again']);
});

it("keeps each run's blackboard, with no secret and however large the run", async () => {
  const { agents, hook } = await start({ sync: { checks: [{ field: 'url', max: 1 }] } });
  const secret = `postgres://app:${'hunter22'.repeat(20)}@db.internal/shop`;
  const toolCalls = Array.from({ length: 50 }, (_, n) => ({
    name: 'x',
    arguments: [secret, n],
    result: '\0'.repeat(900),
  }));
  await agents.report('sync', run({ toolCalls, output: { url: secret, body: '"\0'.repeat(9000) } }));
  await agents.resume('sync');
  const status = await agents.status('sync');
  const entries = await agents.log('sync', status.runs[0].id);
  expect(entries.map(({ field }) => field)).toEqual(['opened', 'usage', 'calls', 'output', 'violations', 'resumed']);
  expect(entries.at(-1).value.by).toBe('approver@example.com');
  expect(JSON.stringify([entries, status, hook.notices])).not.toContain('hunter22');
});

it('refuses an unknown agent and a malformed run, and stores nothing', async () => {
  const { agents } = await start({ sync: {} });
  await expect(agents.report('snyc', run())).rejects.toThrow('There is no agent "snyc". Did you mean "sync"?');
  await expect(agents.status('constructor')).rejects.toMatchObject({ status: 404 });
  await expect(agents.report('sync', run({ tokens: 'many' }))).rejects.toMatchObject({ status: 400 });
  expect((await agents.status('sync')).runs).toEqual([]);
});

const YEAR = 365 * 24 * HOUR;

it('still notices a missed run, and lists the latest first, after a run dated a year ahead', async () => {
  const { agents, titles, sweepAfter } = await start({ sync: { every: '1h' } });
  await sweepAfter(YEAR);
  await agents.report('sync', run({ tokens: 900 }));
  await sweepAfter(-YEAR);
  expect(await agents.status('sync')).toMatchObject({ dueAt: '2026-03-01T10:00:00.000Z', today: { tokens: 0 } });
  await sweepAfter(2 * HOUR);
  expect(titles()).toEqual(['page: The agent sync has missed a run']);
  await agents.report('sync', run());
  expect((await agents.status('sync')).runs.map(({ tokens }) => tokens)).toEqual([100, 900]);
});

it('withdraws a miss that the clock made up, and tells of the next real one', async () => {
  const { titles, sweepAfter } = await start({ sync: { every: '1h' } });
  for (const ms of [0, YEAR, -YEAR, 0, 2 * HOUR]) await sweepAfter(ms);
  expect(titles()).toEqual([
    'page: The agent sync has missed a run',
    'settled: The agent sync is no longer overdue',
    'page: The agent sync has missed a run',
  ]);
});
