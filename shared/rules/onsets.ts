import { KIND_RULES } from '../../kinds/parts/rules.ts';
import { traitsOf } from '../incident/causes.ts';
import { goesOn } from '../logs/standing.ts';
import { TELLS } from '../logs/telling.ts';
import { changeOf } from '../metrics/change.ts';
import { failsOnLoad } from './causes/last-words.ts';
import { type Facts, metricsOf } from './facts.ts';
import type { Hint } from './hints.ts';
import type { Onset } from './kind-rules.ts';
import { ENOUGH_ERRORS } from './routes.ts';
import { told } from './wording.ts';

const PERIOD_MS = 60_000;

function blameOf(hint: Hint, service: string): Onset['blames'] {
  const { cause, subject, signature, external, pattern } = hint;
  if (signature?.inCode || failsOnLoad(hint)) return 'code';
  if (subject !== service || (traitsOf(cause).place ?? 'own') !== 'own') return 'outside';
  // A dependency can pass its check and still refuse the service, by its rights or in words that no signature knows.
  if (external && (!signature || cause === 'access-denied')) return 'outside';
  const isOutcome = signature?.vague || signature?.proxy || [502, 504].includes(pattern?.status ?? 0);
  return isOutcome || cause === 'workers-exhausted' ? 'anyone' : 'service';
}

function loggedOnsets({ hints, service, failing, troubled }: Facts): Onset[] {
  const current = hints
    .filter(({ standing, stray }) => (goesOn(standing) || standing === 'chronic') && !stray)
    // Every restart costs a few requests.
    .filter(({ ruledOut, signature }) => !(ruledOut && signature?.proxy));
  // A failed request has the blame of the error behind it, so it speaks only where no error does.
  const explained = current.some(({ standing, telling }) => goesOn(standing) && telling > TELLS.outcome);
  const speaking = current.filter(({ telling }) => !explained || telling > TELLS.outcome);
  const most = Math.max(0, ...speaking.flatMap(({ standing, count }) => (goesOn(standing) ? count : [])));
  return speaking.flatMap((hint) => {
    const { beganAt, count, standing, pattern, citations } = hint;
    // A rare error beside a flood of another kind is not what the incident is about.
    const isRare = count < most / 4 && pattern?.level !== 'fatal' && !hint.signature?.bare;
    if (beganAt === undefined || isRare) return [];
    const enough = count >= ENOUGH_ERRORS || failing.length > 0 || pattern?.level === 'fatal';
    const solid = enough && (troubled || standing !== 'quiet');
    return { at: beganAt, slack: 0, solid, blames: blameOf(hint, service.name), shown: told(hint), citations };
  });
}

function measuredOnsets(facts: Facts): Onset[] {
  const errors = metricsOf(facts, facts.service.name).filter(({ series }) => series.signal === 'errors');
  return errors.flatMap(({ series, cite: citePoint }) => {
    const change = changeOf(series, facts.since);
    if (!change?.ongoing) return [];
    const citations = citePoint(change.worst, `${series.name} at its worst`);
    // Errors that fill the whole of a series began at some time before it.
    const solid = change.startedAt > (series.points[0]?.[0] ?? 0) || series.baseline?.median === 0;
    return { at: change.startedAt * 1000, slack: PERIOD_MS, solid, blames: 'service', citations };
  });
}

/** When each of the service's present errors began, by its logs, its metrics and what it runs on. Earliest first. */
export function onsetsOf(facts: Facts): Onset[] {
  return [
    ...loggedOnsets(facts),
    ...measuredOnsets(facts),
    ...KIND_RULES.flatMap(({ onsets }) => onsets?.(facts) ?? []),
  ].sort((a, b) => a.at - b.at);
}
