import { expect, it } from 'vitest';
import { RUNS } from './chaos.ts';
import { judge } from './invariants.ts';
import { play } from './play.ts';
import { batchesOf, countsOf, simulate } from './simulate.ts';
import { servicesOf, stories } from './story.ts';

it.each(batchesOf(RUNS, 125))(
  'keeps every promise through %i runs with faults (seed %i)',
  { timeout: 900_000 },
  async (runs, seed) => {
    const { chaos, broken, seen } = await simulate({ stories, servicesOf, play, judge }, seed, runs);
    console.info(`${runs} runs, ${chaos.count} faults at ${chaos.had.size} places:`, countsOf(seen));

    expect(broken).toEqual([]);
    expect([...chaos.denied], 'calls that the deployed roles could not make').toEqual([]);
    expect(seen).toEqual(expect.arrayContaining(['resolved', 'recovered', 'rejected', 'expired', 'escalated']));
    expect(chaos.spared(), 'places that were spared a kind of fault').toEqual([]);
  },
);
