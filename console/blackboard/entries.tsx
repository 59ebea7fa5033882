import type { Entry } from '../../shared/blackboard/entry.ts';
import { runbookAdviceSchema, verificationSchema } from '../../shared/incident/records.ts';
import { clip, oneLine, sentenceCase } from '../../shared/text.ts';
import { type Change, nameOfField } from '../../shared/views/entries.ts';
import { Badge } from '../parts/badge.tsx';
import { Code } from '../parts/data.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { links } from '../routes.ts';

/** The keys that say most about a value, best first. */
const TELLING_KEYS = ['summary', 'reason', 'detail', 'text', 'result', 'state', 'service'];

function gistOf({ field, value }: Entry): string {
  const round = field.startsWith('verification:') && verificationSchema.safeParse(value).data;
  if (round) return oneLine([`${round.streak} of ${round.needed} passes in a row`, ...round.waitingFor].join('; '));
  const notes = field === 'runbook' && runbookAdviceSchema.safeParse(value).data?.notes;
  if (notes) return oneLine(clip(notes.join(' '), 200)) || 'No notes';
  const parts = new Map(Object.entries(value ?? {}));
  const telling = TELLING_KEYS.map((key) => parts.get(key)).find((part) => part && typeof part === 'string');
  const author = parts.get('by') === 'model' ? "A model's words: " : '';
  return author + oneLine(clip(String(telling ?? JSON.stringify(value)), 200));
}

export function countOfEntries(count: number): string {
  return count === 1 ? '1 entry' : `${count} entries`;
}

function ChangeBadge({ kind, words }: Change) {
  const label = sentenceCase(words);
  return kind === 'conflict' ? <Badge tone="bad" icon="warning" label={label} /> : <Badge tone="busy" label={label} />;
}

interface EntryRowProps {
  entry: Entry;
  change: Change | undefined;
  broken: boolean;
  startsOpen: boolean;
}

export function EntryRow({ entry, change, broken, startsOpen }: EntryRowProps) {
  const summary = (
    <>
      <span class="seq muted small">#{entry.seq}</span>
      <span class="grow">
        <span class="line">
          <code class="name">{nameOfField(entry)}</code>
          {change && <ChangeBadge {...change} />}
          {broken && <Badge tone="bad" icon="warning" label="The chain breaks here" />}
          <span class="muted small dotted written">
            <span>{entry.writer}</span>
            <Time at={entry.at} />
          </span>
        </span>
        <span class="said one-line">{gistOf(entry)}</span>
      </span>
    </>
  );
  return (
    <Disclosure summary={summary} startsOpen={startsOpen}>
      <Code>{JSON.stringify(entry.value ?? null, null, 2)}</Code>
      <p class="muted small">
        Hash <code>{entry.hash}</code>
      </p>
    </Disclosure>
  );
}

interface StateListProps {
  id: string;
  entries: readonly Entry[];
  changes: ReadonlyMap<number, Change>;
  chosen: string | null;
}

/** The last value of each field. Each leads to its history. */
export function StateList({ id, entries, changes, chosen }: StateListProps) {
  const fields = new Map<string, { last: Entry; writes: number; conflict: boolean }>();
  for (const last of entries) {
    const { writes = 0, conflict = false } = fields.get(last.field) ?? {};
    fields.set(last.field, {
      last,
      writes: writes + 1,
      conflict: conflict || changes.get(last.seq)?.kind === 'conflict',
    });
  }
  return (
    <Section title="State" aside="The last value of each field">
      <div class="card rows state">
        {[...fields].map(([field, { last, writes, conflict }]) => (
          <a key={field} class="row linked" href={links.blackboard(id, field)} aria-current={field === chosen}>
            <span class="grow">
              <span class="line">
                <code class="name">{nameOfField(last)}</code>
                {writes > 1 && (
                  <Badge
                    tone={conflict ? 'bad' : 'plain'}
                    label={conflict ? 'Possible conflict' : countOfEntries(writes)}
                  />
                )}
              </span>
              <span class="said one-line">{gistOf(last)}</span>
            </span>
          </a>
        ))}
      </div>
    </Section>
  );
}
