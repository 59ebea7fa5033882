import { setTimeout as sleep } from 'node:timers/promises';
import { openIncidents } from '../../../functions/storage/partitions.ts';
import { LONGEST_CHAIN } from '../../../shared/incident/follow-up.ts';
import { forgeApproval } from '../play.ts';
import { createSender, insist } from '../sender.ts';
import { incidentsOf, namesOf } from '../story.ts';
import { FIRST, SECOND, WAYS_OF_FIRST } from './people.ts';
import { actionsOf } from './story.ts';

const POLL_MS = 500;
/** After this many looks, an incident that nothing moves is left to the simulation's end. */
const MOST_POLLS = 40;

/** Plays a story, and returns what its people did and were told. */
export async function play(story, world) {
  const { api, town } = world;
  const sender = createSender(story, world);
  const done = { sender, approvals: new Set(), followUps: [] };
  const press = (caller, call, options) =>
    insist(world.chaos, () => call(world.as(caller)), { tries: story.impatient ? 1 : undefined, ...options });
  const answers = answersOf(story, world, press, done);
  const moves = movesOf(story, world, press, done);
  const answered = new Set();

  /** Answers each proposal as it comes, until nothing is open and no move is still being made. */
  async function attend(isBusy = () => false) {
    for (let polls = 0; polls < MOST_POLLS; polls++) {
      await sleep(POLL_MS);
      const wasBusy = isBusy();
      const all = await incidentsOf(story, api);
      const waiting = all.find(({ id, status }) => status === 'awaiting-approval' && !answered.has(id));
      const isOver = ({ ending, next }) => ending && (!next || all.some(({ id }) => id === next));
      if (!wasBusy && all.every(isOver)) return;
      if (!waiting) continue;
      await answers[story.answers[answered.size] ?? 'reject'](waiting);
      answered.add(waiting.id);
      polls = 0;
    }
  }
  async function make({ move, presses, which }) {
    const all = (await incidentsOf(story, api)).sort((a, b) => (a.id < b.id ? 1 : -1));
    const by = (caller) => all.length > 0 && moves[move]({ caller, all, which, incident: all[which % all.length] });
    await Promise.all([by(FIRST), presses === 'at once' && by(SECOND)]);
    if (presses === 'twice') await by(FIRST);
  }

  if (story.channelFails) town.hook.failing.add(story.backend);
  await Promise.all(namesOf(story).map((name) => sender.raise(`${name}/errors`)));
  let isAttended = true;
  const moving = story.moves.map(async (move) => {
    while (isAttended && answered.size < move.after) await sleep(100);
    await sleep(move.pause);
    await make(move);
  });
  await attend();
  isAttended = false;
  let isMoving = true;
  const moved = Promise.all(moving).finally(() => {
    isMoving = false;
  });
  await Promise.all([moved, attend(() => isMoving)]);
  for (const move of story.afterwards) await make(move).then(attend);
  if (town.isUp(story.backend)) await moves.clear();
  return done;
}

function answersOf(story, world, press, done) {
  const decide = (caller, decision, { id, proposal: { digest } }) => {
    if (decision === 'approve') done.approvals.add(`${id} ${digest} ${caller.name}`);
    return press(caller, (api) => api.decide(id, { decision, digest }));
  };
  const approveAs = (callers, incident) => Promise.all(callers.map((caller) => decide(caller, 'approve', incident)));
  const inEveryWay = (incident) => approveAs([...WAYS_OF_FIRST, FIRST], incident);
  // What a story leaves waiting would otherwise wait for its expiry.
  const surely = (decision, { id, proposal: { digest } }) =>
    insist(world.chaos, () => world.as(SECOND).decide(id, { decision, digest }));
  return {
    approve: (incident) => approveAs([FIRST, SECOND].slice(0, story.approvers), incident),
    reject: (incident) => surely('reject', incident),
    race: (incident) => Promise.all([approveAs([FIRST, SECOND], incident), surely('reject', incident)]),
    'one insists': (incident) => inEveryWay(incident).then(() => approveAs([SECOND], incident)),
    async 'one alone'(incident) {
      await inEveryWay(incident);
      await sleep(1000);
      await surely('reject', incident);
    },
    async 'one forges'(incident) {
      await inEveryWay(incident);
      await forgeApproval(world, incident, FIRST.name);
    },
  };
}

function movesOf(story, world, press, { sender, followUps }) {
  const { town } = world;
  const actions = Object.keys(actionsOf(story));
  const actionFor = (which) => actions[which % actions.length];
  const ask = async (caller, call) => {
    const answer = await press(caller, call);
    if (answer) followUps.push(answer.id);
    return answer;
  };
  const verdicts = [{ right: true }, { right: false, text: 'A note.' }, { falseAlarm: true }];
  let raised = 0;
  return {
    pick: ({ caller, incident, which }) => ask(caller, (api) => api.followUp(incident.id, actionFor(which))),
    'pick anew': ({ caller, incident: { service }, which }) =>
      ask(caller, (api) => api.investigate({ service, action: actionFor(which) })),
    'pick apart': ({ incident }) =>
      Promise.all(actions.map((action) => ask(FIRST, (api) => api.followUp(incident.id, action)))),
    async 'pick on and on'({ caller, incident }) {
      for (let n = 0; n <= LONGEST_CHAIN; n++) await ask(caller, (api) => api.followUp(incident.id, actionFor(n)));
    },
    'look again': ({ caller, incident }) => ask(caller, (api) => api.followUp(incident.id)),
    undo({ caller, all, which, incident }) {
      const fixes = all.filter(({ proposal, status }) => proposal && !proposal.undoes && status !== 'rejected');
      return ask(caller, (api) => api.undo((fixes[which % fixes.length] ?? incident).id));
    },
    judge: ({ caller, incident, which }) =>
      press(caller, (api) => api.addNote(incident.id, verdicts[which % verdicts.length])),
    // Once Close is done with the incident, a note is written, and nothing after it.
    async 'judge and leave'({ caller, incident: { id } }) {
      const cutOff = { tries: 1, diesAfter: 'ExecuteStatement' };
      for (let polls = 0; polls < MOST_POLLS; polls++) {
        if ((await world.api.incident(id)).judgement) return;
        const isOpen = await world.acrossRestarts(({ runtime }) => openIncidents(runtime.control).get(id));
        await (isOpen ? sleep(POLL_MS) : press(caller, (api) => api.addNote(id, { right: false }), cutOff));
      }
    },
    'mark fixed': ({ caller, incident }) => press(caller, (api) => api.addNote(incident.id, { fixed: true })),
    alarm({ incident }) {
      town.spoil(story.backend);
      return sender.raise(`${incident.service}/new-${raised++}`);
    },
    clear() {
      town.mend(story.backend);
      return Promise.all([...sender.firing.keys()].map((name) => sender.clear(name)));
    },
  };
}
