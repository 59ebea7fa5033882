import { expect, it } from 'vitest';
import { fileAsClosed } from '../../functions/storage/incident-lists.ts';
import { incidentSummarySchema } from '../../shared/contract/incident.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { pizarra } from '../support/pizarra.ts';
import { button, describeInBrowser, expectAccessible, postsOf, press, region, returnToTab, sees } from './browser.ts';
import { useSite } from './site.ts';

const LONG = 'checkout-payments-reconciliation-worker-eu-west-1-production-b';
const COMMAND = ['systemctl', 'restart', '--no-ask-password', '--timeout', '30', '--job-mode=replace', 'two  spaces'];
const LINE = "systemctl restart --no-ask-password --timeout 30 --job-mode=replace 'two  spaces'";

const scrolled = (page) => page.evaluate('Math.round(scrollY)');
const settlesAt = (page, y) => expect.poll(() => scrolled(page), { timeout: 20_000 }).toBe(y);

/** The command's options that stand on more than one line, wherever the page shows them. */
const splitOptions = (page) =>
  page.locator('main').evaluate((main) => {
    const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    const split = [];
    while (texts.nextNode()) {
      for (const { 0: option, index } of texts.currentNode.textContent.matchAll(/--\S+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + option.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) split.push(option);
      }
    }
    return split;
  });

describeInBrowser('getting around the console', (open) => {
  const site = useSite({
    [LONG]: { actions: { restart: { type: 'command', command: COMMAND, undo: COMMAND } } },
    follower: { sharesWith: LONG },
    search: {},
    replaced: {},
  });

  async function file(summary, openedAt, more) {
    const ending = { status: 'recovered', reason: 'A blip.', at: openedAt.toISOString() };
    const id = newIncidentId(openedAt);
    const filed = { ...summary, id, openedAt: ending.at, status: 'recovered', ending, ...more };
    await fileAsClosed(site.server.engine.runtime.control, incidentSummarySchema.parse(filed));
  }

  it('keeps the filter, the page and the scroll position through Back, Forward and reload', async () => {
    const pending = await site.propose('search');
    for (let hours = 1; hours <= 45; hours++) await file(pending, new Date(Date.now() - hours * 3_600_000));
    for (let index = 0; index < 7; index++) await site.alarm(`orphan-${index}`);
    const page = await open(site.server.consoleLink());
    await page.getByLabel('Service', { exact: true }).selectOption('search');
    const older = page.getByRole('link', { name: 'Older' });
    await page.waitForURL(/service=search/);
    await press(page, 'Show all 7 alarms');
    await older.scrollIntoViewIfNeeded();
    const onFirst = await scrolled(page);
    await older.click();
    await page.getByRole('link', { name: 'Newest' }).waitFor();
    expect(await scrolled(page)).toBe(0);

    const row = page.locator('.incident-row').nth(12);
    await row.scrollIntoViewIfNeeded();
    const [onSecond, address] = [await scrolled(page), page.url()];
    expect(Math.min(onFirst, onSecond)).toBeGreaterThan(500);
    await page.reload();
    await settlesAt(page, onSecond);
    await row.click();
    await settlesAt(page, 0);
    await page.goBack();
    await settlesAt(page, onSecond);
    expect([page.url(), await page.getByLabel('Service', { exact: true }).inputValue()]).toEqual([address, 'search']);

    await page.goBack();
    await settlesAt(page, onFirst);
    await button(page, 'Show fewer alarms').waitFor();
    await page.goForward();
    await settlesAt(page, onSecond);
  });

  it("gives a row the reader's clock time and the date, beside a long name, and names the zone", async () => {
    await file(await site.propose('search'), new Date('2021-07-03T23:30:00Z'), { service: LONG });
    const page = await open(site.server.consoleLink(), async (blank) => {
      const browser = await blank.context().newCDPSession(blank);
      await browser.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tokyo' });
    });
    await sees(region(page, 'Needs a decision').locator('time'), /^\d\d:\d\d$/);
    await page.getByLabel('Service', { exact: true }).selectOption(LONG);
    await sees(page, 'Asia/Tokyo (UTC+9)');
    for (const width of [1280, 375]) {
      await page.setViewportSize({ width, height: 700 });
      const time = await page.getByText('4 Jul 2021, 08:30').boundingBox();
      const row = await page.locator('.incident-row').boundingBox();
      expect(time.x).toBeGreaterThan(row.x);
      expect(time.x + time.width).toBeLessThan(row.x + row.width);
    }
    await expectAccessible(page);
  });

  it('wraps a command only between its words, and copies it whole', async () => {
    const page = await open(site.server.consoleLink((await site.propose(LONG)).id));
    await press(page, 'Approve');
    for (let width = 320; width <= 420; width += 10) {
      await page.setViewportSize({ width, height: 700 });
      expect(await splitOptions(page)).toEqual([]);
    }
    await press(page, 'Cancel');
    await page.locator('dialog').waitFor({ state: 'detached' });
    await page.locator('.plan-summary').selectText();
    expect(await page.evaluate('getSelection().toString()')).toBe(`Run ${LINE}`);
  });

  it('says that a follower waits, in the list, on its page and in its stages', async () => {
    await site.propose(LONG);
    await site.alarm('follower');
    const page = await open(site.server.consoleLink());
    await region(page, 'In progress').getByText(`Waiting for the fix in the incident of ${LONG}`).click();
    await sees(region(page, 'Where it stands'), 'Awaiting approval');
    await sees(region(page, 'Progress'), "Waiting for another incident's fix");
    expect(await page.locator('main').innerText()).not.toContain('Investigating');
    await expectAccessible(page);

    await page.context().setOffline(true);
    await returnToTab(page);
    await page.getByRole('heading', { name: 'Last known: Waiting for a fix' }).waitFor();
  });

  it('refuses a blank reason in the form, the API and the command, but takes a rejection without one', async () => {
    const { id, proposal } = await site.propose('search');
    const page = await open(site.server.consoleLink(id));
    const posts = postsOf(page);
    const rejection = { decision: 'reject', digest: proposal.digest };
    await press(page, 'Reject');
    for (const reason of [' ', '\n\u00a0\u200b']) {
      await page.getByLabel('Reason').fill(reason);
      await press(page, 'Reject the fix');
      await sees(page.getByRole('alert'), 'Give a reason');
      await expect(site.api.decide(id, { ...rejection, reason })).rejects.toThrow(/reason.*cannot be blank/);
      await expect(site.api.addNote(id, { text: reason })).rejects.toThrow(/text.*cannot be blank/);
    }
    const refused = await pizarra(['reject', id, '--reason', ' ']);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--reason cannot be blank') });
    expect(posts).toEqual([]);
    expect((await site.api.decide(id, rejection)).outcome.result).toBe('rejected');
  });

  it('leads from an incident to the later one that took its place', async () => {
    const { id, proposal } = await site.propose('replaced');
    await site.api.decide(id, { decision: 'reject', digest: proposal.digest });
    await site.reaches(id, 'rejected');
    const later = await site.propose(LONG);
    await site.write(id, 'filing', { replacedBy: { incident: later.id } });
    const page = await open(site.server.consoleLink(id));
    await sees(page, 'A later incident took its place');
    expect(await page.locator('main').innerText()).not.toContain('needs a person');
    await page.getByRole('link', { name: 'Open the later incident' }).click();
    await page.waitForURL(`**/${later.id}`);
  });
});
