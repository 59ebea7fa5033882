import { expect, it } from 'vitest';
import { fileIncident } from '../../functions/filing/file-incident.ts';
import { ENDS, writeEndedIncident } from '../support/ended-incident.ts';
import { describeInBrowser, expectAccessible, press, returnToTab, sees } from './browser.ts';
import { useSite } from './site.ts';

const DAY_MS = 86_400_000;
const HOSTILE = `<img src=x onerror=alert(1)>${'a'.repeat(200)}`;

describeInBrowser('the track record', (open) => {
  const site = useSite({ shop: {} }, { agents: { builder: {} } });
  const openPage = async (query = '') => {
    const page = await open(`${site.server.url}/#token=${site.server.token}`);
    await page.getByRole('link', { name: 'Track record' }).click();
    if (query) await page.goto(`${site.server.url}/#/stats?${query}`);
    return page;
  };
  const total = (page, label) => page.locator('.totals > div').filter({ hasText: label }).locator('.figure');

  async function end(given) {
    const { runtime } = site.server.engine;
    const board = await writeEndedIncident(runtime, given);
    await fileIncident(runtime, board);
    return board.id;
  }

  it('starts empty, and then shows thirty services on a phone, by period and by service', async () => {
    const page = await openPage();
    await sees(page, 'No incident of this period has ended');
    await expectAccessible(page);

    for (let n = 0; n < 30; n++)
      await end({ ms: Date.now() - 2 * DAY_MS, service: `service-${n}`, end: ENDS[n % ENDS.length] });
    const id = await end({ ms: Date.now() - 60_000, end: 'observed', alarms: [HOSTILE] });
    await site.api.addNote(id, { right: true });
    await returnToTab(page);
    await sees(page, '30 not judged');
    expect(await total(page, 'Judged right').textContent()).toBe('1 of 1');
    await sees(page.getByRole('region', { name: 'Noisiest alarms' }), HOSTILE);
    await press(page, 'Show all 31 rows');
    expect(await page.getByRole('region', { name: 'By service and cause' }).locator('tbody tr').count()).toBe(31);
    await expectAccessible(page);

    await page.getByLabel('Period').selectOption('24h');
    await expect.poll(() => total(page, /^Incidents/).textContent()).toBe('1');
    await sees(page.getByRole('region', { name: 'Would have been proposed' }), '1 of 1');
    await page.getByLabel('Period').selectOption('7d');
    await page.getByLabel('Service', { exact: true }).selectOption('service-8');
    await expect.poll(() => total(page, 'Fixes verified').textContent()).toBe('1 of 1');
  });

  it('says what is wrong with the period of a link', async () => {
    await sees(await openPage('since=lately'), 'must be a duration such as 30d');
  });
});
