import type { IncidentSummary } from '../../shared/contract/incident.ts';
import { type Hold, isHealthy } from '../../shared/incident/records.ts';

/** The trouble itself is over, or never was: Pizarra saw that, or a person said so. */
export function isOver({ status, clearedAt, markedFixed, judgement }: IncidentSummary): boolean {
  return isHealthy(status) || clearedAt !== null || markedFixed !== null || judgement?.verdict === 'false-alarm';
}

/** The holds that have time left, one for each person. They come longest first, and one release ends all of a person's. */
export function standingHolds(holds: readonly Hold[], now: number): Hold[] {
  return holds.filter(
    ({ by, until }, index) => Date.parse(until) > now && holds.findIndex((other) => other.by === by) === index,
  );
}

/**
 * The rules write in the present tense: "web is down". Once that is out of date, the page folds their sentences away,
 * and leaves the headline to say "was".
 */
export function findingsAreDated({ ending, needsPerson, judgement }: IncidentSummary): boolean {
  return ending !== null && (!needsPerson || judgement?.verdict === 'wrong');
}
