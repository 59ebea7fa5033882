import { afterAll, beforeAll, expect, it } from 'vitest';
import { button, describeInBrowser, expectAccessible, press, region, sees } from './browser.ts';
import { deploy } from './deployed.ts';
import { startProvider } from './provider.ts';
import { useSite } from './site.ts';

describeInBrowser('who approves in the console', (open) => {
  const site = useSite({
    ledger: { approval: { count: 2, group: 'payments' }, verify: { passes: 1, every: '1s' } },
    invoices: { sharesWith: 'ledger', verify: { passes: 1, every: '1s' } },
    statements: { sharesWith: 'ledger' },
    search: {},
    local: { approval: { count: 2 } },
  });
  let [provider, deployed] = [null, null];

  beforeAll(async () => {
    provider = await startProvider();
    deployed = await deploy(site.server.engine.runtime, provider);
    provider.home = `${deployed.url}/`;
  });
  afterAll(() => Promise.all([provider?.stop(), deployed?.stop()]));

  async function openAs(name, id) {
    const page = await open(`${deployed.url}/#/incidents/${id}`);
    await page.getByRole('link', { name, exact: true }).click();
    return page;
  }

  it('promises a run only to the last approver, names every service, and shows how the follower ended', async () => {
    const { id } = await site.propose('ledger');
    await site.alarm('invoices');
    const outsider = await openAs('approver', id);
    await sees(region(outsider, 'Proposed fix').locator('footer'), 'payments');
    expect(await button(outsider, 'Approve').count()).toBe(0);
    await outsider.close();

    const first = await openAs('payer', id);
    await press(first, 'Approve');
    for (const text of ['ledger, invoices and statements', 'Needs 2 different people from payments'])
      await sees(first.getByRole('dialog'), text);
    await press(first, 'Approve (1 of 2)');
    await sees(region(first, 'Proposed fix'), '1 of 2 approvals');
    expect([await button(first, 'Approve').count(), site.runsOf('ledger')]).toEqual([0, 0]);
    await expectAccessible(first);
    await first.close();

    const second = await openAs('treasurer', id);
    await press(second, 'Approve');
    await sees(second.getByRole('dialog'), 'payer@example.com approved');
    await press(second, 'Approve and run');
    await sees(region(second, 'Also affected 1 other service'), 'Resolved');
    await sees(second, 'approved by payer@example.com and treasurer@example.com');
  });

  it.each(['viewer', 'payer'])('offers %s no button on an ended incident that is not theirs', async (name) => {
    const { id } = await site.api.investigate({ service: 'search' });
    await site.api.takeOver(id);
    await site.api.release(id);
    await site.reaches(id, 'escalated');
    const page = await openAs(name, id);
    await sees(page, 'this needs a person');
    expect(await page.locator('main button').allInnerTexts()).toEqual(['Report']);
    await page.getByRole('link', { name: 'Incidents' }).click();
    await sees(region(page, 'Needs a person'), 'search');
    expect(await page.locator('main button').count()).toBe(0);
  });

  it('says that local mode knows one person', async () => {
    const page = await open(site.server.consoleLink((await site.propose('local')).id));
    await press(page, 'Approve');
    await sees(page.getByRole('dialog'), /one person/);
    await expectAccessible(page);
  });
});
