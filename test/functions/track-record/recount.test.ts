import fc from 'fast-check';
import { expect, it } from 'vitest';
import { catchUpTrackRecord } from '../../../functions/track-record/catch-up.ts';
import { countIncident } from '../../../functions/track-record/count-incident.ts';
import { partitionOf, refusal } from '../../support/aws-tap.ts';
import { ENDS, writeEndedIncident } from '../../support/ended-incident.ts';
import { DAY, MINUTE, NOW, note, openStore } from './store.ts';

const NOTES = { right: { right: true }, wrong: { right: false }, falseAlarms: { falseAlarm: true } };

const incident = fc.record({
  // Many share a minute, and some are further apart than the longest period.
  ms: fc.oneof(...[2 * MINUTE, DAY, 400 * DAY].map((max) => fc.nat({ max }))).map((ago) => NOW - ago),
  service: fc.constantFrom('shop', 'blog'),
  cause: fc.constantFrom('dependency-down', 'disk-full'),
  end: fc.constantFrom(...ENDS),
  verdicts: fc.array(fc.constantFrom(...Object.keys(NOTES)), { maxLength: 3 }),
  closesAgain: fc.boolean(),
});
/** What becomes of each write, in turn. A crash comes before the write or after it, and a lost reply repeats it. */
const fates = fc.array(fc.constantFrom(...Array(5).fill('lands'), 'repeats', 'slow', 'lands, dies', 'dies'), {
  minLength: 80,
  maxLength: 150,
});

function recount(incidents) {
  const rows = {};
  for (const { service, cause, end, verdicts } of incidents) {
    rows[`${service} ${cause}`] ??= { incidents: 0, right: 0, wrong: 0, falseAlarms: 0, ran: 0 };
    const row = rows[`${service} ${cause}`];
    row.incidents++;
    if (verdicts.length > 0) row[verdicts.at(-1)]++;
    if (end === 'failed' || end === 'resolved') row.ran++;
  }
  return rows;
}

function tapWith(left) {
  return async (call, send) => {
    const isWrite = partitionOf(call) === 'stats' && /Put|Delete/.test(call.operation);
    const fate = (isWrite && left.pop()) || 'lands';
    // Long enough for a later caller to overtake it.
    if (fate === 'slow') await new Promise((resolve) => setTimeout(resolve, 15));
    if (fate === 'repeats' || fate === 'lands, dies') await send();
    return fate.endsWith('dies') ? refusal('Crash') : send();
  };
}

/** As the sweeper repeats Close. */
const untilItLands = (work) =>
  work().catch((error) => (error.name === 'Crash' ? untilItLands(work) : Promise.reject(error)));

it('equals a plain recount of any window, after repeats, crashes, races and changed judgements', async () => {
  const property = fc.asyncProperty(fc.array(incident, { minLength: 3, maxLength: 7 }), fates, async (all, left) => {
    const store = await openStore();
    const { runtime } = store;
    store.tap = tapWith([...left]);
    await Promise.all(
      all.map(async (given) => {
        const board = await writeEndedIncident(runtime, given);
        const behind = await runtime.boards.unread(board.id).refresh();
        const sweeps = [];
        for (const verdict of [undefined, ...given.verdicts]) {
          if (verdict) await board.write('test', note(NOTES[verdict]));
          await untilItLands(() => countIncident(runtime, board));
          sweeps.push(catchUpTrackRecord(runtime, 0).catch((error) => expect(error.name).toBe('Crash')));
        }
        // A late repeat of Close, which has seen no note.
        if (given.closesAgain) await untilItLands(() => countIncident(runtime, behind));
        await Promise.all(sweeps);
      }),
    );
    store.tap = undefined;

    for (const since of [0, all[0].ms, all[1].ms + 1]) {
      const { causes, complete } = await store.stats(since);
      const expected = recount(all.filter(({ ms }) => ms >= since));
      expect(complete).toBe(true);
      expect(causes).toHaveLength(Object.keys(expected).length);
      expect(Object.fromEntries(causes.map((row) => [`${row.service} ${row.cause}`, row]))).toMatchObject(expected);
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 6 });
});

it('keeps a judgement that comes while its minute is being added up', async () => {
  const store = await openStore();
  const board = await store.end();
  store.tap = async (call, send) => {
    if (call.input.Item?.pk.S === 'stats#periods#1') {
      store.tap = undefined;
      await store.change(board, note({ right: true }));
    }
    return send();
  };
  expect(await store.stats()).toMatchObject({ incidents: 1, right: 0 });
  expect(await store.stats()).toMatchObject({ incidents: 1, right: 1 });
});
