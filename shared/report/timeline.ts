import type * as z from 'zod';
import type { Entry } from '../blackboard/entry.ts';
import { incidentFields } from '../incident/board.ts';
import { plural } from '../text.ts';
import { code, type Inline, joined, type Markdown, md, type Optional, table } from './markdown.ts';

type Shape = typeof incidentFields.shape;
type Telling<Key extends keyof Shape> = (value: z.infer<Shape[Key]>, member: string) => Optional<Inline>;

const ALERT_STATES = { firing: 'fired', resolved: 'cleared', 'insufficient-data': 'had too little data' };
const ACTION_RESULTS = {
  succeeded: 'finished',
  failed: 'failed',
  refused: 'was not run',
  unknown: 'has an unknown outcome',
};

/** The entries that a reader would call events. The others are detail, which the other sections hold. */
const EVENTS: { readonly [Key in keyof Shape]?: Telling<Key> } = {
  opened: ({ by }) => (by ? md`${code(by)} opened the incident` : 'The incident opened'),
  'alert:*': ({ name, state, reason }) => joined([md`Alarm ${code(name)} ${ALERT_STATES[state]}`, reason], ': '),
  diagnosis: ({ cause, subject, confidence }) => md`Diagnosis: ${code(cause)} of ${code(subject)}, ${confidence}`,
  investigation: ({ result, reason }) => md`The model's investigation ended (${result}): ${reason}`,
  proposal: ({ action, summary }) => md`Proposed ${code(action)}: ${summary}`,
  follows: ({ incident }) => md`Began to follow incident ${code(incident)}`,
  'approval:*': ({ by }) => md`${code(by)} approved`,
  outcome: ({ result, by, reason }) =>
    joined([joined([md`Proposal ${result}`, by && md`by ${code(by)}`]), reason], ': '),
  takenOver: ({ by, until }) => md`${code(by)} took over until ${moment(until)}`,
  'release:*': ({ by, holder }) => md`${code(by)} released the hold of ${code(holder)}`,
  'recheck:*': ({ causeHolds, summary }) =>
    md`Checked again, and the cause ${causeHolds ? 'still held' : 'no longer held'}: ${summary}`,
  actionStarted: () => 'The action started',
  actionEnded: ({ result, detail }) => joined([md`The action ${ACTION_RESULTS[result]}`, detail], ': '),
  'verification:*': ({ passed, streak, needed, waitingFor }) =>
    passed ? md`Checks passed, ${streak} of ${needed} in a row` : md`Checks did not pass: ${waitingFor.join('; ')}`,
  ending: ({ status, reason }) => md`Ended as **${status}**: ${reason}`,
  next: ({ incident }) => md`Went on in incident ${code(incident)}`,
  cleared: () => 'The last of its alarms cleared',
  'notice:*': ({ state, detail }, name) =>
    joined([md`Notice ${code(name.replace(/-\d+$/, ''))} ${state === 'uncovered' ? 'not sent' : state}`, detail], ': '),
  'note:*': ({ by, fixed }) => md`${code(by)} ${fixed ? 'marked it fixed' : 'added a note'}`,
};

/** A time to the second, in UTC. */
export function moment(at: string): string {
  const time = new Date(at);
  return Number.isNaN(time.getTime()) ? at : time.toISOString().slice(0, 19).replace('T', ' ');
}

function eventOf({ field, value }: Entry): Optional<Inline> {
  const colon = field.indexOf(':');
  const key = colon < 0 ? field : `${field.slice(0, colon)}:*`;
  return Object.hasOwn(EVENTS, key) && tell(key as keyof Shape, value, field.slice(colon + 1));
}

function tell<Key extends keyof Shape>(key: Key, value: unknown, member: string): Optional<Inline> {
  const { data } = incidentFields.shape[key].safeParse(value);
  return data !== undefined && EVENTS[key]?.(data as z.infer<Shape[Key]>, member);
}

/** An alarm is placed at its own time, which may be well before Pizarra heard of it. */
function timeOf({ field, value, at }: Entry): string {
  if (field === 'cleared') return incidentFields.shape.cleared.safeParse(value).data?.at ?? at;
  return (field.startsWith('alert:') && incidentFields.shape['alert:*'].safeParse(value).data?.at) || at;
}

export function timelineOf(entries: readonly Entry[]): Optional<Markdown> {
  const events = entries
    .map((entry) => ({ at: timeOf(entry), seq: entry.seq, what: eventOf(entry) }))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || a.seq - b.seq);
  // A fix that does not work fails the same checks every few seconds, for minutes.
  const rows: { at: string; seq: number; what: Inline; times: number }[] = [];
  for (const { at, seq, what } of events) {
    if (!what) continue;
    const last = rows.at(-1);
    if (last && String(last.what) === String(what)) last.times++;
    else rows.push({ at, seq, what, times: 1 });
  }
  return table(
    ['Time (UTC)', 'Event', 'Entry'],
    rows.map(({ at, seq, what, times }) => [
      moment(at),
      joined([what, times > 1 && `(${plural(times, 'time')})`]),
      seq,
    ]),
  );
}
