import type { Incident } from '../../shared/contract/incident.ts';
import type { InvestigationEnd, ModelTurn } from '../../shared/incident/investigation.ts';
import { isFinal } from '../../shared/incident/records.ts';
import { plural } from '../../shared/text.ts';
import { failedChecks, reasonOfEnd } from '../../shared/views/model-words.ts';
import { nameOfCause } from '../causes.ts';
import { Badge } from '../parts/badge.tsx';
import { Callout } from '../parts/callout.tsx';
import { Disclosure } from '../parts/disclosure.tsx';
import { Section } from '../parts/section.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';

const RESULTS: Record<InvestigationEnd['result'], string> = {
  accepted: 'What was checked',
  rejected: 'Its conclusion was not accepted',
  stopped: 'A guard stopped it',
  unavailable: 'The model was unavailable',
  superseded: 'The rules confirmed a cause from what it gathered',
};

/** The model's answer and trace, kept apart from what Pizarra saw for itself. */
export function Investigation({ incident }: { incident: Incident }) {
  if (!incident.investigation) return null;
  const { question, turns, end } = incident.investigation;
  const tokens = turns.reduce((sum, { tokens }) => sum + tokens.input + tokens.output, 0);
  const isDisputed =
    end?.answer && failedChecks(incident.evidence).some(({ subject }) => subject !== end.conclusion?.subject);
  const trace = (
    <span class="grow line">
      <strong>Trace</strong>
      <span class="muted">
        {plural(turns.length, 'turn')}, {plural(tokens, 'token')}
      </span>
    </span>
  );

  return (
    <Section title="The model's investigation" aside={turns[0]?.model}>
      <div class="card rows by-model">
        <div class="padded stack">
          {question && (
            <div>
              <p class="label">Question</p>
              <p class="prose">{wholeWords(question)}</p>
            </div>
          )}
          {end?.answer && (
            <div class="answer">
              <Badge tone="model" icon="model" label="Written by the model: advice, not a check" />
              <p class="prose">{wholeWords(end.answer)}</p>
              {end.conclusion && (
                <p class="muted small">
                  Its cause: {nameOfCause(end.conclusion.cause)} ({end.conclusion.subject})
                </p>
              )}
            </div>
          )}
          {end ? (
            <Callout
              tone={end.guard || end.result === 'rejected' || isDisputed ? 'warn' : 'plain'}
              icon="info"
              title={RESULTS[end.result]}
            >
              {wholeWords(reasonOfEnd(end, incident.evidence))}
            </Callout>
          ) : (
            <p class="muted">{isFinal(incident.status) ? 'The model gave no answer.' : 'The model is working.'}</p>
          )}
        </div>
        {turns.length > 0 && (
          <Disclosure summary={trace} startsOpen={!end}>
            <ol class="trace">
              {turns.map((turn) => (
                <Turn key={turn.turn} turn={turn} incident={incident} />
              ))}
            </ol>
          </Disclosure>
        )}
      </div>
    </Section>
  );
}

/** Arguments one to a line. A model may send anything in their place. */
function linesOf(given: unknown): string {
  const show = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  if (typeof given !== 'object' || given === null) return ` ${show(given)}`;
  return Object.entries(given)
    .map(([name, value]) => `\n${name}: ${show(value)}`)
    .join('');
}

function Turn({ turn, incident }: { turn: ModelTurn; incident: Incident }) {
  return (
    <li class="turn">
      <p class="muted small dotted">
        <strong>Turn {turn.turn}</strong>
        <span>{plural(turn.tokens.input, 'token')} in</span>
        <span>{turn.tokens.output.toLocaleString('en-US')} out</span>
      </p>
      {turn.text && <p class="prose">{wholeWords(turn.text)}</p>}
      {turn.calls.map((call) => (
        <div class="call">
          <p class="code">
            <strong>{wholeWords(call.name)}</strong>
            {wholeWords(linesOf(call.arguments))}
          </p>
          {call.refused && (
            <p class="small">
              <Badge tone="bad" icon="cross" label="Refused" /> {wholeWords(call.refused)}
            </p>
          )}
          {incident.evidence
            .filter(({ round }) => round === call.round)
            .map(({ id, summary }) => (
              <a class="small" href={links.evidence(incident.id, id)}>
                {wholeWords(summary)}
              </a>
            ))}
        </div>
      ))}
      {turn.rejected && (
        <p class="small">
          <Badge tone="bad" icon="cross" label="Not accepted" /> {wholeWords(turn.rejected)}
        </p>
      )}
    </li>
  );
}
