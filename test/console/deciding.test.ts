import { expect, it } from 'vitest';
import { digestOf } from '../../shared/incident/digest.ts';
import { button, describeInBrowser, expectAccessible, postsOf, press, returnToTab, sees } from './browser.ts';
import { useSite } from './site.ts';

describeInBrowser('deciding in the console', (open) => {
  const site = useSite({
    approved: {},
    follower: { sharesWith: 'approved' },
    rejected: {},
    expired: { approval: { expiresAfter: '1s' } },
    swapped: {},
    raced: {},
    taken: {},
    observed: {},
  });
  const openIncident = (id, prepare) => open(site.server.consoleLink(id), prepare);

  it('runs an approved fix once, and follows it and the incident that shares it to the end', async () => {
    const { id, proposal } = await site.propose('approved');
    const follower = await site.alarm('follower');
    const page = await openIncident(follower);
    const posts = postsOf(page);
    await sees(page, 'Waiting for a fix');
    expect(await button(page, 'Approve').count()).toBe(0);

    await page.getByRole('link', { name: 'Open the incident that it follows' }).click();
    for (const text of ['Also affects 1 other service', proposal.summary, 'Tell the payments team.', /2\d min left/]) {
      await sees(page, text);
    }
    await press(page, 'Approve');
    await expectAccessible(page);
    expect(posts).toEqual([]);
    await press(page, 'Approve and run');

    await page.getByRole('heading', { name: 'Resolved' }).waitFor();
    await sees(page.getByRole('region', { name: 'Progress' }), '2 of 2 passes in a row');
    expect(await page.locator('h1').innerText()).toBe('Dependency payments was down');
    expect(posts).toEqual([{ decision: 'approve', digest: proposal.digest }]);
    expect((await site.api.incident(id)).outcome.result).toBe('approved');
    expect([site.runsOf('approved'), site.runsOf('follower')]).toEqual([1, 0]);
  });

  it('offers no approval once the service is only observed', async () => {
    const { id } = await site.propose('observed');
    site.server.engine.runtime.config.services.observed.mode = 'observe';
    const page = await openIncident(id);
    await sees(page, /restart can no longer run: Pizarra now only observes observed/);
    expect(await button(page, 'Approve').count()).toBe(0);
  });

  it('rejects by keyboard alone, and only with a reason; a note can follow the end', async () => {
    const { id } = await site.propose('rejected');
    const page = await openIncident(id);
    const posts = postsOf(page);
    const keys = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
    };
    await button(page, 'Reject').waitFor();
    for (let tabs = 0; tabs < 12 && (await page.evaluate('document.activeElement.textContent')) !== 'Reject'; tabs++) {
      await keys('Tab');
    }
    await keys('Enter');
    await page.locator('dialog [type=submit]:enabled').waitFor();
    await expectAccessible(page);
    // With no reason, sending only moves the focus back to the field.
    await keys('Tab', 'Tab', 'Tab', 'Enter');
    await page.keyboard.type('Planned work');
    await keys('Tab', 'Tab', 'Enter');

    await page.getByRole('heading', { name: 'Rejected' }).waitFor();
    expect(posts).toMatchObject([{ decision: 'reject', reason: 'Planned work' }]);
    expect(site.runsOf('rejected')).toBe(0);

    await press(page, 'Add a note');
    await press(page, 'Save the note');
    await sees(page, 'Write a note, pick a cause or mark a false alarm.');
    await page.getByRole('textbox', { name: 'Note' }).fill('It was the resolver.');
    await page.getByLabel('The real cause').selectOption('dns-failure');
    await page.getByLabel('This was a false alarm').check();
    await press(page, 'Save the note');
    await sees(page, 'Real cause: DNS failure');
    expect((await site.api.incident(id)).notes).toMatchObject([
      { text: 'It was the resolver.', realCause: 'dns-failure', falseAlarm: true },
    ]);
  });

  it('offers nothing to decide once the proposal has expired', async () => {
    const page = await openIncident((await site.propose('expired')).id);
    await page.getByRole('heading', { name: 'Expired' }).waitFor();
    expect(await page.getByRole('button', { name: /Approve|Reject/ }).count()).toBe(0);
    expect(site.runsOf('expired')).toBe(0);
  });

  it('keeps the plan that the person saw when a refresh brings another, even on a phone whose clock is wrong', async () => {
    const { id, proposal } = await site.propose('swapped');
    const page = await openIncident(id, (page) => page.clock.setSystemTime(Date.now() + 3_600_000));
    const posts = postsOf(page);
    await sees(page, /2\d min left/);
    await press(page, 'Approve');

    const other = { ...proposal, summary: 'Drop the database' };
    await site.write(id, 'intruder', { proposal: { ...other, digest: digestOf(id, other) } });
    await returnToTab(page);
    await sees(page.getByRole('dialog'), 'The plan has changed');
    expect(await button(page, 'Approve and run').isDisabled()).toBe(true);
    expect(await page.getByText('Drop the database').count()).toBe(0);

    await press(page, 'Close');
    expect(await button(page, 'Approve').count()).toBe(0);
    await press(page, 'Show the new plan');
    await sees(page, 'Drop the database');
    expect(posts).toEqual([]);
  });

  it('takes no double tap for consent, and says so when someone else decided first', async () => {
    const { id, proposal } = await site.propose('raced');
    const page = await openIncident(id);
    const posts = postsOf(page);
    await page.evaluate(() => {
      const secondTap = new MutationObserver(() => {
        const confirm = document.querySelector('dialog [type=submit]');
        confirm?.click();
        if (confirm) secondTap.disconnect();
      });
      secondTap.observe(document.body, { childList: true, subtree: true });
    });
    await press(page, 'Approve');
    await button(page, 'Approve and run').waitFor();
    // Any request that the tap made is known by the time that a later one has been answered.
    await page.evaluate(`fetch('/console.json').then(() => {})`);
    expect(posts).toEqual([]);

    await page.route('**/decision', async (route) => {
      await site.api.decide(id, { decision: 'reject', digest: proposal.digest });
      await route.continue();
    });
    await press(page, 'Approve and run');
    await sees(page.getByRole('dialog'), 'has already rejected this');
    await press(page, 'Close');
    await page.getByRole('heading', { name: 'Rejected' }).waitFor();
    expect([posts.length, site.runsOf('raced')]).toEqual([1, 0]);
  });

  it('lets a person take over for the time that they choose, and release it early', async () => {
    const { id } = await site.propose('taken');
    const page = await openIncident(id);
    await press(page, "I'm handling this");
    await page.getByLabel('Hold new proposals for').selectOption('4 hours');
    await returnToTab(page);
    await page.waitForResponse(`**/api/incidents/${id}`);
    await press(page, 'Take over');

    await sees(page, 'New proposals are held until');
    expect(await button(page, 'Approve').count()).toBe(0);
    const { outcome, takenOver } = await site.api.incident(id);
    expect(outcome.result).toBe('withdrawn');
    expect((Date.parse(takenOver.until) - Date.now()) / 3_600_000).toBeCloseTo(4, 1);

    await press(page, 'Release the hold');
    await expectAccessible(page);
    await page.getByRole('dialog').getByRole('button', { name: 'Release', exact: true }).click();
    await sees(page, `The hold of ${takenOver.by} has ended.`);
    expect((await site.api.incident(id)).holds).toEqual([]);
  });
});
