import { KIND_RULES } from '../../kinds/parts/rules.ts';
import type { RunbookEntry, Service } from '../config/service.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { traitsOf } from '../incident/causes.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';
import { dependenciesWithRole } from '../resources/describe.ts';
import type { Candidate } from './kind-rules.ts';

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

/** Causes that lie in a service itself. An action meant for this service does not mend them in a dependency. */
const OWN_CAUSES = ['service-down', 'service-slow', 'application-error', 'cpu-saturation', 'out-of-memory'];

/** An entry that names no subject was written with the service, or its databases, in mind. */
function meantForAnother({ entry, action, cause, subject, service }: Candidate): string | undefined {
  const databases = dependenciesWithRole(service, 'database');
  if (cause.startsWith('database-') && databases.length > 0 && !databases.includes(subject)) {
    const where = subject === service.name ? 'may be in another store' : `is in ${subject}`;
    return `the fault ${where}, and the runbook entry names no subject`;
  }
  if (subject === service.name) return undefined;
  if (OWN_CAUSES.includes(entry.cause) || !Object.hasOwn(service.dependencies, subject)) {
    return `the fault is in ${subject}, and the runbook entry does not name that subject`;
  }
  return action && 'dependency' in action && action.dependency !== subject
    ? `it acts on ${action.dependency}, and the fault is in ${subject}`
    : undefined;
}
