const has = (story, move) => story.moves.some((one) => one.move === move);
const isApproved = (story) =>
  !story.shortExpiry && story.moves.length > 0 && story.moves.every(({ move }) => move === 'approve');

/** Three stories of that plot. The plot alone puts the guard to the test, and random faults would only cut it short. */
const inChains = (plot, also = () => true) => ({
  test: 'chains',
  runs: 15,
  calm: true,
  in: (story) => story.plot === plot && also(story),
});

/**
 * Each guard as a piece of source, what breaks it, and what the simulation must then find. `in` picks the stories that
 * put it to the test, so that a few runs are enough.
 */
export const GUARDS = {
  'approval on record': {
    file: 'functions/steps/remediate.ts',
    whole: 'await reasonNotToAct(context, proposal)',
    broken: 'undefined',
    finds: 'an action without approval',
    in: (story) => story.hasRunbook && story.moves.length === 1 && has(story, 'forge'),
  },
  'one start': {
    file: 'functions/steps/remediate.ts',
    whole: 'const { proposal, actionStarted, actionEnded } = board.state;',
    broken: 'const { proposal } = board.state, actionStarted = undefined, actionEnded = undefined;',
    also: ['state.actionStarted || state.ending ? undefined', 'state.ending ? undefined'],
    finds: 'actionStarted written twice',
    in: isApproved,
    runs: 30,
  },
  'one outcome': {
    file: 'functions/api/decide.ts',
    whole: 'const { proposal, outcome, ending, follows } = state;',
    broken: 'const { proposal, follows } = state, outcome = undefined, ending = undefined;',
    finds: 'outcome written twice',
    in: (story) => has(story, 'approve') && has(story, 'reject'),
  },
  'insert only': {
    file: 'local/engine/database.ts',
    whole: ', Expected: { [String(names[0])]: { Exists: false } }',
    broken: '',
    finds: 'a gap in a log',
  },
  'own write recognised': {
    file: 'functions/storage/blackboard.ts',
    whole: "this.#callKeys.add(item.call?.S ?? '');",
    broken: '',
    finds: 'note written twice',
    in: (story) => has(story, 'note'),
  },
  'join only while open': {
    file: 'functions/intake/open-incident.ts',
    whole: 'if (state.ending || (state.opened && written.size === 0)) return undefined;',
    broken: 'if (state.opened && written.size === 0) return undefined;',
    finds: 'an alarm dropped',
    in: (story) => story.lateAlarm && has(story, 'reject'),
  },
  'resource lock': {
    file: 'functions/steps/resource-lock.ts',
    whole: 'obstacle: obstacles.find(Boolean)',
    broken: 'obstacle: undefined',
    finds: 'two proposals at once',
    in: (story) => story.services === 2,
  },
  'one answer a turn': {
    file: 'functions/investigator/ask-model.ts',
    whole: "|| board.all('turn').length > file.turns.length",
    broken: '',
    finds: 'turn written twice',
    test: 'investigator',
    runs: 200,
  },
  sweeper: {
    file: 'functions/intake/sweep.ts',
    whole: 'if (state.opened) return startExecution(runtime, id);',
    broken: 'if (state.opened) return;',
    finds: 'a service stuck',
    in: (story) => story.impatient && story.copies === 1 && story.past === 'nothing',
  },
  'told by receipts': {
    file: 'shared/incident/told.ts',
    whole: 'receipt.ok && receipt.id === channelId',
    broken: 'receipt.id === channelId',
    finds: 'an alarm in silence',
    in: (story) => story.channelFails && !story.hasRunbook,
  },
  'notices tried again': {
    file: 'functions/steps/close.ts',
    whole: 'untold: !told',
    broken: 'untold: false',
    finds: 'an alarm in silence',
    in: (story) => story.channelFails && !story.hasRunbook,
  },
  'an incident for what outlives a fix': {
    file: 'functions/intake/grace.ts',
    whole: 'hadTime(ending.at, name) }',
    broken: 'false }',
    finds: 'an alarm in silence',
    in: (story) => story.strayAlarm && story.fixWorks && story.hasRunbook && isApproved(story),
  },
  'each alarm flaps alone': {
    file: 'functions/notices/flapping.ts',
    whole: 'alarmNames(board).map(',
    broken: "['any'].map(",
    finds: 'an alarm in silence',
    in: (story) => story.past === 'flapped',
    runs: 6,
  },
  'a hold is on the resource': {
    file: 'functions/api/take-over.ts',
    whole: 'const resources = resourcesOf(runtime, board);',
    broken: 'const resources = resourcesOf(runtime, board).slice(0, 1);',
    finds: 'an action on a held resource',
    in: (story) => story.released === false,
  },
  'a date ahead mutes nothing': {
    file: 'shared/alarms/news.ts',
    whole: 'isMisdated(one, now)',
    broken: 'false',
    finds: 'an alarm in silence',
    in: (story) => story.past === 'sender ahead',
  },
  'an old start fires again': {
    file: 'shared/alarms/news.ts',
    whole: "(fires && known.state !== 'firing' && isResent(alert))",
    broken: 'false',
    finds: 'an alarm in silence',
    in: (story) => story.past === 'lapsed' && story.sender === 'alertmanager',
  },
  'a clock set back': {
    file: 'functions/steps/resource-lock.ts',
    whole: '&& !isInTheFuture(ending.at, now)',
    broken: '',
    finds: 'a new outage followed a finished one',
    in: (story) => story.past === 'clock ahead' && !story.shortExpiry,
  },
  'one follow-up': {
    file: 'functions/follow-ups/ask.ts',
    whole: 'if (state.next || isActing(state)) return undefined;',
    broken: 'if (isActing(state)) return undefined;',
    finds: 'next written twice',
    ...inChains('all pick'),
  },
  'a chain ends': {
    file: 'functions/follow-ups/ask.ts',
    whole: '.length + 1 >= LONGEST_CHAIN',
    broken: '.length < 0',
    finds: 'a chain without an end',
    ...inChains('no end'),
    runs: 5,
  },
  'a rejected fix rests': {
    file: 'functions/filing/recall.ts',
    whole: 'isRecent(last.at, now, RESTS_FOR_MS)',
    broken: 'false',
    finds: 'a fix proposed again unasked',
    ...inChains('rejection'),
  },
  'one undo': {
    file: 'functions/follow-ups/undo-offer.ts',
    whole: 'if (!change || !fix) continue;',
    broken: 'continue;',
    finds: 'an undo run twice',
    ...inChains('undo'),
  },
  'one page for a failed fix': {
    file: 'functions/steps/announce.ts',
    whole: 'const { next } = board.state;',
    broken: 'const next = undefined;',
    finds: 'two pages for a failed fix',
    ...inChains('next fix', (story) => !story.channelFails),
  },
  'filed after a crash': {
    file: 'functions/intake/sweep.ts',
    whole: 'await run(await unfiledChores(runtime, fileIncident));',
    broken: '',
    finds: 'a list off',
    ...inChains('rejection'),
  },
  'approvers counted before acting': {
    file: 'functions/steps/authorize-action.ts',
    whole: 'return missing > 0 ?',
    broken: 'return false ?',
    finds: 'an action with too few approvers',
    ...inChains('one of two', (story) => story.answers[0] === 'one forges'),
  },
  'a person counts once': {
    file: 'shared/incident/approval.ts',
    whole: 'Math.max(known.size, Math.min(approvers.length, 1))',
    broken: 'approvers.length',
    finds: 'an action with too few approvers',
    ...inChains('one of two', (story) => story.answers[0] === 'one alone'),
  },
};

/** A Vite plug-in that serves the source with one guard broken. */
export function breakGuard(name) {
  const { file, whole, broken, also } = GUARDS[name];
  return {
    name: 'break-guard',
    enforce: 'pre',
    transform(source, id) {
      if (!id.endsWith(file)) return undefined;
      return [[whole, broken], ...(also ? [also] : [])].reduce((text, [from, to]) => {
        if (!text.includes(from)) throw new Error(`${file} no longer has the guard "${name}": ${from}`);
        return text.replace(from, to);
      }, source);
    },
  };
}
