import { KIND_RULES } from '../../kinds/parts/rules.ts';
import type { RunbookEntry, Service } from '../config/service.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { traitsOf } from '../incident/causes.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';
import { meantForAnother } from './meant-for.ts';

interface RunbookAdvice {
  /** Of every entry for the cause, with or without an action. */
  readonly notes: string[];
  /** The first entry whose action may be proposed. */
  readonly entry?: RunbookEntry;
  /** Why an entry's action may not be, where none may. */
  readonly withheld?: string;
}

export function consultRunbook(service: Service, diagnosis: Diagnosis, evidence: readonly Evidence[]): RunbookAdvice {
  const causes = [diagnosis.cause, ...(traitsOf(diagnosis.cause).refines ?? [])];
  const matching = service.runbook
    .filter(({ cause, subject = diagnosis.subject }) => causes.includes(cause) && subject === diagnosis.subject)
    .sort(
      (a, b) =>
        causes.indexOf(a.cause) - causes.indexOf(b.cause) ||
        Number(b.subject !== undefined) - Number(a.subject !== undefined),
    );
  const notes = [...new Set(matching.flatMap((entry) => entry.notes ?? []))];
  const candidates = matching
    .filter(({ action }) => action !== undefined)
    .map((entry) => ({ entry, objection: objectionTo(entry, service, diagnosis, evidence) }));
  const allowed = candidates.find(({ objection }) => objection === undefined);
  if (allowed) return { notes, entry: allowed.entry };
  const [first] = candidates;
  return first ? { notes, withheld: `${first.entry.action} is not proposed: ${first.objection}.` } : { notes };
}

function objectionTo(entry: RunbookEntry, service: Service, diagnosis: Diagnosis, evidence: readonly Evidence[]) {
  const { cause, subject } = diagnosis;
  const action = service.actions[entry.action ?? ''];
  if (cause === 'no-fault') return 'nothing is wrong';
  // An entry for a broader cause keeps its fix where that cause is confirmed, and the finer one only suspected.
  const confirmed = [diagnosis, ...diagnosis.alternatives].some(
    (found) =>
      found.confidence === 'confirmed' && found.subject === subject && [cause, entry.cause].includes(found.cause),
  );
  if (!confirmed && !entry.allowSuspected) {
    return `${cause} is only suspected, and the runbook entry does not set allowSuspected`;
  }
  const candidate = { entry, action, cause, subject, service, evidence };
  return (
    (entry.subject ? undefined : meantForAnother(candidate)) ??
    KIND_RULES.map(({ objection }) => objection?.(candidate)).find(Boolean)
  );
}
