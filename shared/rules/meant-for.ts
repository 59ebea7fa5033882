import { type Evidence, ofKind } from '../evidence/evidence.ts';
import { signatureNamed } from '../logs/signatures.ts';
import { STORES, type Store, storeThatSays } from '../logs/stores.ts';
import { dependenciesWithRole } from '../resources/describe.ts';
import type { Candidate } from './kind-rules.ts';
import { isTwin } from './ruled-out.ts';
import { type Suspect, suspectsOf } from './suspects.ts';

/** Causes that lie in a service itself. An action meant for this service does not mend them in a dependency. */
export const OWN_CAUSES = ['service-down', 'service-slow', 'application-error', 'cpu-saturation', 'out-of-memory'];

/** Why a runbook entry that names no subject was most likely written for something else than what is at fault. */
export function meantForAnother(candidate: Candidate): string | undefined {
  const { entry, action, cause, subject, service } = candidate;
  const databases = dependenciesWithRole(service, 'database');
  if (cause.startsWith('database-') && databases.length > 0 && !databases.includes(subject)) {
    const where = subject === service.name ? 'may be in another store' : `is in ${subject}`;
    return `the fault ${where}, and the runbook entry names no subject`;
  }
  if (subject === service.name) return undefined;
  if (OWN_CAUSES.includes(entry.cause) || !Object.hasOwn(service.dependencies, subject)) {
    return `the fault is in ${subject}, and the runbook entry does not name that subject`;
  }
  if (action && 'dependency' in action) {
    return action.dependency === subject
      ? undefined
      : `it acts on ${action.dependency}, and the fault is in ${subject}`;
  }
  return startsAnother(candidate)
    ? `its name says that it is for another dependency than ${subject}, and the runbook entry names no subject`
    : undefined;
}

/** Pizarra cannot see into a command, but one called restart-cache is not for a database. */
function startsAnother({ entry, subject, service, evidence }: Candidate): boolean {
  const wordsOf = (name = '') => name.toLowerCase().split(/[^a-z\d]+/);
  const words = wordsOf(entry.action);
  if (!words.some((word) => ['start', 'restart', 'reboot'].includes(word))) return false;
  const storesNamed = STORES.filter(({ names }) => names.some((name) => words.includes(name)));
  const isNamed = ({ name, stores }: Suspect) =>
    wordsOf(name).every((word) => words.includes(word)) || stores.some((store) => storesNamed.includes(store));

  const suspects = suspectsOf(service, evidence);
  const blamed = suspects.find(({ name }) => name === subject);
  if (!blamed || isNamed(blamed) || suspects.length === 1) return false;
  // A bare port that is down is most likely the store to which the service cannot connect.
  const sorts = blamed.stores.length > 0 ? blamed.stores : unreachedIn(evidence);
  const isOtherSort = storesNamed.length > 0 && sorts.length > 0 && !sorts.some((store) => storesNamed.includes(store));
  return suspects.some(isNamed) || isOtherSort;
}

function unreachedIn(evidence: readonly Evidence[]): Store[] {
  return ofKind(evidence, 'logs')
    .flatMap(({ data }) => data.patterns)
    .filter(
      ({ signature, count, before }) =>
        count > before && isTwin(signatureNamed(signature)?.cause ?? '', 'dependency-down'),
    )
    .flatMap(({ example }) => storeThatSays(example) ?? []);
}
