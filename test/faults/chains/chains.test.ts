import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { RUNS } from '../chaos.ts';
import { batchesOf, countsOf, simulate } from '../simulate.ts';
import { judge } from './invariants.ts';
import { play } from './play.ts';
import { servicesOf, stories } from './story.ts';

const RESTART_EVERY_MS = 12_000;

async function restartNowAndThen(world, played) {
  const over = played.then(() => true);
  while (!(await Promise.race([over, sleep(RESTART_EVERY_MS)]))) await world.restart();
  // Once more, as a workflow whose callback was lost would otherwise sleep for minutes.
  await world.restart();
}

it.each(batchesOf(Math.ceil(RUNS / 5), 50))(
  'takes no step twice and none without its approval, through %i chains with faults (seed %i)',
  { timeout: 900_000 },
  async (runs, seed) => {
    const kind = { stories, servicesOf, play, judge, meanwhile: restartNowAndThen };
    const { chaos, broken, seen, restarts } = await simulate(kind, seed, runs);
    const faults = `${chaos.count} faults at ${chaos.had.size} places and ${restarts} restarts`;
    console.info(`${runs} chains, ${faults}:`, countsOf(seen));

    expect(broken).toEqual([]);
    expect([...chaos.denied], 'calls that the deployed roles could not make').toEqual([]);
    expect([...new Set(seen)]).toEqual(expect.arrayContaining(['next-fix ran', 'undo ran', 'pick', 'approved by two']));
    expect(chaos.spared(), 'places that were spared a kind of fault').toEqual([]);
  },
);
