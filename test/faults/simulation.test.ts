import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withUndeliveredNotices } from '../../functions/notices/tell-again.ts';
import { runEngine } from '../support/engine.ts';
import { startTown } from '../support/town.ts';
import { createChaos, RUNS, SEED } from './chaos.ts';
import { GUARDS } from './guards.ts';
import { judge, stillOpen } from './invariants.ts';
import { play, rejectLeftovers } from './play.ts';
import { incidentsOf, servicesOf, stories } from './story.ts';

const BATCH = 125;
const AT_ONCE = 35;

// Longer than the three minutes after which a workflow wakes by itself, unless a broken guard is being shown.
const PATIENCE_SECONDS = process.env.BREAK_GUARD ? 20 : 240;

async function drain(world, seconds = PATIENCE_SECONDS) {
  for (let waited = 0; waited < seconds && (await stillOpen(world.engine.runtime)) > 0; waited++) {
    await rejectLeftovers(world);
    await sleep(1000);
  }
}

/** The seed does not fix the timing, so a failure may not come again. */
async function printStory(story, { api }) {
  const logs = await Promise.all((await incidentsOf(story, api)).map(({ id }) => api.log(id)));
  const events = logs.flatMap((log) =>
    log
      .filter(({ field }) => !field.startsWith('evidence:'))
      .map(({ at, field, value }) => `${at} ${log[0].value.id} ${field} ${JSON.stringify(value).slice(0, 250)}`),
  );
  console.info([JSON.stringify(story), ...events.sort()].join('\n'));
}

async function simulate(seed, runs) {
  const all = fc
    .sample(fc.noBias(stories.filter(GUARDS[process.env.BREAK_GUARD]?.in ?? (() => true))), { seed, numRuns: runs })
    .map((story, n) => ({ ...story, backend: `b${n}` }));
  const town = await startTown(all.map((story) => story.backend));
  const chaos = createChaos(seed);
  const services = Object.fromEntries(all.flatMap((story) => servicesOf(story, town)));
  // The stories' alarms and decisions land in the workflow's pauses.
  const run = await runEngine({ services }, { taps: chaos.taps, now: chaos.now, skipWaits: false });
  const world = { ...run, town, chaos: Object.assign(chaos, { runtime: run.engine.runtime }) };

  let playing = true;
  const sweeping = (async () => {
    for (; playing; await sleep(3000)) await run.engine.sweep();
  })();
  const promises = new Map();
  const queue = [...all];
  const player = async () => {
    for (let story = queue.shift(); story; story = queue.shift()) promises.set(story, await play(story, world));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, player));
  await drain(world);
  town.hook.failing.clear();
  playing = false;
  chaos.on = false;
  await sweeping;
  // A notice that has failed for over a minute is tried again only after a pause, which grows with its age.
  for (let waited = 0; waited < PATIENCE_SECONDS; waited++) {
    await run.engine.sweep();
    if ((await withUndeliveredNotices(run.engine.runtime)).length === 0) break;
    await sleep(1000);
  }
  // A sweep opens an incident for what outlived the last one, and that one may leave work for the next sweep.
  for (let quiet = 0, sweeps = 0; quiet < 2 && sweeps < 6; sweeps++) {
    await sleep(1100);
    await run.engine.sweep();
    quiet = (await stillOpen(run.engine.runtime)) > 0 ? 0 : quiet + 1;
    await drain(world, 10);
  }

  const verdicts = [];
  for (const story of all) {
    verdicts.push(await judge(story, promises.get(story), world));
    if (verdicts.at(-1).broken.length > 0 && !process.env.BREAK_GUARD) await printStory(story, world);
  }
  await run.engine.stop();
  return { chaos, broken: verdicts.flatMap((one) => one.broken), statuses: verdicts.flatMap((one) => one.statuses) };
}

const batches = Array.from({ length: Math.ceil(RUNS / BATCH) }, (_, n) => [
  Math.min(BATCH, RUNS - n * BATCH),
  SEED + n,
]);

it.each(batches)(
  'keeps every promise through %i runs with faults (seed %i)',
  { timeout: 900_000 },
  async (runs, seed) => {
    const { chaos, broken, statuses } = await simulate(seed, runs);
    const tally = Object.fromEntries(
      [...new Set(statuses)].map((status) => [status, statuses.filter((one) => one === status).length]),
    );
    console.info(`${runs} runs, ${chaos.count} faults at ${chaos.had.size} places:`, tally);

    expect(broken).toEqual([]);
    expect([...chaos.denied], 'calls that the deployed roles could not make').toEqual([]);
    expect(statuses).toEqual(expect.arrayContaining(['resolved', 'recovered', 'rejected', 'expired', 'escalated']));
    expect(chaos.spared(), 'places that were spared a kind of fault').toEqual([]);
  },
);
