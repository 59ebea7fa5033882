import type * as z from 'zod';
import type { Entry } from '../blackboard/entry.ts';
import { incidentFields } from '../incident/board.ts';
import type { Proposal } from '../incident/proposal.ts';
import type { ActionEnd, NoticeKind } from '../incident/records.ts';
import { plural } from '../text.ts';
import { alertIn } from '../views/entries.ts';
import { confidenceWithAuthor } from '../views/model-words.ts';
import { fold, withoutFigures } from './folding.ts';
import { code, type Inline, joined, type Markdown, md, type Optional, table } from './markdown.ts';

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

/** The entries that a reader would call events. The others are detail, which the other sections hold. */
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
  ending: ({ status, reason }) => md`Ended as **${status}**: ${reason}`,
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

function eventOf({ field, value }: Entry, isChoice: boolean): Optional<Inline> {
  const colon = field.indexOf(':');
  const key = colon < 0 ? field : `${field.slice(0, colon)}:*`;
  return Object.hasOwn(EVENTS, key) && tell(key as keyof Shape, value, field.slice(colon + 1), isChoice);
}

function tell<Key extends keyof Shape>(key: Key, value: unknown, member: string, isChoice: boolean): Optional<Inline> {
  const { data } = incidentFields.shape[key].safeParse(value);
  return data !== undefined && EVENTS[key]?.(data as z.infer<Shape[Key]>, member, isChoice);
}

/** An alarm is placed at its own time, which may be well before Pizarra heard of it. */
function timeOf(entry: Entry): string {
  const { field, value, at } = entry;
  if (field === 'cleared') return incidentFields.shape.cleared.safeParse(value).data?.at ?? at;
  return alertIn(entry)?.at ?? at;
}

/** What makes two events alike. A person's name is never masked, so two people do not share a row. */
function likenessOf(entry: Entry, what: Inline): string | undefined {
  const alert = alertIn(entry);
  if (alert) return `${alert.state} ${withoutFigures(alert.name)}`;
  if (/^(?:verification|recheck|notice):/.test(entry.field)) return withoutFigures(String(what));
  return entry.field.startsWith('note:') ? String(what) : undefined;
}

interface Event {
  readonly entry: Entry;
  readonly at: string;
  readonly what: Inline;
  readonly likeness: string | undefined;
  readonly standsAtLast: boolean;
}

function rowOf(events: readonly Event[]): Inline[][] {
  const [first, last] = [events[0], events.at(-1)];
  if (!first || !last) return [];
  const [shown, other] = first.standsAtLast ? [last, first] : [first, last];
  const names = [...new Set(events.flatMap(({ entry }) => alertIn(entry)?.name ?? []))].slice(1);
  const remarks = [
    plural(events.length, 'time'),
    moment(other.at) !== moment(shown.at) &&
      `the ${other === first ? 'first' : 'last'} at ${clockOn(other.at, shown.at)}`,
    names.length > 0 && md`with ${joined(names.map(code), ', ')}`,
  ];
  return [
    [moment(shown.at), joined([shown.what, events.length > 1 && md`(${joined(remarks, ', ')})`]), shown.entry.seq],
  ];
}

/** The time of day alone, where the date is the row's own. */
const clockOn = (at: string, rowAt: string) => moment(at).replace(moment(rowAt).slice(0, 11), '');

/** `isChoice`: a person picked the action or asked for an undo, so no cause had to hold for it to run. */
export function timelineOf(entries: readonly Entry[], isChoice = false): Optional<Markdown> {
  const events = entries.flatMap((entry): Event[] => {
    const what = eventOf(entry, isChoice);
    const standsAtLast = /^(?:verification|recheck):/.test(entry.field);
    return what ? [{ entry, at: timeOf(entry), what, likeness: likenessOf(entry, what), standsAtLast }] : [];
  });
  events.sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || a.entry.seq - b.entry.seq);
  return table(['Time (UTC)', 'Event', 'Entry'], fold(events).flatMap(rowOf));
}
