import type { Incident } from '../../shared/contract/incident.ts';

export interface ChangeProps {
  incident: Incident;
  /** Sends a request that answers with the incident or its follow-up, and shows the answer. */
  change(request: Promise<Incident>): Promise<void>;
}
