import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expirySeconds, namesOf, seldom } from '../story.ts';

const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength });
const lacking = fc.constantFrom('fails', 'does not help');

const movesOf = (...choices) =>
  fc.record({
    move: fc.constantFrom(...choices),
    /** It begins once that many proposals have been answered, and the pause has passed. */
    after: fc.nat(2),
    pause: fc.nat(4000),
    presses: fc.constantFrom('once', 'twice', 'at once'),
    /** Which of the incidents or actions it is about. */
    which: fc.nat(11),
  });

const usual = {
  /** A second service has the same backend and the same runbook, so one of the two follows the other. */
  services: fc.constantFrom(1, 1, 2),
  sender: fc.constantFrom('cloudwatch', 'alertmanager'),
  copies: fc.integer({ min: 1, max: 2 }),
  /** What each entry of the runbook does, in its order. */
  fixes: fc.tuple(some(lacking, 0, 2), fc.constantFrom('works', 'works', 'does not help')).map((parts) => parts.flat()),
  /** Only the last service asks for this many people. Its rule holds for whatever changes the backend. */
  approvers: fc.constantFrom(1, 2),
  /** What people do about each proposal in turn. Any further one is rejected. */
  answers: some(fc.constantFrom('approve', 'approve', 'approve', 'approve', 'one insists', 'race', 'reject'), 3, 4),
  moves: some(movesOf('pick', 'pick anew', 'look again', 'undo', 'undo', 'judge', 'alarm', 'clear'), 1, 4),
  /** One after another, once nothing is open. */
  afterwards: some(movesOf('undo', 'look again', 'judge', 'mark fixed', 'alarm', 'clear', 'clear'), 1, 2),
  /** Its people give up at the first error, which leaves only the sweeper to finish their work. */
  impatient: seldom(true, false, 3),
  channelFails: seldom(true, false, 5),
};

const move = (name, presses = 'once') => ({ move: name, presses, after: 0, pause: 0, which: 0 });
const plot = (name, weight, parts = {}) => ({
  weight,
  arbitrary: fc.record({ plot: fc.constant(name), ...usual, ...parts }),
});
const fixed = (parts) => Object.fromEntries(Object.entries(parts).map(([key, value]) => [key, fc.constant(value)]));
const scripted = (parts) => fixed({ moves: [], impatient: false, ...parts });
const approvals = (count) => Array(count).fill('approve');

/** An outage that takes more than one step. Chance alone would seldom leave the later plots to run their course. */
export const stories = fc.oneof(
  plot('anything', 14),
  plot('next fix', 4, {
    ...scripted({ services: 2, answers: approvals(2) }),
    fixes: fc.tuple(lacking, fc.constant('works')),
  }),
  plot('undo', 3, {
    ...scripted({ answers: approvals(3), afterwards: [move('undo', 'at once'), move('undo')] }),
    fixes: fc.tuple(fc.constantFrom('works', 'does not help')),
  }),
  plot('rejection', 3, scripted({ answers: ['reject'], afterwards: [move('alarm'), move('judge and leave')] })),
  plot('one of two', 3, {
    ...scripted({ approvers: 2, afterwards: [] }),
    answers: fc.tuple(fc.constantFrom('one alone', 'one forges')),
  }),
  plot('all pick', 3, fixed({ moves: [move('pick apart')], afterwards: [] })),
  plot('no end', 1, scripted({ services: 1, answers: [], afterwards: [move('pick on and on')] })),
);

const EFFECTS = { fails: () => 'false', 'does not help': () => 'true', works: (backend) => `: > ${backend}.up` };

/** What each action does. The last is in no runbook, so only a person can choose it. */
export const actionsOf = (story) => ({
  ...Object.fromEntries(story.fixes.map((effect, n) => [`fix-${n}`, effect])),
  spare: 'does not help',
});

export function servicesOf(story, town) {
  const { backend } = story;
  // It takes a moment, so that two at once would show.
  const command = (name, effect) => [
    'sh',
    '-c',
    `echo begin ${name} >> ${backend}.journal; sleep 0.3; echo end ${name} >> ${backend}.journal; ${effect}`,
  ];
  const actions = Object.entries(actionsOf(story)).map(([name, effect]) => [
    name,
    {
      type: 'command',
      command: command(name, EFFECTS[effect](backend)),
      undo: command(`undo ${name}`, 'true'),
      cwd: town.folder,
    },
  ]);
  const service = (name) =>
    town.service({
      backend,
      alarms: [`${name}/*`],
      notify: [town.channel(backend)],
      actions: Object.fromEntries(actions),
      runbook: story.fixes.map((_, n) => ({ cause: 'dependency-down', action: `fix-${n}` })),
      approval: {
        expiresAfter: `${expirySeconds(story)}s`,
        count: name === namesOf(story).at(-1) ? story.approvers : 1,
      },
      verify: { passes: 1, every: '1s', within: '1s' },
    });
  return namesOf(story).map((name) => [name, service(name)]);
}

/** The commands' own record: "begin fix-0", "end fix-0", "begin undo fix-0" and so on. */
export function journalOf(story, town) {
  const file = join(town.folder, `${story.backend}.journal`);
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
}
