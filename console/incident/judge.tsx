import type { NoteRequest } from '../../shared/contract/routes.ts';
import type { Judgement } from '../../shared/incident/aftermath.ts';
import { CAUSES } from '../../shared/incident/causes.ts';
import { nameOfCause } from '../causes.ts';
import { useMayChange, useSignedIn } from '../data/signed-in.ts';
import { useRequest } from '../data/use-request.ts';
import { Refused } from '../parts/callout.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import type { ChangeProps } from './props.ts';

const VERDICTS = [
  { verdict: 'right', label: 'Right', note: { right: true } },
  { verdict: 'wrong', label: 'Wrong', note: { right: false } },
  { verdict: 'false-alarm', label: 'False alarm', note: { falseAlarm: true } },
] as const;

const IN_WORDS: Record<Judgement['verdict'], string> = {
  right: 'right',
  wrong: 'wrong',
  'false-alarm': 'a false alarm',
};

/** One press, with no form: a slip is mended by the next press. */
export function Judge({ incident, change }: ChangeProps) {
  const { api } = useSignedIn();
  const mayChange = useMayChange(incident.service);
  const request = useRequest();
  const { id, diagnosis, judgement, ending } = incident;
  if (!(diagnosis || ending) || !(mayChange || judgement)) return null;
  const judge = (note: NoteRequest) => request.send(() => change(api.addNote(id, note)));

  return (
    <Section title={diagnosis ? 'Was the diagnosis right?' : 'Was it a false alarm?'}>
      <div class="stack">
        {mayChange && (
          <div class="verdicts">
            {VERDICTS.filter(({ verdict }) => diagnosis || verdict === 'false-alarm').map(
              ({ verdict, label, note }) => (
                <button
                  key={verdict}
                  type="button"
                  class="button"
                  aria-pressed={judgement?.verdict === verdict}
                  aria-busy={request.busy}
                  onClick={() => judgement?.verdict === verdict || judge(note)}
                >
                  {label}
                </button>
              ),
            )}
          </div>
        )}
        <p class="muted small" role="status">
          {judgement ? (
            <>
              Judged {IN_WORDS[judgement.verdict]} by {judgement.by} at <Time at={judgement.at} />.
            </>
          ) : (
            'Nobody has judged it. Your answer goes into the track record, and can be changed.'
          )}
        </p>
        {mayChange && judgement?.verdict === 'wrong' && (
          <form
            key={judgement.at}
            class="real-cause"
            onSubmit={(event) => {
              event.preventDefault();
              const picked = new FormData(event.currentTarget).get('realCause');
              judge({ right: false, realCause: CAUSES.find((cause) => cause === picked) });
            }}
          >
            <CauseField label="Cause, if known" selected={judgement.realCause} />
            <button type="submit" class="button" aria-busy={request.busy}>
              Save the cause
            </button>
          </form>
        )}
        <Refused reason={request.refusal} />
      </div>
    </Section>
  );
}

export function CauseField({ label, selected }: { label: string; selected?: string }) {
  return (
    <label class="field">
      {label}
      <select name="realCause">
        <option value="">Not stated</option>
        {CAUSES.toSorted().map((cause) => (
          <option value={cause} selected={cause === selected}>
            {nameOfCause(cause)}
          </option>
        ))}
      </select>
    </label>
  );
}
