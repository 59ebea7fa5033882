import { KIND_RULES } from '../../kinds/parts/rules.ts';
import { changeOf } from '../metrics/change.ts';
import { isOver } from './causes/logs.ts';
import { type Facts, metricsOf } from './facts.ts';
import type { Onset } from './kind-rules.ts';

const PERIOD_MS = 60_000;

function loggedOnsets(facts: Facts): Onset[] {
  const current = facts.hints.filter(
    (hint) => (hint.standing === 'live' || hint.standing === 'chronic') && !isOver(hint, facts),
  );
  const countOf = ({ pattern }: (typeof current)[number]) => (pattern ? pattern.count - pattern.before : 0);
  const most = Math.max(0, ...current.filter(({ standing }) => standing === 'live').map(countOf));
  return current.flatMap((hint) => {
    const { pattern, cause, subject, signature } = hint;
    // A rare error beside a flood of another kind is not what the incident is about.
    if (!pattern?.firstAt || countOf(hint) < most / 4) return [];
    // A stray line long ago does not make an error old.
    const run = pattern.run?.startedAt && pattern.run.count >= 0.8 * pattern.count ? pattern.run : undefined;
    const blamesOther =
      signature?.addressed ||
      cause.startsWith('database-') ||
      ['dependency-down', 'dns-failure', 'certificate-invalid', 'throttling'].includes(cause);
    return {
      at: Date.parse(run?.startedAt ?? pattern.firstAt),
      slack: 0,
      solid: pattern.count >= 3 || facts.failing.length > 0,
      outside: Boolean(blamesOther) && subject === facts.service.name,
      citations: hint.citations,
    };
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
    return { at: change.startedAt * 1000, slack: PERIOD_MS, solid, outside: false, citations };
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
