import type { IncidentSummary } from '../shared/contract/incident.ts';
import type { StoredCause } from '../shared/incident/causes.ts';
import { traitsOf } from '../shared/incident/causes.ts';

/**
 * What broke, claiming no more than is known. A suspicion says "may". An incident that has ended says "was", since
 * Pizarra has not looked since.
 */
export function headlineOf({ diagnosis, service, ending, purpose, judgement }: IncidentSummary): string {
  if (purpose?.kind === 'undo') return `Undo of ${purpose.action} on ${service}`;
  if (ending && judgement?.verdict === 'false-alarm') return `False alarm on ${service}`;
  if (!diagnosis) return ending ? `No diagnosis for ${service}` : `Looking into ${service}`;
  const [present, past] = diagnosis.confidence === 'confirmed' ? ['is', 'was'] : ['may be', 'may have been'];
  return traitsOf(diagnosis.cause).headline(diagnosis.subject, ending ? past : present);
}

/** Whether a diagnosis blames something, so that its confidence means anything. */
export function isFault(cause: StoredCause): boolean {
  return cause !== 'no-fault' && cause !== 'inconclusive';
}

export function nameOfCause(cause: StoredCause): string {
  const words = cause.replaceAll('-', ' ').replace(/\b(cpu|dns)\b/, (initials) => initials.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
