import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { describeWith, findProgram } from '../support/programs.ts';

const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');

// Without these, Chromium calls home as it starts.
const args = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/**
 * A suite in Chromium. `open(url)` gives a phone-sized page with storage of its own, and fails the test if that page
 * throws, breaks its Content-Security-Policy or asks another host for anything.
 */
export function describeInBrowser(title, suite) {
  describeWith('chromium', executablePath, title, () => {
    let browser = null;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath, args });
    });
    afterAll(() => browser?.close());

    suite(async function open(url, prepare = (_page) => {}) {
      const context = await browser.newContext({ viewport: { width: 375, height: 667 }, reducedMotion: 'reduce' });
      context.setDefaultTimeout(40_000);
      const faults = [];
      context.on('weberror', (thrown) => faults.push(thrown.error().message));
      context.on('console', (message) => message.text().startsWith('violated') && faults.push(message.text()));
      context.on('request', (request) => request.url().includes('://127.0.0.1:') || faults.push(request.url()));
      await context.addInitScript(
        `addEventListener('securitypolicyviolation', (e) => console.log('violated', e.violatedDirective, e.blockedURI))`,
      );
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      const page = await context.newPage();
      await prepare(page);
      await page.goto(url);
      return page;
    });
  });
}

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const region = (page, name) => page.getByRole('region', { name, exact: true });
export const press = (page, name) => button(page, name).click();

/** Waits for text to be visible on a page, or in a part of one. */
export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

/** The POST requests that a page makes from now on. */
export function postsOf(page) {
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.postDataJSON()));
  return posts;
}

/** Refreshes without waiting for the page's own timer, as coming back to its tab does. */
export const returnToTab = (page) => page.evaluate(`document.dispatchEvent(new Event('visibilitychange'))`);

/** Passes axe in both themes, and needs no sideways scrolling. */
export async function expectAccessible(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  // Only colours differ between the themes.
  for (const [colorScheme, options] of [
    ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
    ['light', {}],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      `axe.run(${JSON.stringify({ ...options, preload: false, resultTypes: ['violations'] })})`,
    );
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
    expect(found).toEqual([]);
  }
  expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBeLessThanOrEqual(0);
}
