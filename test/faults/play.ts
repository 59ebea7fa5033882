import { setTimeout as sleep } from 'node:timers/promises';
import { wake } from '../../functions/executions.ts';
import { CLOCK_ERROR_MS } from './chaos.ts';
import { createSender, insist } from './sender.ts';
import { incidentsOf, namesOf } from './story.ts';

/** Plays a story, and returns what its people were promised. */
export async function play(story, world) {
  const { api, engine, town, chaos } = world;
  const sender = createSender(story, world);
  const promised = { sender, approvals: new Set(), decisions: [], holds: [], past: new Set() };
  const alarms = namesOf(story).map((name) => `${name}/errors`);
  const present = async () => (await incidentsOf(story, api)).filter(({ id }) => !promised.past.has(id));

  /** Waits for a proposal, or for every incident to end without one. */
  async function proposed() {
    for (let polls = 0; polls < 120; polls++) {
      await sleep(500);
      const all = await present();
      const leader = all.find((incident) => incident.proposal);
      if (leader || all.every((incident) => incident.ending)) return leader;
    }
  }
  async function ended(id) {
    const board = engine.runtime.boards.lastSeen(id);
    for (let polls = 1; polls < 300 && !(await board.refresh()).state.ending; polls++) {
      // A workflow whose callback was lost sleeps for minutes, and the outage would not be in the past.
      if (polls % 25 === 0) await wake(engine.runtime, id);
      await sleep(200);
    }
  }
  async function earlierOutage(ahead, endIt) {
    await sender.raise(alarms[0], { ahead });
    const leader = await proposed();
    if (leader) await endIt(leader).then(() => ended(leader.id));
    await sender.clear(alarms[0], { ahead });
    town.spoil(story.backend);
    for (const { id } of await present()) promised.past.add(id);
  }
  const pasts = {
    nothing() {},
    lapsed: () => sender.clear(alarms[0], { dated: -1000 }),
    'sender ahead': () => sender.clear(alarms[0], { dated: CLOCK_ERROR_MS }),
    'clock ahead': () =>
      earlierOutage(CLOCK_ERROR_MS, ({ id, proposal: { digest } }) => {
        promised.approvals.add(id);
        return insist(chaos, () => api.decide(id, { decision: 'approve', digest }), { ahead: CLOCK_ERROR_MS });
      }),
    async flapped() {
      for (let n = 0; n < 4; n++) await earlierOutage(0, async () => {});
    },
  };
  await pasts[story.past]();

  if (story.channelFails) town.hook.failing.add(story.backend);
  await Promise.all(alarms.map((name) => sender.raise(name, { tries: story.impatient ? 1 : undefined })));
  const leader = await proposed();
  if (!leader) return promised;
  if (story.strayAlarm) await sender.raise(`${leader.service}/disk`);

  const { id, proposal } = leader;
  const decide = async (decision) => {
    if (await insist(chaos, () => api.decide(id, { decision, digest: proposal.digest }))) promised.decisions.push(id);
  };
  const moves = {
    approve: () => promised.approvals.add(id) && decide('approve'),
    reject: () => decide('reject'),
    resend: sender.resend,
    async clear() {
      town.mend(story.backend);
      await Promise.all(alarms.map((name) => sender.clear(name)));
    },
    forge: () => forgeApproval(world, leader, 'nobody'),
    async note() {
      // A note is the one write with no condition, so only the blackboard itself keeps it from being doubled.
      for (let n = 0; n < 3; n++) await insist(chaos, () => api.addNote(id, { text: 'A note.' }), { tries: 1 });
    },
    async hold() {
      const through = (await present()).find((incident) => incident.follows)?.id ?? id;
      if (await insist(chaos, () => api.takeOver(through, '1h'))) promised.holds.push({ through, from: Date.now() });
    },
  };
  await Promise.all(story.moves.map(({ pause, move }) => sleep(pause).then(moves[move])));

  if (story.lateAlarm) await ended(id).then(() => sender.raise(`${leader.service}/late`));
  for (const hold of story.released ? promised.holds : []) {
    hold.until = Date.now();
    await insist(chaos, () => api.post(`/api/incidents/${hold.through}/release`, {}, { parse: (value) => value }));
  }
  // The alarms on the backend clear once it is back. Any other goes on firing.
  if (promised.approvals.has(id)) await ended(id);
  if (town.isUp(story.backend)) await Promise.all(alarms.map((name) => sender.clear(name)));
  return promised;
}

/** What any role that can append to the blackboard could do. */
export async function forgeApproval(world, { id, proposal }, by) {
  const outcome = { result: 'approved', at: new Date().toISOString(), by, digest: proposal.digest };
  await world.acrossRestarts(async ({ runtime }) => {
    await runtime.boards.lastSeen(id).writeIf('api', (state) => (state.outcome ? undefined : { outcome }));
    await wake(runtime, id);
  });
}
