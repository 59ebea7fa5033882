import { KIND_RULES } from '../../kinds/parts/rules.ts';
import type { RunbookEntry, Service } from '../config/service.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { traitsOf } from '../incident/causes.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';

interface RunbookAdvice {
  /** Of every entry for the cause, with or without an action. */
  readonly notes: string[];
  /** The first entry whose action may be proposed. */
  readonly entry?: RunbookEntry;
  /** Why an entry's action may not be, where none may. */
  readonly withheld?: string;
}

/** Causes that lie in a service itself. An action meant for this service does not mend them in another. */
const OWN_CAUSES = ['service-down', 'service-slow', 'application-error', 'cpu-saturation', 'out-of-memory'];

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
  const { cause, subject, confidence } = diagnosis;
  const action = service.actions[entry.action ?? ''];
  if (cause === 'no-fault') return 'nothing is wrong';
  if (confidence !== 'confirmed' && !entry.allowSuspected) {
    return `${cause} is only suspected, and the runbook entry does not set allowSuspected`;
  }
  if (!entry.subject && subject !== service.name) {
    if (OWN_CAUSES.includes(cause))
      return `the fault is in ${subject}, and the runbook entry does not name that subject`;
    if (action && 'dependency' in action && action.dependency !== subject) {
      return `it acts on ${action.dependency}, and the fault is in ${subject}`;
    }
  }
  return KIND_RULES.map(({ objection }) => objection?.({ entry, action, cause, subject, service, evidence })).find(
    Boolean,
  );
}
