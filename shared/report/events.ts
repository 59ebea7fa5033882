// The words for each entry of a blackboard that a reader would call an event.
import type * as z from 'zod';
import type { Entry } from '../blackboard/entry.ts';
import { incidentFields } from '../incident/board.ts';
import type { Proposal } from '../incident/proposal.ts';
import type { ActionEnd, NoticeKind } from '../incident/records.ts';
import { whyItEnded } from '../views/as-of-then.ts';
import { confidenceWithAuthor } from '../views/model-words.ts';
import { code, type Inline, joined, md, type Optional } from './markdown.ts';

type Shape = typeof incidentFields.shape;
type Telling<Key extends keyof Shape> = (
  value: z.infer<Shape[Key]>,
  member: string,
  isChoice: boolean,
) => Optional<Inline>;

const ALERT_STATES = { firing: 'fired', resolved: 'cleared', 'insufficient-data': 'had too little data' };
const ACTION_RESULTS = {
  succeeded: 'finished',
  failed: 'failed',
  refused: 'was not run',
  unknown: 'has an unknown outcome',
};

const NOTICES: Record<string, string> = {
  'approval-requested': 'The request for approval',
  reminder: 'A reminder',
  closed: 'The notice of its end',
} satisfies Record<NoticeKind, string>;
const NOTICE_STATES = {
  sent: 'was sent',
  failed: 'was not delivered',
  withheld: 'was not sent',
  uncovered: 'was not sent',
};

export const fixOf = ({ action, undoes }: Proposal) => joined([undoes && 'the undo of', code(action)]);

export const actionEndWords = ({ result, detail }: ActionEnd) =>
  joined([`The action ${ACTION_RESULTS[result]}`, detail], ': ');

/** Other entries are detail, which the other sections hold. */
const EVENTS: { readonly [Key in keyof Shape]?: Telling<Key> } = {
  opened: ({ by }) => (by ? md`${code(by)} opened the incident` : 'The incident opened'),
  'alert:*': ({ name, state, reason }) => joined([md`Alarm ${code(name)} ${ALERT_STATES[state]}`, reason], ': '),
  diagnosis: (diagnosis) =>
    diagnosis.cause === 'inconclusive'
      ? 'The rules found no cause'
      : md`Diagnosis: ${code(diagnosis.cause)} of ${code(diagnosis.subject)}, ${confidenceWithAuthor(diagnosis)}`,
  investigation: ({ result, reason }) =>
    result === 'accepted' ? 'The model answered' : md`The model's investigation ended (${result}): ${reason}`,
  proposal: (proposal) => md`Proposed ${fixOf(proposal)}: ${proposal.summary}`,
  follows: ({ incident }) => md`Began to follow incident ${code(incident)}`,
  'approval:*': ({ by }) => md`${code(by)} approved`,
  outcome: ({ result, by, reason }) =>
    joined([joined([md`Proposal ${result}`, by && md`by ${code(by)}`]), reason], ': '),
  takenOver: ({ by, until }) => md`${code(by)} took over until ${moment(until)} UTC`,
  'release:*': ({ by, holder }) =>
    by === holder ? md`${code(by)} handed it back` : md`${code(by)} released the hold of ${code(holder)}`,
  'recheck:*': ({ causeHolds, summary }, _round, isChoice) => {
    if (isChoice) return `Checked again, and found ${causeHolds ? 'nothing against' : 'a reason against'} the action`;
    return causeHolds
      ? 'Checked again, and the cause still held'
      : md`Checked again, and the cause no longer held: ${summary}`;
  },
  actionStarted: () => 'The action started',
  actionEnded: actionEndWords,
  'verification:*': ({ passed, streak, needed, waitingFor }) =>
    passed ? md`Checks passed, ${streak} of ${needed} in a row` : md`Checks did not pass: ${waitingFor.join('; ')}`,
  ending: (ending) => md`Ended as **${ending.status}**: ${whyItEnded(ending)}`,
  next: ({ incident }) => md`Went on in incident ${code(incident)}`,
  cleared: () => 'The last of its alarms cleared',
  'notice:*': ({ state, detail }, name) =>
    joined([`${NOTICES[name.replace(/-\d+$/, '')] ?? 'A notice'} ${NOTICE_STATES[state]}`, detail], ': '),
  'note:*': ({ by, fixed }) => md`${code(by)} ${fixed ? 'marked it fixed' : 'added a note'}`,
};

/** A time to the second, in UTC. */
export function moment(at: string): string {
  const time = new Date(at);
  return Number.isNaN(time.getTime()) ? at : time.toISOString().slice(0, 19).replace('T', ' ');
}

export function eventOf({ field, value }: Entry, isChoice: boolean): Optional<Inline> {
  const colon = field.indexOf(':');
  const key = colon < 0 ? field : `${field.slice(0, colon)}:*`;
  return Object.hasOwn(EVENTS, key) && tell(key as keyof Shape, value, field.slice(colon + 1), isChoice);
}

function tell<Key extends keyof Shape>(key: Key, value: unknown, member: string, isChoice: boolean): Optional<Inline> {
  const { data } = incidentFields.shape[key].safeParse(value);
  return data !== undefined && EVENTS[key]?.(data as z.infer<Shape[Key]>, member, isChoice);
}
