import { expect, it } from 'vitest';
import { alarmEvent } from '../support/alarm-event.ts';
import { button, describeInBrowser, expectAccessible, postsOf, press, region, returnToTab, sees } from './browser.ts';
import { useSite } from './site.ts';

const LONG = 'checkout-payments-reconciliation-worker';
const SAYS_IT_GOES_ON = /is down|is failing|Firing|is handling|needs a person|thinks so/;

describeInBrowser('the console after an incident has ended', (open) => {
  const site = useSite({ mended: {}, lapsed: {}, reasoned: {}, [LONG]: {}, other: {}, waiting: {}, judged: {} });
  const openIncident = (id) => open(site.server.consoleLink(id));

  async function rejected(service) {
    const { id, proposal } = await site.propose(service);
    await site.api.decide(id, { decision: 'reject', digest: proposal.digest, reason: 'The disk is full.' });
    return site.reaches(id, 'rejected');
  }

  it('lists those that need a person first, to be claimed from the row, until they are marked fixed', async () => {
    const { id } = await rejected(LONG);
    await rejected('other');
    await site.propose('waiting');
    const page = await open(site.server.consoleLink());
    const left = region(page, 'Needs a person');
    await sees(left, LONG);
    expect(await page.locator('h2').allInnerTexts()).toEqual(['Needs a person', 'Needs a decision']);
    await expect.poll(() => page.title()).toBe('(3) Incidents · Pizarra');
    await press(page, '1 proposal to decide, below');
    expect(await page.locator(':focus').innerText()).toContain('waiting');

    await button(left, "I'm handling this").last().click();
    await press(page, 'Take over');
    await sees(left, 'is handling this');
    expect((await site.api.incident(id)).holds).toHaveLength(1);
    await expectAccessible(page);
    await site.api.release(id);
    await returnToTab(page);
    await left.getByText('is handling this').waitFor({ state: 'detached' });

    await left.getByRole('link', { name: LONG }).click();
    await page.getByRole('heading', { name: 'Rejected: this needs a person' }).waitFor();
    await expectAccessible(page);
    await press(page, 'Mark it fixed');
    await page.getByLabel('What fixed it?').fill('Freed <b>the disk</b>.');
    await press(page, 'Mark as fixed');
    await sees(page.getByRole('list', { name: 'Afterwards' }), 'marked it fixed');
    await sees(region(page, 'Notes'), 'Freed <b>the disk</b>.');
    expect(await page.locator('main').innerText()).not.toMatch(SAYS_IT_GOES_ON);
    expect(await page.getByRole('button', { name: /handling|Mark it/ }).count()).toBe(0);

    await page.getByRole('link', { name: 'Incidents' }).click();
    await sees(region(page, 'Ended'), 'Marked fixed');
    await expectAccessible(page);
  });

  it('tells of one that was fixed by hand in the past tense, with the clearing and the real cause on top', async () => {
    const { id } = await site.propose('mended');
    await site.api.takeOver(id);
    await site.reaches(id, 'escalated');
    const page = await openIncident(id);
    await sees(page, 'is handling this');
    await sees(region(page, 'Alarms'), 'Had not cleared');
    await press(page, 'Pick an action');
    await sees(page.getByRole('dialog'), 'Release the hold first');
    await expectAccessible(page);
    await press(page, 'Cancel');

    await site.api.deliverAlarm(alarmEvent('mended', 'OK'));
    await site.api.addNote(id, { realCause: 'dns-failure' });
    await returnToTab(page);
    const top = page.locator('.heading');
    for (const text of ['payments was down', 'Its alarms cleared', 'The real cause was DNS failure'])
      await sees(top, text);
    await sees(region(page, 'Alarms'), 'Cleared later');
    await sees(page, 'still stands');
    expect(await page.locator('main').innerText()).not.toMatch(SAYS_IT_GOES_ON);
    await page.getByText('in its words at the time').click();
    await sees(page, 'The dependency payments is failing');
    await expect.poll(() => page.title()).toBe('Dependency payments was down · Pizarra');
    await expectAccessible(page);
  });

  it("shows an approver's reason as it was written", async () => {
    const { id, proposal } = await site.propose('reasoned');
    await site.api.decide(id, { decision: 'approve', digest: proposal.digest, reason: 'As in INC-42, see ops/notes' });
    await sees(await openIncident(id), /Proposal approved by .*: As in INC-42, see ops\/notes$/);
  });

  it('offers one again whose hold has run out', async () => {
    const { id } = await site.propose('lapsed');
    await site.api.takeOver(id, '1s');
    const page = await openIncident(id);
    await sees(page, /The hold of .* has ended/);
    await button(page, "I'm handling this").waitFor();
    expect(await page.locator('main').innerText()).not.toContain('is handling this');
  });

  it('takes a judgement in one press, and another in its place', async () => {
    const { id } = await rejected('judged');
    const page = await openIncident(id);
    const posts = postsOf(page);
    const standing = page.getByRole('button', { pressed: true });
    await press(page, 'Right');
    await sees(standing, 'Right');
    await press(page, 'Right');
    await press(page, 'Wrong');
    await sees(page, 'The diagnosis was wrong');
    await page.getByLabel('Cause, if known').selectOption('dns-failure');
    await press(page, 'Save the cause');
    await sees(page, 'The real cause was DNS failure');
    await expectAccessible(page);
    await press(page, 'False alarm');
    await page.getByRole('heading', { name: 'False alarm on judged' }).waitFor();

    expect(await standing.allInnerTexts()).toEqual(['False alarm']);
    expect(posts).toEqual([
      { right: true },
      { right: false },
      { right: false, realCause: 'dns-failure' },
      { falseAlarm: true },
    ]);
  });
});
