import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { button, describeInBrowser, expectAccessible, press, returnToTab, sees } from './browser.ts';
import { deploy } from './deployed.ts';
import { startProvider } from './provider.ts';
import { useSite } from './site.ts';

describeInBrowser('signing in to the console', (open) => {
  const site = useSite({ checkout: {} });
  let [provider, deployed, pending] = [null, null, null];
  const signInAs = (page, name) => page.getByRole('link', { name, exact: true }).click();

  beforeAll(async () => {
    provider = await startProvider();
    deployed = await deploy(site.server.engine.runtime, provider);
    provider.home = `${deployed.url}/`;
    pending = await site.propose('checkout');
  });
  beforeEach(() => void Object.assign(provider, { grants: [], tokenSeconds: 900 }));
  beforeEach(() => provider.refreshTokens.clear());
  afterAll(() => Promise.all([provider?.stop(), deployed?.stop()]));

  it('takes a local token out of the address, and keeps it for a link from a notice', async () => {
    const page = await open(site.server.consoleLink(pending.id));
    await button(page, 'Approve').waitFor();
    expect(page.url()).toBe(`${site.server.url}/#/incidents/${pending.id}`);
    expect(await page.getByRole('link', { name: 'Agents' }).count()).toBe(0);

    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await button(tab, 'Approve').waitFor();
  });

  it('stays signed in on a link of an earlier server, and opens its incident', async () => {
    const page = await open(site.server.consoleLink());
    await sees(page, 'Needs a decision');
    for (const tab of [await page.context().newPage(), page]) {
      await tab.goto(`${site.server.url}/#token=from-the-last-run&incident=${pending.id}`);
      await button(tab, 'Approve').waitFor();
      expect(tab.url()).toBe(`${site.server.url}/#/incidents/${pending.id}`);
    }
  });

  it("stays signed in on a sign-in's address that has been used, and opens its incident", async () => {
    const link = `${deployed.url}/#/incidents/${pending.id}`;
    const page = await open(link);
    const callback = await page.getByRole('link', { name: 'approver', exact: true }).getAttribute('href');
    for (const _time of ['first', 'second']) {
      await page.goto(callback);
      await button(page, 'Approve').waitFor();
      expect(page.url()).toBe(link);
    }
  });

  it('asks for a local token that is missing or stale, and then shows the page that was asked for', async () => {
    const page = await open(`${site.server.url}/#/incidents/${pending.id}`);
    for (const [typed, answer] of [
      [' ', 'Paste the link or the token'],
      ['two words', 'That is not a token'],
      ['from-the-last-run', 'That token is not valid'],
    ]) {
      await page.getByLabel('Link or token').fill(typed);
      await press(page, 'Sign in');
      await sees(page, answer);
    }
    await expectAccessible(page);
    await page.getByLabel('Link or token').fill(site.server.consoleLink());
    await press(page, 'Sign in');
    await button(page, 'Approve').waitFor();
  });

  it('shows a viewer the plan with no way to change anything, and signs them out at the provider', async () => {
    const page = await open(`${deployed.url}/#/incidents/${pending.id}`);
    await signInAs(page, 'disabled');
    await sees(page, 'User is disabled.');
    await press(page, 'Sign in');
    await signInAs(page, 'viewer');

    await sees(page, 'viewer@example.com is not an approver');
    await sees(page, pending.proposal.summary);
    expect(
      await page.getByRole('button', { name: /Approve|Reject|handling|note|Pick|Right|Wrong|False/ }).count(),
    ).toBe(0);

    await press(page, 'Account: viewer@example.com');
    await press(page, 'Sign out');
    await page.getByRole('link', { name: 'approver', exact: true }).waitFor();
    expect([provider.signOuts, provider.refreshTokens.size]).toEqual([1, 0]);
  });

  it('keeps a deep link through the code flow, renews its token, and approves in the name of the person', async () => {
    provider.tokenSeconds = 1;
    const link = `${deployed.url}/#/incidents/${pending.id}`;
    const page = await open(link);
    await signInAs(page, 'approver');
    await button(page, 'Approve').waitFor();
    expect(page.url()).toBe(link);
    expect(provider.grants.slice(0, 2)).toEqual(['authorization_code', 'refresh_token']);

    provider.tokenSeconds = 900;
    await press(page, 'Approve');
    await press(page, 'Approve and run');
    await sees(page, 'Proposal approved by approver@example.com');
    await site.reaches(pending.id, 'resolved');
    expect(site.runsOf('checkout')).toBe(1);

    provider.idTokens.clear();
    await returnToTab(page);
    await sees(page, 'Your sign-in has expired.');
    expect(page.url()).toBe(link);
  });
});
