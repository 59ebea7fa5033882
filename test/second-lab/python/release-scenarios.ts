import { BAD_RELEASE, type Fault, frozen, HEALTHY, refusing, restartMends } from '../scenario.ts';
import type { Edit, Shop } from '../shop.ts';
import { redis } from '../store-faults.ts';

const NEW_MODULE: Edit = ['import requests\n', 'import requests\nimport stripe_checkout\n'];
const NEW_VARIABLE: Edit = ['reader = None\n', 'reader = None\nTAX_KEY = os.environ["TAX_API_KEY"]\n'];
const TYPO: Edit = ['def health():', 'def health()'];

/** Without --preload, as gunicorn is by default, it is a worker that fails to load the code. */
function failToBoot(shop: Shop): Promise<void> {
  shop.env.GUNICORN_CMD_ARGS = '--workers 1';
  return shop.failToStart();
}

const brokenRelease = (name: string, what: string, edit: Edit): Fault => ({
  name: `release-${name}`,
  story: `A release ${what}, and cannot start.`,
  expected: BAD_RELEASE,
  stage(shop) {
    shop.ship(edit);
    return failToBoot(shop);
  },
});

export const RELEASE_FAULTS: Fault[] = [
  {
    name: 'missing-module',
    story: 'With no release, the shop restarts and cannot find a module that it imports.',
    expected: { causes: ['missing-module'] },
    stage(shop) {
      shop.edit(NEW_MODULE);
      return failToBoot(shop);
    },
  },
  {
    name: 'missing-variable',
    story: 'With no release, the shop restarts without one of its environment variables.',
    expected: { causes: ['configuration-error'] },
    stage(shop) {
      shop.env.RATES_URL = undefined;
      return failToBoot(shop);
    },
  },
  {
    name: 'syntax-error',
    story: 'Someone edits the code on the server, and the shop cannot start again.',
    expected: { causes: ['crash-loop', 'application-error'] },
    stage(shop) {
      shop.edit(TYPO);
      return failToBoot(shop);
    },
  },
  brokenRelease('missing-module', 'imports a module that is not installed', NEW_MODULE),
  brokenRelease('missing-variable', 'needs a variable that nobody set', NEW_VARIABLE),
  brokenRelease('syntax-error', 'has a syntax error', TYPO),
  {
    name: 'bad-release',
    story: 'A release throws on the storefront.',
    expected: BAD_RELEASE,
    stage: (shop) => shop.release(['product(1)[0]', 'product(1)["name"]']),
  },
  {
    name: 'bad-release-unprobed',
    story: 'A release throws on invoices, which no endpoint checks.',
    expected: BAD_RELEASE,
    byHand: true,
    minutes: 5,
    stage: (shop) => shop.release(['order.cents}', 'order.cents + TAX}']),
  },
  {
    name: 'release-with-redis-frozen',
    story: 'Redis is suspended in the very second of a harmless release, so the new version never serves well.',
    expected: frozen('cache', { unaddressed: true }),
    stage: (shop) => shop.release(['"ok"', '"up"']).then(() => redis.freeze(shop.stores)),
  },
  {
    name: 'release-with-redis-memory-full',
    story: 'Another program fills Redis in the very second of a harmless release.',
    expected: refusing('cache', 'cache-memory-full'),
    stage: (shop) => shop.release(['"ok"', '"up"']).then(() => redis.fillMemory(shop.stores)),
  },
  {
    name: 'bad-release-late',
    story: 'A release caches the banner for seven minutes as it starts, and throws once that has expired.',
    expected: BAD_RELEASE,
    async stage(shop) {
      await shop.release([' or b"Welcome"', ''], ['held = []\n', 'held = []\ncache.setex("banner", 420, "Welcome")\n']);
      if ((await shop.customers.come(7)).failures > 0) throw new Error('the release failed too early');
      await shop.stores.cache.run('EXPIRE banner 0');
    },
  },
  {
    name: 'release-then-redis-replica',
    story: 'A minute after a harmless release, Redis becomes a replica.',
    expected: refusing('cache', 'database-read-only'),
    stage: (shop) => shop.releaseHarmlessly().then(() => redis.demote(shop.stores)),
  },
  {
    name: 'release-then-redis-frozen',
    story: 'A minute after a harmless release, Redis is suspended.',
    expected: frozen('cache', { unaddressed: true }),
    stage: (shop) => shop.releaseHarmlessly().then(() => redis.freeze(shop.stores)),
  },
  {
    name: 'release-then-killed',
    story: 'A minute after a harmless release, gunicorn is killed.',
    expected: restartMends('service-down'),
    stage: (shop) => shop.releaseHarmlessly().then(() => shop.kill()),
  },
  {
    name: 'harmless-release',
    story: 'A harmless release goes out, and nothing else happens.',
    ...HEALTHY,
    stage: (shop) => shop.releaseHarmlessly(),
  },
];
