// A blackboard's entries as people are shown them.
import { type Alert, alertSchema } from '../alarms/alert.ts';
import { type Entry, overwritesIn } from '../blackboard/entry.ts';
import { oneLine } from '../text.ts';

export const alertIn = ({ field, value }: Entry) =>
  field.startsWith('alert:') ? alertSchema.safeParse(value).data : undefined;

/** An alarm's field is named by a hash, which tells a reader nothing. */
export function nameOfField(entry: Entry): string {
  const alert = alertIn(entry);
  return alert ? `alert ${oneLine(alert.name)}` : entry.field;
}

export interface Change {
  readonly kind: 'correction' | 'conflict' | 'alarm';
  /** In lower case: "corrects #4". */
  readonly words: string;
}

const ALARM_CHANGES: Record<Alert['state'], string> = {
  firing: 'fired again',
  resolved: 'cleared',
  'insufficient-data': 'ran out of data',
};

/** The entries that changed a field's value, by `seq`. An alarm's new state is news, whoever wrote it down. */
export function changesIn(entries: readonly Entry[]): Map<number, Change> {
  const bySeq = new Map(entries.map((entry) => [entry.seq, entry]));
  const changes = new Map<number, Change>();
  for (const [seq, { kind, replaces }] of overwritesIn(entries)) {
    const [alert, earlier] = [bySeq.get(seq), bySeq.get(replaces)].map((entry) => entry && alertIn(entry));
    if (alert) {
      const words = alert.state === earlier?.state ? `updates #${replaces}` : ALARM_CHANGES[alert.state];
      changes.set(seq, { kind: 'alarm', words });
    } else {
      changes.set(seq, { kind, words: `${kind === 'conflict' ? 'possible conflict with' : 'corrects'} #${replaces}` });
    }
  }
  return changes;
}
