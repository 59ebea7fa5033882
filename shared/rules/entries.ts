// Apart from runbook.ts, so that the steps which only ask what the runbook lists do not load every kind's rules.
import type { RunbookEntry, Service } from '../config/service.ts';
import { traitsOf } from '../incident/causes.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';

/** The runbook's entries for a diagnosis, in the order in which they are tried. */
export function entriesFor({ runbook }: Service, diagnosis: Diagnosis): RunbookEntry[] {
  const causes = [diagnosis.cause, ...(traitsOf(diagnosis.cause).refines ?? [])];
  return runbook
    .filter(({ cause, subject = diagnosis.subject }) => causes.includes(cause) && subject === diagnosis.subject)
    .sort(
      (a, b) =>
        causes.indexOf(a.cause) - causes.indexOf(b.cause) ||
        Number(b.subject !== undefined) - Number(a.subject !== undefined),
    );
}

/** An entry for a broader cause keeps its fix where that cause is confirmed, and the finer one only suspected. */
export function isSureEnough(entry: RunbookEntry, diagnosis: Diagnosis): boolean {
  const { cause, subject } = diagnosis;
  return (
    entry.allowSuspected ||
    [diagnosis, ...diagnosis.alternatives].some(
      (found) =>
        found.confidence === 'confirmed' && found.subject === subject && [cause, entry.cause].includes(found.cause),
    )
  );
}
