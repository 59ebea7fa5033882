import type { IncidentSummary } from '../../shared/contract/incident.ts';

/** A chain of follow-ups, as far as it has been loaded. An incident with no follow-up is a story too. */
export interface Story {
  readonly newest: IncidentSummary;
  /** Oldest first. */
  readonly earlier: readonly IncidentSummary[];
}

/** Folds each incident into its follow-up. One that is open or needs a person always keeps a row of its own. */
export function storiesOf(incidents: readonly IncidentSummary[]): Story[] {
  const unfolded = new Map(incidents.map((incident) => [incident.id, incident]));
  const followed = new Set(incidents.map(({ after }) => after));
  const folds = ({ id, ending, needsPerson }: IncidentSummary) => followed.has(id) && ending !== null && !needsPerson;

  function before({ after }: IncidentSummary): IncidentSummary[] {
    const earlier = after ? unfolded.get(after) : undefined;
    if (!earlier || !folds(earlier)) return [];
    unfolded.delete(earlier.id);
    return [...before(earlier), earlier];
  }
  return incidents.filter((incident) => !folds(incident)).map((newest) => ({ newest, earlier: before(newest) }));
}
