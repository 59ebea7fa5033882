import type { Citation } from '../incident/diagnosis.ts';
import { TELLS } from '../logs/telling.ts';
import { clip, oneLine } from '../text.ts';
import { citeFailures, failuresOf } from './causes/routes.ts';
import { currentErrors, type Facts } from './facts.ts';
import type { Finding } from './finding.ts';
import { citeOutcome, outcomeOf, pathOf } from './outcomes.ts';
import { list, told } from './wording.ts';

/** "It is failing" names no cause, so there the error behind the failures is the thing to say first. */
function errorBehind(lead: Finding, facts: Facts) {
  const [error] = currentErrors(facts);
  const isPlain = lead.cause === 'application-error' && lead.subject === facts.service.name;
  return isPlain && error?.pattern && error.telling > TELLS.outcome ? error : undefined;
}

const unprobedRoutes = ({ failingRoutes, failing }: Facts) =>
  failingRoutes.filter(
    ({ route }, index) =>
      index === failingRoutes.findIndex((other) => other.route === route) &&
      !failing.some((check) => route === `GET ${pathOf(check)}`),
  );

/** The decisive thing, what users see of it, and any second fault, which mending the first will not mend. */
export function summaryOf(lead: Finding, others: readonly Finding[], facts: Facts): string {
  const { failing, service } = facts;
  const error = errorBehind(lead, facts);
  const [first] = lead.citations;
  const isFromLine = first?.path.startsWith('data.patterns.');
  const effects = [
    ...(failing.some(({ id }) => first?.evidence === id) ? [] : failing.map(outcomeOf)),
    ...unprobedRoutes(facts).map(failuresOf),
  ].filter((effect) => !lead.summary.includes(effect));
  const second = others.find(
    ({ confirmed, role = 'cause', subject }) => confirmed && role === 'cause' && subject !== lead.subject,
  );
  const sentences = [
    error && `${service.name} logs ${told(error)}.`,
    error?.ruledOut && `A direct check of ${list(error.owners)} does not show that.`,
    !(error && isFromLine) && lead.summary,
    effects.length > 0 && `On ${service.name}, ${list(effects)}.`,
    second && `Also: ${clip(oneLine(second.summary), 200)}`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** The values behind what `summaryOf` adds to the finding. */
export function citeEffects(lead: Finding, facts: Facts): Citation[] {
  return [
    ...(errorBehind(lead, facts)?.citations ?? []),
    ...facts.failing.flatMap(citeOutcome),
    ...unprobedRoutes(facts).flatMap(citeFailures),
  ];
}
