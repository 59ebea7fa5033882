// Code checks the values that a model cites, and the cause that it names. It cannot check the model's sentences.
import { type Evidence, newestLooks } from '../evidence/evidence.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';
import type { InvestigationEnd } from '../incident/investigation.ts';
import { clip, oneLine, plural } from '../text.ts';

const MOST_NAMED = 3;

/** A diagnosis in a sentence or two. A model's come with its name on them. */
export function summaryWithAuthor({ by, summary }: Pick<Diagnosis, 'by' | 'summary'>): string {
  return by === 'model' ? `In a model's words, which nothing has confirmed: "${summary}"` : summary;
}

export const confidenceWithAuthor = ({ by, confidence }: Pick<Diagnosis, 'by' | 'confidence'>) =>
  by === 'model' ? `${confidence} by a model` : confidence;

/** The direct checks that fail, but for alarms, which say only that something is wrong. */
export function failedChecks(evidence: readonly Evidence[]): Evidence[] {
  return newestLooks(evidence).filter(({ ok, data }) => ok === false && data?.kind !== 'alarm');
}

/** What was checked of an answer that was taken, and the failed checks that a reader should hold its words against. */
export function whatWasChecked(conclusion: Diagnosis | undefined, evidence: readonly Evidence[]): string {
  const checked = conclusion
    ? 'The values that it cites match the evidence, and no check rules out the cause that it names.'
    : "It named no cause, so the rules' diagnosis stands.";
  const others = failedChecks(evidence).filter(({ subject }) => subject !== conclusion?.subject);
  const named = others
    .slice(0, MOST_NAMED)
    .map(({ subject, summary }) => `${subject} (${clip(oneLine(summary), 160)})`);
  const more = others.length > MOST_NAMED ? `, and ${plural(others.length - MOST_NAMED, 'other')}` : '';
  const against = others.length > 0 ? ` Whatever they say, a direct check failed for ${named.join(', ')}${more}.` : '';
  return `${checked} Its own words were not checked.${against}`;
}

/** Why an investigation ended. For an answer that was taken, an earlier version stored more than it had checked. */
export function reasonOfEnd({ result, reason, conclusion }: InvestigationEnd, evidence: readonly Evidence[]): string {
  return result === 'accepted' && !reason.includes('were not checked') ? whatWasChecked(conclusion, evidence) : reason;
}
