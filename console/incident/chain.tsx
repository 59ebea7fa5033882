import type { ChainStep, Incident } from '../../shared/contract/incident.ts';
import { isFinal } from '../../shared/incident/records.ts';
import { isWaiting } from '../../shared/incident/terms.ts';
import { whyItEnded } from '../../shared/views/as-of-then.ts';
import { Badge, pastAppearanceOf, WAITING } from '../parts/badge.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { links } from '../routes.ts';

/** What one incident of a chain set out to do. */
export function nameOfStep({ purpose, action }: Pick<ChainStep, 'purpose' | 'action'>): string {
  switch (purpose?.kind) {
    case 'next-fix':
      return action ? `Next fix: ${action}` : 'Next fix';
    case 'look-again':
      return action ? `Another look: ${action}` : 'Another look';
    case 'pick':
      return `Picked: ${purpose.action}`;
    case 'undo':
      return `Undo of ${purpose.action}`;
    default:
      return action ? `First fix: ${action}` : 'First look';
  }
}

const appearanceOfStep = (step: ChainStep) => (isWaiting(step) ? WAITING : pastAppearanceOf(step.status));

/** Leads to the chain's newest incident. The page never goes there by itself, as a person may be about to press something. */
export function GoesOn({ incident: { id, next, chain, replacedBy } }: { incident: Incident }) {
  if (!next && replacedBy) {
    return (
      <section class="card padded goes-on" aria-label="Where it goes on">
        <h2>A later incident took its place</h2>
        <a class="button" href={links.incident(replacedBy)}>
          Open the later incident <Icon name="next" />
        </a>
      </section>
    );
  }
  if (!next) return null;
  const newest = chain.at(-1)?.id === id ? undefined : chain.at(-1);
  const waits = newest?.status === 'awaiting-approval';
  const hasEnded = newest !== undefined && isFinal(newest.status);
  return (
    <section class={`card padded goes-on ${waits ? 'decision' : ''}`} aria-label="Where it goes on">
      <div class="grow" role="status">
        <h2>{hasEnded ? 'This went on in a follow-up' : 'This goes on in a follow-up'}</h2>
        {newest && (
          <p class="line">
            {nameOfStep(newest)} <Badge {...appearanceOfStep(newest)} />
          </p>
        )}
      </div>
      <a class={hasEnded ? 'button' : 'button primary'} href={links.incident(newest?.id ?? next)}>
        {waits ? 'See the next proposal' : 'Open the follow-up'} <Icon name="next" />
      </a>
    </section>
  );
}

/** Every incident of the chain, oldest first: what was tried, and how it ended. */
export function Story({ incident: { id, chain } }: { incident: Incident }) {
  if (chain.length < 2) return null;
  return (
    <Section title="The whole story">
      <ol class="card rows">
        {chain.map((step, index) => (
          <li key={step.id}>
            {step.id === id ? (
              <div class="row step revealed" aria-current="step">
                <Step step={step} number={index + 1} isShown />
              </div>
            ) : (
              <a class="row step linked" href={links.incident(step.id)}>
                <Step step={step} number={index + 1} />
                <Icon name="next" />
              </a>
            )}
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Step({ step, number, isShown }: { step: ChainStep; number: number; isShown?: boolean }) {
  return (
    <>
      <span class="disc plain small">{number}</span>
      <span class="grow">
        <span class="line">
          <strong>{nameOfStep(step)}</strong>
          <Badge {...appearanceOfStep(step)} />
        </span>
        {step.ending && !isShown && <span class="said clamp">{wholeWords(whyItEnded(step.ending))}</span>}
        <span class="muted small dotted">
          <Time at={step.openedAt} />
          {step.openedBy && <span>asked for by {step.openedBy}</span>}
          {isShown && <span>this page</span>}
        </span>
      </span>
    </>
  );
}
