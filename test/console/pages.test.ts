import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fileAsClosed } from '../../functions/storage/incident-lists.ts';
import { seals } from '../../functions/storage/partitions.ts';
import { auditChain } from '../../shared/blackboard/chain.ts';
import { incidentSummarySchema } from '../../shared/contract/incident.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { button, describeInBrowser, expectAccessible, press, region, returnToTab, sees } from './browser.ts';
import { useSite } from './site.ts';
import { askedOfModel, lockContention, ON_POSTGRES, verifying } from './stories.ts';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script><a href="javascript:alert(3)">here</a>';

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, name)]);
  return readFileSync(await download.path(), 'utf8');
}

async function openEverything(page) {
  await page.locator('details').first().waitFor();
  await page.evaluate(`document.querySelectorAll('details').forEach((row) => (row.open = true))`);
  await page.waitForFunction(`!document.querySelector('details > summary:only-child')`);
}

describeInBrowser("the console's pages", (open) => {
  const site = useSite(
    {
      orders: ON_POSTGRES,
      checkout: {},
      search: {},
      hostile: { alarms: ['hostile*'], log: `ERROR ${MARKUP} \u202eevil ${'w'.repeat(400)}\n` },
    },
    {
      agents: {
        publisher: {
          description: 'Writes the newsletter',
          dailyTokens: 9000,
          checks: [{ field: 'body', minWords: 3 }],
        },
      },
    },
  );

  it('lists what needs a decision first, by itself, with pages, filters and unmatched alarms', async () => {
    const page = await open(site.server.consoleLink());
    await sees(page, 'No incidents yet');
    const pending = await site.propose('checkout');
    await sees(region(page, 'Needs a decision'), pending.proposal.summary);
    expect(await page.title()).toBe('(1) Incidents · Pizarra');

    // A page and more of newer incidents, which must not push it out of sight.
    for (let index = 1; index <= 27; index++) {
      const at = new Date(Date.now() + index * 1000);
      const ending = { status: 'recovered', reason: `Blip ${index}.`, at: at.toISOString() };
      const summary = { ...pending, id: newIncidentId(at), service: 'search', status: 'recovered', ending };
      await fileAsClosed(site.server.engine.runtime.control, incidentSummarySchema.parse(summary));
    }
    await site.alarm('orphan 🔥');
    await site.alarm('orphan 🔥');
    await page.reload();
    await sees(region(page, 'Alarms that match no service'), /orphan 🔥\s*2 times/);
    const rows = page.locator('.incident-row');
    expect(await rows.count()).toBe(26);
    expect(await rows.first().getAttribute('href')).toContain(pending.id);

    await page.getByRole('link', { name: 'Older' }).click();
    await sees(page, 'Blip 1.');
    expect(await rows.count()).toBe(3);
    await expectAccessible(page);

    await page.getByLabel('Service', { exact: true }).selectOption('checkout');
    await expect.poll(() => rows.count(), { timeout: 40_000 }).toBe(1);
    await page.getByLabel('Status').selectOption('Resolved');
    await sees(page, 'No incident matches');
  });

  it('shows each kind of evidence, and leads from a citation to it', async () => {
    const page = await open(site.server.consoleLink(await site.tell((id) => lockContention(id, 'orders'))));
    await sees(page, '3 failed, 1 not seen, 4 seen, 6 passed');
    const approve = await button(page, 'Approve').boundingBox();
    expect(approve.y + approve.height).toBeLessThanOrEqual(page.viewportSize().height);

    for (const _time of ['first', 'second']) {
      await page.getByRole('link', { name: '14 sessions wait for a lock' }).click();
      await sees(page, 'PID 4711 blocks 14 sessions');
      await page.waitForFunction(`document.activeElement.matches('.revealed summary')`);
    }

    await openEverything(page);
    await press(page, 'Show all 5 metrics');
    const text = await page.locator('main').textContent();
    const facts = ['HTTP 503', '398 ×', '71 of 197', 'exit code 137', '1,024 MB', '200 GiB', '256 MiB', '82%'];
    for (const fact of [...facts, 'cache.internal:6379', 'Dead letters', 'version 212', 'No data points']) {
      expect(text).toContain(fact);
    }
    expect(await page.getByRole('link', { name: 'Open in AWS' }).getAttribute('href')).toContain('cloudwatch');
    await expectAccessible(page);
  });

  it('tells a tool with nothing to look at from one that found nothing', async () => {
    const page = await open(site.server.consoleLink((await site.propose('search')).id));
    const rows = region(page, 'Evidence').locator('summary');
    await sees(rows.filter({ hasText: 'Changes' }), 'Not configured');
    await sees(rows.filter({ hasText: 'search.log' }), 'Nothing found');
    await sees(rows.filter({ hasText: 'Dependency payments' }), 'Failed');
  });

  it('marks the alarm on a chart, and the action once there is one', async () => {
    const id = await site.tell(lockContention);
    const page = await open(site.server.consoleLink(id));
    const paints = (mark) =>
      page
        .locator('.chart canvas')
        .first()
        .evaluate((canvas, mark) => {
          const hex = getComputedStyle(canvas).getPropertyValue(`--chart-${mark}`);
          const colour = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
          const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
          return data.some(
            (_, at) => at % 4 === 0 && colour.every((part, index) => Math.abs(data[at + index] - part) < 4),
          );
        }, mark);
    await expect.poll(() => paints('alarm'), { timeout: 40_000 }).toBe(true);
    expect(await paints('action')).toBe(false);

    await site.write(id, 'story', verifying());
    await returnToTab(page);
    await sees(page, 'Passed since');
    await expect.poll(() => paints('action'), { timeout: 40_000 }).toBe(true);
  });

  it("marks a model's answer and trace as the model's", async () => {
    const page = await open(site.server.consoleLink(await site.tell(askedOfModel)));
    await openEverything(page);
    expect(await page.locator('h1').innerText()).toBe('Database db may have been slow');
    await sees(page, 'Suspected by the model');
    for (const text of [
      'Written by the model',
      'an index is probably missing',
      'Ask for 1 to 200 lines.',
      '2,786 tokens',
    ]) {
      await sees(region(page, "The model's investigation"), text);
    }
    await sees(region(page, 'Evidence').getByRole('table'), '48112');
    await expectAccessible(page);
  });

  it('shows hostile alarm and log text as text, and follows no link that is not to AWS', async () => {
    const { id, evidence } = await site.propose('hostile', `hostile ${MARKUP}`);
    const links = ['javascript:alert(4)', 'https://console.aws.amazon.com.example.com/'];
    for (const link of links)
      await site.write(id, 'intruder', { [`evidence:${link}`]: { ...evidence[0], id: link, link } });
    const page = await open(site.server.consoleLink(id));
    await openEverything(page);
    await sees(region(page, 'Alarms'), MARKUP);
    await sees(region(page, 'Evidence'), MARKUP);
    const strangers = page.locator('main img, main script, main a:not([href^="#/"])');
    expect(await strangers.count()).toBe(0);
    expect(await page.locator('main').textContent()).not.toContain('\u202e');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);

    await page.getByRole('link', { name: 'Blackboard' }).click();
    await sees(page, 'The chain is intact');
    await openEverything(page);
    await sees(region(page, 'Log'), '<script>alert(2)</script>');
    expect(await strangers.count()).toBe(0);
  });

  it("shows a field's history with corrections and conflicts, and exports the log and the report", async () => {
    const id = await site.tell(askedOfModel);
    await site.write(id, 'runbook', { runbook: { notes: ['First'] } });
    await site.write(id, 'runbook', { runbook: { notes: ['Second'] } });
    await site.write(id, 'intruder', { runbook: { notes: ['Third'] } });
    const page = await open(site.server.consoleLink(id));
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.getByRole('link', { name: 'Blackboard' }).click();
    await sees(page, 'The chain is intact');
    await region(page, 'State')
      .getByRole('link', { name: /runbook.*Third/ })
      .click();

    const history = region(page, 'History of runbook');
    await history.waitFor();
    expect(await history.locator('summary').allTextContents()).toEqual([
      expect.not.stringMatching(/Corrects|conflict/),
      expect.stringContaining('Corrects #9'),
      expect.stringContaining('Possible conflict with #10'),
    ]);
    await expectAccessible(page);
    const entries = JSON.parse(await downloaded(page, 'Export the log'));
    expect([entries.length, auditChain(id, entries).ok]).toEqual([11, true]);
    expect(await downloaded(page, 'Report')).toBe(await site.api.report(id));

    await seals(site.server.engine.runtime.control).put(id, { seq: 3, hash: 'another' });
    await page.reload();
    await sees(page, 'The chain is broken at #3');
  });

  it('says what is missing, and keeps an incident on the screen while Pizarra does not answer', async () => {
    const page = await open(site.server.consoleLink('20200101-000000-0000000'));
    await sees(page, 'There is no incident');
    await page.goto(`${site.server.url}/#/incidents/${await site.tell(askedOfModel)}`);
    await sees(page, 'Why is /search slow?');

    await page.context().setOffline(true);
    await returnToTab(page);
    await sees(page, 'This page is out of date');
    await sees(page, 'Why is /search slow?');
    await page.context().setOffline(false);
    await returnToTab(page);
    await page.getByText('This page is out of date').waitFor({ state: 'detached' });
  });
});
