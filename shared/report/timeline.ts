import type { Entry } from '../blackboard/entry.ts';
import { incidentFields } from '../incident/board.ts';
import { plural } from '../text.ts';
import { alertIn } from '../views/entries.ts';
import { eventOf, moment } from './events.ts';
import { fold, withoutFigures } from './folding.ts';
import { code, type Inline, joined, type Markdown, md, type Optional, table } from './markdown.ts';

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
