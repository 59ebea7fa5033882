import type { IncidentSummary } from '../shared/contract/incident.ts';
import type { StoredCause } from '../shared/incident/causes.ts';
import { traitsOf } from '../shared/incident/causes.ts';
import { isFinal, type Status } from '../shared/incident/records.ts';

/** What broke, claiming no more than is known: a suspicion says "may", and only a verified end says "was". */
export function headlineOf({ diagnosis, service, status }: IncidentSummary): string {
  if (!diagnosis) return isFinal(status) ? `No diagnosis for ${service}` : `Looking into ${service}`;
  const [present, past] = diagnosis.confidence === 'confirmed' ? ['is', 'was'] : ['may be', 'may have been'];
  return traitsOf(diagnosis.cause).headline(diagnosis.subject, isOver(status) ? past : present);
}

/** The fault itself has gone, and not only the incident. */
export function isOver(status: Status): boolean {
  return status === 'resolved' || status === 'recovered';
}

/** Whether a diagnosis blames something, so that its confidence means anything. */
export function isFault(cause: StoredCause): boolean {
  return cause !== 'no-fault' && cause !== 'inconclusive';
}

export function nameOfCause(cause: StoredCause): string {
  const words = cause.replaceAll('-', ' ').replace(/\b(cpu|dns)\b/, (initials) => initials.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
