import type { Cause } from '../../shared/incident/causes.ts';
import { type Facts, isFresh } from '../../shared/rules/facts.ts';
import type { Hint } from '../../shared/rules/hints.ts';
import { wordings } from './wordings.ts';

const OWN = wordings.signatures?.filter(({ ofDependency }) => ofDependency).map(({ id }) => id) ?? [];

/** The errors of a cache that the service still reports, in words that only a cache has. Weightiest first. */
export function cacheErrors({ hints, now }: Facts): Hint[] {
  return hints.filter(
    (hint) =>
      OWN.includes(hint.signature?.id ?? '') && ['live', 'chronic'].includes(hint.standing) && isFresh(hint, now),
  );
}

/** One of those with this cause, about this cache or about none in particular. */
export function reported(facts: Facts, cause: Cause, subject: string): Hint | undefined {
  return cacheErrors(facts).find(
    (hint) => hint.cause === cause && [subject, facts.service.name].includes(hint.subject),
  );
}

export const isTroubled = ({ failing, firing }: Facts) => failing.length > 0 || firing.length > 0;
