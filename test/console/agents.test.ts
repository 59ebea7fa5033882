import { beforeAll, expect, it } from 'vitest';
import { reportRun } from '../../functions/agents/report.ts';
import { button, describeInBrowser, expectAccessible, press, region, sees } from './browser.ts';
import { useSite } from './site.ts';

const DAY = 86_400_000;
const prices = { input: 3, output: 15 };
const agents = Object.fromEntries(Array.from({ length: 58 }, (_, n) => [`job-${n + 1}`, { prices }]));
Object.assign(agents['job-7'], { description: 'Writes the morning post.', dailyTokens: 9000 });
Object.assign(agents['job-9'], { dailyTokens: 10_000 });
Object.assign(agents['job-11'], { every: '1h' });

describeInBrowser('the agents in the console', (open) => {
  const site = useSite({}, { agents });
  const names = (page) => page.locator('li .who').allTextContents();

  beforeAll(async () => {
    const { runtime } = site.server.engine;
    const report = (name, tokens, more = {}, daysAgo = 0) =>
      reportRun({ ...runtime, now: () => new Date(Date.now() - daysAgo * DAY) }, name, {
        toolCalls: [],
        tokens,
        iterations: 1,
        ...more,
      });
    await report('job-11', 1_000_000, {}, 1);
    await report('job-1', 14);
    await report('job-9', 9000);
    await report('job-42', 8_000_000);
    const loop = Array(800).fill({ name: 'search', arguments: { q: '<b>tides</b>' }, result: 'No results' });
    const output = { title: 'Spring tides', body: `First line\n${'More words. '.repeat(2000)}` };
    await report('job-7', 12_000, { toolCalls: loop, output });
  });

  it('puts what needs attention first, and keeps the search, filter and order in the address', async () => {
    const page = await open(site.server.consoleLink());
    await page.getByRole('link', { name: 'Agents' }).click();
    await sees(page, '58 agents');
    expect((await names(page)).slice(0, 5)).toEqual(['job-7', 'job-42', 'job-11', 'job-9', 'job-1']);
    for (const text of ['$24.00', '$0.000042', /Cost today, .* UTC/, '$27.06']) await sees(page, text);
    expect(await page.evaluate('document.documentElement.scrollHeight / innerHeight')).toBeLessThan(7);

    await page.getByRole('link', { name: '2 Near budget' }).click();
    await sees(page, '2 of 58 agents');
    await expectAccessible(page);
    await page.getByLabel('Show').selectOption('');
    await sees(page, /^58 agents/);
    await page.getByLabel('Search').pressSequentially('job-4');
    await sees(page, '11 of 58 agents');
    await page.getByLabel('Sort by').selectOption('name');
    await page.reload();
    await page.locator('li').getByRole('link', { name: 'job-42' }).click();
    await sees(page, 'It has cost $24.00 today');
    await page.goBack();
    await sees(page, '11 of 58 agents');
    expect([await page.getByLabel('Search').inputValue(), (await names(page))[0]]).toEqual(['job-4', 'job-4']);
  });

  it("shows a run's calls and output, and warns before resuming an agent whose budget is spent", async () => {
    const page = await open(site.server.consoleLink());
    await sees(page, 'Incidents');
    await page.goto(`${site.server.url}/#/agents/job-7`);
    await region(page, 'Its only run').locator('summary').click();
    for (const text of ['Paused', '12,000 of 9,000', '800 times', '<b>tides</b>', 'Spring tides'])
      await sees(page, text);
    expect(await page.locator('pre').textContent()).toContain('body: First line\nMore');
    await expectAccessible(page);
    await press(page, 'Show all the output');
    await sees(page, 'Only the start');

    await press(page, 'Resume');
    await sees(page.getByRole('dialog'), 'its next run will pause it again');
    await press(page, 'Resume the agent');
    await button(page, 'Resume').waitFor({ state: 'detached' });
    expect(await site.api.get('/api/agents/job-7', { parse: (status) => status.paused })).toBe(false);
  });
});
