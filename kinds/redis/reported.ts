import type { Cause } from '../../shared/incident/causes.ts';
import type { Facts } from '../../shared/rules/facts.ts';
import type { Hint } from '../../shared/rules/hints.ts';

/** An error with this cause that the service still reports, in a cache's own words, and that may be about this one. */
export function reported({ hints }: Facts, cause: Cause, subject: string): Hint | undefined {
  return hints.find(
    (hint) =>
      hint.cause === cause &&
      hint.store?.type === 'redis' &&
      hint.candidates.includes(subject) &&
      (hint.standing === 'live' || hint.standing === 'chronic'),
  );
}
