import type { Incident } from '../../shared/contract/incident.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { citationLine, citationWords } from '../../shared/views/citation.ts';
import { nameOfCause } from '../causes.ts';
import { verdictOn } from '../evidence/verdict.ts';
import { Callout } from '../parts/callout.tsx';
import { Disclosure, useFirst } from '../parts/disclosure.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';
import { Confidence } from './confidence.tsx';
import { findingsAreDated, isOver } from './ended.ts';

interface ReasoningProps {
  incident: Incident;
  diagnosis: Diagnosis;
}

/** What the diagnosis rests on, and what it could not see. */
export function Grounds({ incident, diagnosis }: ReasoningProps) {
  const { citations, gaps, by, summary } = diagnosis;
  const isFolded = by !== 'model' && findingsAreDated(incident);
  if (citations.length + gaps.length === 0 && !isFolded) return null;
  return (
    <Section title={`Why ${by === 'model' ? 'the model' : 'Pizarra'} ${incident.ending ? 'thought' : 'thinks'} so`}>
      <div class="stack">
        {(isFolded || citations.length > 0) && (
          <div class="card rows">
            {isFolded && (
              <Disclosure summary={<strong class="grow">The diagnosis, in its words at the time</strong>}>
                <p>{wholeWords(summary)}</p>
              </Disclosure>
            )}
            {[...new Set(citations.map(({ evidence }) => evidence))].map((id) => (
              <Cited key={id} incident={incident} diagnosis={diagnosis} id={id} />
            ))}
          </div>
        )}
        {gaps.map(({ evidence, reason, nextCheck }) => (
          <Callout tone="warn" icon="unseen" title="Not seen">
            <p>{wholeWords(reason)}</p>
            <p>
              {isOver(incident) ? 'Suggested then' : 'Next'}: {wholeWords(nextCheck)}{' '}
              {evidence && <a href={links.evidence(incident.id, evidence)}>See the check</a>}
            </p>
          </Callout>
        ))}
      </div>
    </Section>
  );
}

/** All that is cited from one piece of evidence, leading to it. */
function Cited({ incident, diagnosis, id }: ReasoningProps & { id: string }) {
  const evidence = incident.evidence.find((item) => item.id === id);
  const verdict = evidence && verdictOn(evidence);
  const cited = diagnosis.citations
    .filter((citation) => citation.evidence === id)
    .map((citation) => citationWords(citation, incident.evidence, diagnosis.by));
  return (
    <a class="row linked" href={links.evidence(incident.id, id)}>
      <span class={`disc ${verdict?.tone ?? 'plain'}`}>
        <Icon name={verdict?.icon ?? 'eye'} />
      </span>
      <span class="grow">
        <strong>{cited[0]?.source}</strong>
        {[...new Map(cited.map((words) => [citationLine(words), words])).values()].map(({ says, quote, remark }) => (
          <span class="said citation">
            {wholeWords(says)} {quote !== undefined && <code class="quoted one-line">{quote}</code>}
            {remark && <span class="remark">The model's note: “{remark}”</span>}
          </span>
        ))}
      </span>
      <Icon name="next" />
    </a>
  );
}

/** The other causes: those still possible, and those ruled out. */
export function OtherCauses({ incident, diagnosis: { alternatives, ruledOut } }: ReasoningProps) {
  const [shown, toggle] = useFirst(4, ruledOut, 'causes');
  const isDated = findingsAreDated(incident);
  return (
    <>
      {alternatives.length > 0 && (
        <Section title="Other findings">
          <ul class="card rows">
            {alternatives.map((other) => (
              <li>
                <Disclosure
                  key={isDated}
                  startsOpen={!isDated}
                  summary={
                    <span class="line grow">
                      <strong>{nameOfCause(other.cause)}</strong>
                      <span class="muted">{other.subject}</span>
                      <Confidence of={other} />
                    </span>
                  }
                >
                  <p class="said">{wholeWords(`${incident.ending ? 'At the time: ' : ''}${other.summary}`)}</p>
                </Disclosure>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {ruledOut.length > 0 && (
        <Section title="Ruled out">
          <div class="card rows">
            {shown.map(({ cause, subject, reason, evidence }) => {
              const words = (
                <span class="grow">
                  <span class="line">
                    <strong>{nameOfCause(cause)}</strong> <span class="muted">{subject}</span>
                  </span>
                  <span class="said">{wholeWords(reason)}</span>
                </span>
              );
              return evidence ? (
                <a class="row linked" href={links.evidence(incident.id, evidence)}>
                  {words}
                  <Icon name="next" />
                </a>
              ) : (
                <div class="row">{words}</div>
              );
            })}
            {toggle}
          </div>
        </Section>
      )}
    </>
  );
}
