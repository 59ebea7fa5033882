import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { withUndeliveredNotices } from '../../functions/notices/tell-again.ts';
import { startTown } from '../support/town.ts';
import { createChaos, SEED } from './chaos.ts';
import { GUARDS } from './guards.ts';
import { stillOpen } from './invariants.ts';
import { recount } from './recount.ts';
import { incidentsOf } from './story.ts';
import { startWorld } from './world.ts';

const AT_ONCE = 35;

// Longer than the three minutes after which a workflow wakes by itself, unless a broken guard is being shown.
const PATIENCE_SECONDS = process.env.BREAK_GUARD ? 20 : 240;

/** The size and the seed of each batch. */
export const batchesOf = (runs, size) =>
  Array.from({ length: Math.ceil(runs / size) }, (_, n) => [Math.min(size, runs - n * size), SEED + n]);

export const countsOf = (names) =>
  Object.fromEntries([...new Set(names)].sort().map((name) => [name, names.filter((one) => one === name).length]));

/**
 * Plays many stories of one kind at once under faults, lets all come to rest, and judges each. `meanwhile` runs beside
 * the stories, and is given a promise of their end.
 */
export async function simulate({ stories, servicesOf, play, judge, meanwhile }, seed, runs) {
  const guard = GUARDS[process.env.BREAK_GUARD];
  const all = fc
    .sample(fc.noBias(stories.filter(guard?.in ?? (() => true))), { seed, numRuns: runs })
    .map((story, n) => ({ ...story, backend: `b${n}` }));
  const town = await startTown(all.map((story) => story.backend));
  const chaos = Object.assign(createChaos(seed), { on: !guard?.calm });
  const world = await startWorld(Object.fromEntries(all.flatMap((story) => servicesOf(story, town))), town, chaos);

  let playing = true;
  const sweeping = (async () => {
    for (; playing; await sleep(3000)) await world.engine.sweep();
  })();
  const promises = new Map();
  const queue = [...all];
  const player = async () => {
    for (let story = queue.shift(); story; story = queue.shift()) promises.set(story, await play(story, world));
  };
  const played = Promise.all(Array.from({ length: AT_ONCE }, player));
  await Promise.all([played, meanwhile?.(world, played)]);
  await drain(world);
  town.hook.failing.clear();
  playing = false;
  chaos.on = false;
  await sweeping;
  await comeToRest(world);

  const miscounted = await recount(world);
  const broken = [];
  const seen = [];
  for (const story of all) {
    const verdict = await judge(story, promises.get(story), world);
    const ofItsServices = miscounted.filter(({ service }) => service.startsWith(`${story.backend}-`));
    const faults = [...verdict.broken, ...ofItsServices.map(({ what }) => what)];
    if (faults.length > 0 && !guard) await printStory(story, faults, world);
    broken.push(...faults.map((what) => `${story.backend}: ${what}`));
    seen.push(...verdict.seen);
  }
  await world.engine.stop();
  return { chaos, broken, seen, restarts: world.restarts };
}

async function comeToRest(world) {
  const { engine } = world;
  // A notice that has failed for over a minute is tried again only after a pause, which grows with its age.
  for (let waited = 0; waited < PATIENCE_SECONDS; waited++) {
    await engine.sweep();
    if ((await withUndeliveredNotices(engine.runtime)).length === 0) break;
    await sleep(1000);
  }
  // A sweep opens an incident for what outlived the last one, and that one may leave work for the next sweep.
  for (let quiet = 0, sweeps = 0; quiet < 2 && sweeps < 6; sweeps++) {
    await sleep(1100);
    await engine.sweep();
    quiet = (await stillOpen(engine.runtime)) > 0 ? 0 : quiet + 1;
    await drain(world, 10);
  }
}

async function drain(world, seconds = PATIENCE_SECONDS) {
  for (let waited = 0; waited < seconds && (await stillOpen(world.engine.runtime)) > 0; waited++) {
    await rejectLeftovers(world);
    await sleep(1000);
  }
}

/** Rejects the proposals that the stories left waiting, which spares the test their expiry. */
async function rejectLeftovers({ api }) {
  for (const { id, proposal } of (await api.list({ status: 'awaiting-approval' })).incidents) {
    // One that is about to expire is left to: a rejection would tell people of what they might never have heard.
    if (Math.abs(Date.parse(proposal.expiresAt) - Date.now()) < 3000) continue;
    await api.decide(id, { decision: 'reject', digest: proposal.digest }).catch(() => {});
  }
}

/** The seed does not fix the timing, so a failure may not come again. */
async function printStory(story, faults, { api }) {
  const logs = await Promise.all((await incidentsOf(story, api)).map(({ id }) => api.log(id)));
  const events = logs.flatMap((log) =>
    log
      .filter(({ field }) => !field.startsWith('evidence:'))
      .map(({ at, field, value }) => `${at} ${log[0].value.id} ${field} ${JSON.stringify(value).slice(0, 250)}`),
  );
  console.info([JSON.stringify(story), ...faults, ...events.sort()].join('\n'));
}
