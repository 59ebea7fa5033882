import { expect, it } from 'vitest';
import { button, describeInBrowser, expectAccessible, postsOf, press, region, returnToTab, sees } from './browser.ts';
import { useSite } from './site.ts';

const MARKUP = 'The disk is full, <img src=x> do not restart';

describeInBrowser('follow-ups in the console', (open) => {
  const site = useSite({
    chained: { tryFirst: { type: 'command', command: ['false'] } },
    undone: {
      actions: { drain: { type: 'command', command: ['true'], undo: ['true'] } },
      runbook: [{ cause: 'dependency-down', action: 'drain' }],
      verify: { passes: 1, every: '1s', within: '2s' },
    },
    unsure: {
      dependencies: {},
      log: `${new Date().toISOString()} ERROR connect ECONNREFUSED 10.0.0.9:5432\n`.repeat(20),
    },
    swapped: { tryFirst: { type: 'command', command: ['true'] } },
    remembered: {},
    reconsidered: {
      tryFirst: { type: 'command', command: ['true'], undo: ['true'] },
      verify: { passes: 1, every: '1s', within: '2s' },
    },
  });
  const openIncident = (id) => open(site.server.consoleLink(id));
  const idOn = (page) => page.url().split('/').at(-1);

  async function approve(page) {
    await press(page, 'Approve');
    await press(page, 'Approve and run');
  }

  it('leads from a fix that fails to the next proposal, and tells the two as one story', async () => {
    const { id } = await site.propose('chained');
    const page = await openIncident(id);
    await sees(page, 'Cannot be undone');
    await approve(page);
    const onwards = page.getByRole('link', { name: 'See the next proposal' });
    await onwards.waitFor();
    expect([idOn(page), await button(page, 'Approve').count()]).toEqual([id, 0]);
    expect(await page.locator('main').innerText()).not.toContain('needs a person');
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Incidents' }).click();
    await sees(region(page, 'Needs a decision'), 'First fix: flush');
    expect(await page.locator('.incident-row').count()).toBe(1);
    await expectAccessible(page);
    await page.goBack();

    await onwards.click();
    await sees(region(page, 'Proposed fix'), "The runbook's next fix");
    await sees(region(page, 'The whole story'), 'flush failed');
    await expectAccessible(page);
    await approve(page);
    await page.getByRole('heading', { name: 'Resolved' }).waitFor();
    await sees(page, 'No undo:');
    await expectAccessible(page);
    expect([(await site.api.incident(id)).next, site.runsOf('chained')]).toEqual([idOn(page), 1]);
  });

  it('points at the undo when a fix did not help, and only proposes it', async () => {
    const { id } = await site.propose('undone');
    const page = await openIncident(id);
    await press(page, 'Approve');
    await sees(page.getByRole('dialog'), 'Can be undone');
    await press(page, 'Approve and run');
    await sees(page.locator('.button.primary'), /^Undo$/);
    await expectAccessible(page);
    await press(page, 'Undo');
    await press(page, 'Propose the undo');

    await sees(region(page, 'Proposed undo'), 'It undoes drain');
    expect(await page.locator('h1').innerText()).toBe('Undo of drain on undone');
    expect(await site.api.incident(idOn(page))).toMatchObject({
      status: 'awaiting-approval',
      proposal: { undoes: id },
    });
    await press(page, 'Approve');
    await expectAccessible(page);
  });

  it("offers to undo a fix that did not help on the next proposal's page too", async () => {
    const { id, proposal } = await site.propose('reconsidered');
    await site.api.decide(id, { decision: 'approve', digest: proposal.digest });
    const { next } = await site.reaches(id, 'escalated');
    const page = await openIncident(next);
    await button(page, 'Undo flush').waitFor();
    await expectAccessible(page);
    await press(page, 'Undo flush');
    await press(page, 'Propose the undo');
    await sees(region(page, 'Proposed undo'), 'It undoes flush');
    await expectAccessible(page);
    expect((await site.api.incident(next)).outcome.result).toBe('withdrawn');
  });

  it('points at picking an action when the rules only suspect, and says who chose it', async () => {
    const { id } = await site.reaches(await site.alarm('unsure'), 'escalated');
    const page = await openIncident(id);
    await sees(page.locator('.button.primary'), 'Pick an action');
    await expectAccessible(page);
    await press(page, 'Pick an action');
    await sees(page.getByRole('dialog'), 'This only proposes');
    await page.getByRole('radio', { name: 'restart' }).check();
    await expectAccessible(page);
    await press(page, 'Propose it');

    await sees(region(page, 'Proposed fix'), `Chosen by ${(await site.api.session()).name}`);
    await expectAccessible(page);
    expect(site.runsOf('unsure')).toBe(0);
  });

  it('keeps the plan in an open form when someone picks another action, and shows a refusal in words', async () => {
    const { id, proposal } = await site.propose('swapped');
    const page = await openIncident(id);
    const posts = postsOf(page);
    await press(page, 'Approve');
    const picked = await site.api.followUp(id, 'restart');
    await site.reaches(picked.id, 'awaiting-approval');
    await returnToTab(page);
    await sees(page.getByRole('dialog'), 'withdrawn');
    await sees(page.getByRole('dialog'), proposal.summary);
    expect([await button(page, 'Approve and run').isDisabled(), posts]).toEqual([true, []]);
    await press(page, 'Close');

    await page.getByRole('link', { name: 'See the next proposal' }).click();
    await press(page, 'Pick another action');
    await page.getByRole('radio', { name: 'flush' }).check();
    delete site.server.engine.runtime.config.services.swapped.actions.flush;
    await press(page, 'Propose it');
    await sees(page.getByRole('dialog').getByRole('alert'), 'flush');
  });

  it('looks again in one press, and warns of the rejection on the page and in the form', async () => {
    const { id, proposal } = await site.propose('remembered');
    await site.api.decide(id, { decision: 'reject', digest: proposal.digest, reason: MARKUP });
    await site.reaches(id, 'rejected');
    await site.api.addNote(id, { text: 'The export filled it.', realCause: 'disk-full' });
    const page = await openIncident(id);
    await press(page, 'Look again');

    const warned = async (scope) => {
      for (const text of ['This fix was rejected before', MARKUP, 'The export filled it.', 'real cause was Disk full'])
        await sees(scope.locator('.callout.bad'), text);
    };
    await warned(region(page, 'Proposed fix'));
    await expectAccessible(page);
    await press(page, 'Approve');
    await warned(page.getByRole('dialog'));
    await expectAccessible(page);
    expect(await page.locator('main img').count()).toBe(0);
  });
});
