import { Hono } from 'hono';
import { afterAll, expect, it } from 'vitest';
import { alarmEvent } from '../support/alarm-event.ts';
import { eventually } from '../support/pizarra.ts';
import { describeInBrowser, expectAccessible, returnToTab, sees } from './browser.ts';
import { listen } from './listen.ts';
import { useSite } from './site.ts';

let status = 404;
const hook = await listen(new Hono().post('/', (c) => c.body(null, status)));
afterAll(() => hook.stop());

describeInBrowser('what has reached nobody', (open) => {
  const site = useSite({ shop: {} }, { notify: [{ type: 'webhook', url: hook.url }] });

  it('is shown above the list and on its incident, until the notice gets through', async () => {
    const { id } = await site.propose('shop');
    await eventually(async () => expect((await site.api.unheard()).notices).toHaveLength(1));
    await expect(site.api.deliverAlarm({ padding: 'x'.repeat(1 << 20) })).rejects.toMatchObject({ status: 413 });
    await site.api.deliverAlarm(alarmEvent('shop', 'ALARM', new Date(), { muteDetail: { muteRuleArn: 'arn' } }));

    const page = await open(site.server.consoleLink());
    for (const text of ['1 notice not delivered', 'webhook (notify[0]): HTTP 404', 'larger than 1 MiB', 'Muted alarms'])
      await sees(page, text);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'shop', exact: true }).click();
    await sees(page, 'A notice has not been delivered');
    await expectAccessible(page);

    status = 200;
    await site.server.engine.sweep();
    await returnToTab(page);
    await page.getByRole('region', { name: 'Notices' }).getByText('Delivered', { exact: true }).waitFor();
    expect([page.url(), await page.getByText('has not been delivered').count()]).toEqual([
      expect.stringContaining(id),
      0,
    ]);
  });
});
