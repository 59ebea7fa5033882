import { describe, expect, it } from 'vitest';
import { countIncident } from '../../../functions/track-record/count-incident.ts';
import { tallyOf } from '../../../functions/track-record/outages.ts';
import { Tally } from '../../../functions/track-record/tally.ts';
import { ENDS, writeEndedIncident } from '../../support/ended-incident.ts';
import { DAY, MINUTE, NOW, note, openStore } from './store.ts';

const followUp = (first, minutes, purpose) => ({
  ms: Date.parse(first.state.opened.at) + minutes * MINUTE,
  opened: { after: first.id, chain: first.id, purpose },
});

describe('the track record', () => {
  it('counts how far each fix got, and nothing for an action that was refused or was another incident’s', async () => {
    const store = await openStore();
    for (const end of ENDS) await store.end({ end });
    const fixes = { wouldPropose: 1, proposed: 5, approved: 3, rejected: 1, ran: 2, resolved: 1 };
    expect(await store.stats()).toMatchObject({
      incidents: 9,
      judged: 0,
      right: 0,
      recovered: 3,
      ...fixes,
      causes: [{ service: 'shop', cause: 'dependency-down', incidents: 9, ...fixes }],
      actions: [{ service: 'shop', action: 'restart', ...fixes }],
    });
  });

  it('moves a changed judgement, and takes a plain note for none', async () => {
    const store = await openStore();
    const board = await store.end({ end: 'observed', alarms: ['shop-5xx'] });
    const after = async (fields) => {
      await store.change(board, note(fields));
      const { judged, right, wrong, falseAlarms, alarms, actions } = await store.stats();
      expect([alarms[0].falseAlarms, actions[0].wouldProposeJudged, actions[0].wouldProposeRight]).toEqual([
        falseAlarms,
        judged,
        right,
      ]);
      return [judged, right, wrong, falseAlarms];
    };
    expect(await after({ text: 'Looked fine to me.' })).toEqual([0, 0, 0, 0]);
    expect(await after({ right: true })).toEqual([1, 1, 0, 0]);
    expect(await after({ realCause: 'disk-full' })).toEqual([1, 0, 1, 0]);
    expect(await after({ falseAlarm: true })).toEqual([1, 0, 0, 1]);
    expect(await after({ realCause: 'dependency-down' })).toEqual([1, 1, 0, 0]);
  });

  it('takes a chain for one outage, which an undo neither fixes nor ends', async () => {
    const store = await openStore();
    const first = await store.end({ end: 'failed', alarms: ['shop-5xx'] });
    const undo = { kind: 'undo', of: first.id, action: 'restart' };
    await store.end({ ...followUp(first, 2, undo), end: 'resolved', cause: 'no-fault' });
    const next = { ...followUp(first, 9, { kind: 'next-fix' }), action: 'scale', alarms: ['shop-5xx'] };
    const last = await store.end({ ...next, end: 'resolved' });
    await store.change(last, note({ right: false }, NOW - 1));
    await store.change(first, note({ right: true }));

    const stats = await store.stats();
    const outage = { incidents: 1, followUps: 2, judged: 1, right: 1, ran: 2, resolved: 1, undone: 1 };
    expect(stats).toMatchObject({
      ...outage,
      meanSecondsToRecovery: 600,
      causes: [outage],
      alarms: [{ incidents: 1 }],
    });
    expect(stats.actions).toMatchObject([
      { action: 'restart', proposed: 1, ran: 1, resolved: 0, undone: 1 },
      { action: 'scale', proposed: 1, ran: 1, resolved: 1, undone: 0 },
    ]);
    expect(await store.stats(NOW - DAY + 1)).toMatchObject({ incidents: 0, followUps: 0 });
  });

  it('times a recovery by hand to its first sign, and leaves out those where nothing was broken', async () => {
    const store = await openStore();
    const [byHand, falseAlarm] = [await store.end(), await store.end({ end: 'recovered' })];
    await store.end({ end: 'recovered', cause: 'no-fault' });
    await store.change(falseAlarm, note({ falseAlarm: true }));
    expect(await store.stats()).toMatchObject({ recovered: 0, meanSecondsToRecovery: null });
    await store.change(byHand, note({ fixed: true }, NOW - DAY + 30 * MINUTE));
    expect(await store.stats()).toMatchObject({ recovered: 1, meanSecondsToRecovery: 1800 });
    await store.change(byHand, { cleared: { at: new Date(NOW - DAY + 20 * MINUTE).toISOString() } });
    expect(await store.stats()).toMatchObject({ recovered: 1, meanSecondsToRecovery: 1200 });
  });

  it('makes the same reads for 120 incidents as for 3, and none of a blackboard', async () => {
    const store = await openStore();
    async function readsAfter(count) {
      const end = async (n) => {
        const given = { ms: NOW - n * (DAY / 4), service: `service-${n % 30}`, alarms: [`alarm-${n}`] };
        await countIncident(store.runtime, await writeEndedIncident(store.runtime, given));
      };
      await Promise.all(Array.from({ length: count }, (_, n) => end(n)));
      await store.stats();
      const reads = [];
      let items = 0;
      store.tap = async ({ operation, input }, send) => {
        reads.push(`${operation} ${input.TableName}`);
        const reply = await send();
        items += reply.body.Count ?? 0;
        return reply;
      };
      const { incidents } = await store.stats(NOW - 30 * DAY);
      store.tap = undefined;
      return { incidents, reads: reads.sort(), items };
    }
    const [few, many] = [await readsAfter(3), await readsAfter(117)];
    expect([few.incidents, many.incidents]).toEqual([3, 120]);
    expect(many.reads).toEqual(few.reads);
    expect(new Set(many.reads)).toEqual(new Set(['GetItem Control', 'Query Control']));
    expect(many.items).toBeLessThan(15);
  });

  it('fits any number of names into one item, with its totals and its noisiest alarm', () => {
    const facts = Array.from({ length: 4000 }, (_, n) => {
      const [id, service] = [`${n}`, `${n % 3000}`.padEnd(64, 's')];
      const alarms = n % 3000 === 7 ? ['noisy'] : [`${n}`.padEnd(255, '語')];
      return {
        id,
        chain: id,
        seq: 1,
        service,
        cause: 'disk-full',
        alarms,
        action: id.padEnd(64, 'a'),
        reached: ['ran'],
      };
    });
    const stored = tallyOf(facts).stored();
    expect(Buffer.byteLength(JSON.stringify(stored))).toBeLessThan(380_000);
    const { causes, actions, alarms } = new Tally().merge([stored]);
    expect(causes.list().reduce((sum, { counts }) => sum + counts.incidents, 0)).toBe(4000);
    expect(alarms.list({ limit: 1 })).toMatchObject([{ name: 'noisy', counts: { incidents: 2 } }]);
    expect([causes.cut, actions.cut, alarms.cut]).toEqual([true, true, true]);
  });
});
