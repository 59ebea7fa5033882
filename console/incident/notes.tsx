import { useState } from 'preact/hooks';
import { CAUSES } from '../../shared/incident/causes.ts';
import { nameOfCause } from '../causes.ts';
import { useMayChange, useSignedIn } from '../data/signed-in.ts';
import { Badge } from '../parts/badge.tsx';
import { Confirm, textOf } from '../parts/confirm.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { CauseField } from './judge.tsx';
import type { ChangeProps } from './props.ts';

export function Notes({ incident, change }: ChangeProps) {
  const { api } = useSignedIn();
  const mayChange = useMayChange(incident.service);
  const [writing, setWriting] = useState(false);

  async function save(form: FormData) {
    const text = textOf(form, 'text');
    const realCause = CAUSES.find((cause) => cause === form.get('realCause'));
    const falseAlarm = form.has('falseAlarm') || undefined;
    if (!text && !realCause && !falseAlarm) throw new Error('Write a note, pick a cause or mark a false alarm.');
    await change(api.addNote(incident.id, { text, realCause, falseAlarm }));
  }

  return (
    <Section title="Notes">
      <div class="card rows">
        {incident.notes.length === 0 && <p class="row muted">Nobody has added a note.</p>}
        {incident.notes.map((note) => (
          <div class="row note">
            <p class="muted small dotted">
              <span>{note.by}</span>
              <Time at={note.at} />
            </p>
            {note.text && <p class="prose">{wholeWords(note.text)}</p>}
            <p class="line marks">
              {note.fixed && <Badge tone="good" label="Marked fixed" />}
              {note.right !== undefined && <Badge tone="plain" label={note.right ? 'Judged right' : 'Judged wrong'} />}
              {note.realCause && <Badge tone="busy" label={`Real cause: ${nameOfCause(note.realCause)}`} />}
              {note.falseAlarm && <Badge tone="warn" label="False alarm" />}
            </p>
          </div>
        ))}
        {mayChange && (
          <button type="button" class="button quiet" onClick={() => setWriting(true)}>
            Add a note
          </button>
        )}
      </div>
      {writing && (
        <Confirm title="Add a note" verb="Save the note" send={save} onClose={() => setWriting(false)}>
          <label class="field">
            Note
            <textarea name="text" rows={3} maxLength={2000} />
          </label>
          <CauseField label="The real cause, if you know it" />
          <label class="choice">
            <input type="checkbox" name="falseAlarm" />
            This was a false alarm
          </label>
          <p class="muted small">A note goes on the blackboard and into the report. It cannot be changed later.</p>
        </Confirm>
      )}
    </Section>
  );
}
