import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { afterAll, expect, it } from 'vitest';
import { alarmEvent } from '../support/alarm-event.ts';
import { describeInBrowser, expectAccessible, press, region, sees } from './browser.ts';
import { listen } from './listen.ts';
import { useSite } from './site.ts';

const GIB = 2 ** 30;
const errors = (count, agoMs) =>
  `${new Date(Date.now() - agoMs).toISOString()} ERROR order failed: payments said no\n`.repeat(count);

// Answers every range query as Prometheus does, with 5 GiB at each step.
const app = new Hono()
  .get('/private', (c) => c.body(null, 401))
  .get('/api/v1/query_range', (c) => {
    const [start, end, step] = ['start', 'end', 'step'].map((name) => Number(c.req.query(name)));
    const length = Math.floor((end - start) / step + 1e-6) + 1;
    const values = Array.from({ length }, (_, n) => [start + n * step, String(5 * GIB)]);
    return c.json({ status: 'success', data: { result: [{ metric: {}, values }] } });
  });
const server = await listen(app);
afterAll(() => server.stop());

describeInBrowser('the evidence of an incident', (open) => {
  const site = useSite({
    checkout: {
      log: errors(200, 3_600_000) + errors(12, 5000),
      metrics: [{ prometheus: server.url, query: 'sum(queue_size_bytes)', name: 'spool' }],
    },
    cart: {},
    orders: { runbook: [{ cause: 'dependency-down', action: 'restart', notes: 'Warn payments.\nThen restart.' }] },
    search: {
      logs: [{ file: '/nonexistent/search.log' }],
      dependencies: { index: { type: 'http', url: `${server.url}/private` } },
    },
  });

  it("counts the incident's errors alone, says since when there are none, and draws past the action", async () => {
    const { id, proposal } = await site.propose('checkout');
    await site.api.decide(id, { decision: 'approve', digest: proposal.digest });
    const { latestChecks, latestMetrics, action } = await site.reaches(id, 'resolved');
    expect(latestChecks.find(({ tool }) => tool === 'read_logs').summary).toBe('No errors since the fix');
    expect(latestMetrics.map(({ probe, at }) => [probe, at > action.end.at])).toEqual([['prometheus:spool', true]]);

    const report = await site.api.report(id);
    expect(report).toMatch(/\| 12 \| error \| .* \| 200 \|/);
    expect(report).toContain('| `spool` of checkout (Value) | 5 GiB | 5 GiB | 5 GiB |');
    expect(report).not.toMatch(/No errors during|data\.\w/);

    const page = await open(site.server.consoleLink(id));
    const evidence = region(page, 'Evidence');
    await evidence.getByRole('img', { name: 'spool ranged from 5 GiB to 5 GiB' }).waitFor();
    await sees(evidence, /^Action /);
    await evidence.getByText('Logs checkout.log').click();
    for (const words of ['12 ×', '200 more before the incident', 'No errors since the fix'])
      await sees(evidence, words);
    await expectAccessible(page);
  });

  it("shows a probe's own fault as a gap, with its remedy", async () => {
    const id = await site.alarm('search');
    const { evidence } = await site.reaches(id, 'escalated');
    expect(evidence.filter(({ ok }) => ok === false)).toEqual([]);
    const trials = await site.api.check('search');
    expect(trials.filter(({ status }) => status === 'failed').map(({ remedy }) => remedy)).toEqual([
      'Correct the path or name under services.search.logs',
      expect.stringContaining('services.search.dependencies.index'),
    ]);

    const page = await open(site.server.consoleLink(id));
    await sees(page, /Correct the path or name under services\.search\.logs/);
    expect(await region(page, 'Evidence').textContent()).not.toContain('Failed');
  });

  it("keeps the line breaks of the runbook's notes and of a rejection", async () => {
    const { id, proposal } = await site.propose('orders');
    await site.api.decide(id, { decision: 'reject', digest: proposal.digest, reason: 'Not now.\nAsk at noon.' });
    await site.reaches(id, 'rejected');
    const page = await open(site.server.consoleLink(id));
    const shown = await region(page, 'Where it stands').innerText();
    for (const lines of ['Warn payments.\nThen restart.', 'Not now.\nAsk at noon.']) expect(shown).toContain(lines);
  });

  it('shows an alarm by its name, and exports the log as it is at the press', async () => {
    const { id } = await site.propose('cart');
    await site.api.deliverAlarm(alarmEvent('cart', 'OK'));
    const page = await open(site.server.consoleLink(id));
    await page.getByRole('link', { name: 'Blackboard' }).click();
    await sees(region(page, 'Log'), 'alert cart');
    await sees(region(page, 'Log'), /^Cleared$/);
    expect(await region(page, 'Log').textContent()).not.toMatch(/Corrects|conflict/);
    await site.api.addNote(id, { text: 'Written after the page was read.' });
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export the log')]);
    expect(readFileSync(await download.path(), 'utf8')).toContain('Written after the page was read.');
  });
});
