import { KIND_RULES } from '../../kinds/parts/rules.ts';
import type { RunbookEntry, Service } from '../config/service.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { traitsOf } from '../incident/causes.ts';
import type { Diagnosis } from '../incident/diagnosis.ts';
import { dependenciesWithRole, traitsOfAction } from '../resources/describe.ts';
import { entriesFor, isSureEnough } from './entries.ts';
import type { Candidate } from './kind-rules.ts';
import { meantForAnother, OWN_CAUSES } from './meant-for.ts';

interface RunbookAdvice {
  /** Of every entry for the cause, with or without an action. */
  readonly notes: string[];
  /** The first entry whose action may be proposed. */
  readonly entry?: RunbookEntry;
  /** Why an entry's action may not be, where none may. */
  readonly withheld?: string;
}

export function consultRunbook(service: Service, diagnosis: Diagnosis, evidence: readonly Evidence[]): RunbookAdvice {
  const matching = entriesFor(service, diagnosis);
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
  if (cause === 'no-fault') return 'nothing is wrong';
  if (!isSureEnough(entry, diagnosis))
    return `${cause} is only suspected, and the runbook entry does not set allowSuspected`;
  const candidate = { entry, action: service.actions[entry.action ?? ''], cause, subject, service, evidence };
  return (entry.subject ? undefined : meantForAnother(candidate)) ?? dangerOf(candidate);
}

const dangerOf = (candidate: Candidate) => KIND_RULES.map(({ objection }) => objection?.(candidate)).find(Boolean);

/** The entries that say what a picked action is for: those for the diagnosed cause, or else all that name it. */
export function entriesOfPick(service: Service, action: string, diagnosis: Diagnosis): RunbookEntry[] {
  const naming = (entries: readonly RunbookEntry[]) => entries.filter((entry) => entry.action === action);
  const matching = naming(entriesFor(service, diagnosis));
  return matching.length > 0 ? matching : naming(service.runbook);
}

/** A person's choice settles what is at fault. It does not make safe what the evidence shows to be dangerous. */
export function objectionToPick(service: Service, name: string, diagnosis: Diagnosis, evidence: readonly Evidence[]) {
  const action = service.actions[name];
  const listed = entriesOfPick(service, name, diagnosis);
  const unlisted = { cause: 'inconclusive', action: name, allowSuspected: true, allowMigrations: false } as const;
  const entries: RunbookEntry[] = listed.length > 0 ? listed : [unlisted];
  const objections = entries.map((entry) => {
    const { subject = diagnosis.subject } = entry;
    // More workers can make the diagnosed trouble worse, whatever the entry is for.
    const cause = action && traitsOfAction(action).addsWorkers ? diagnosis.cause : entry.cause;
    return dangerOf({ entry: { ...entry, subject }, action, cause, subject, service, evidence });
  });
  // As in the runbook, one entry that allows it is enough.
  return objections.every(Boolean) ? objections[0] : undefined;
}

/** All that the entries of a picked action could blame, with the diagnosed subject first if it is among them. */
export function subjectsOfPick(service: Service, action: string, { subject }: Pick<Diagnosis, 'subject'>): string[] {
  const meant = service.runbook.flatMap((entry) => (entry.action === action ? subjectsMeantBy(entry, service) : []));
  const subjects = meant.length > 0 ? meant : subjectsOfUnlisted(service, action, subject);
  return [...new Set([...subjects.filter((one) => one === subject), ...subjects])];
}

/** What an action with no runbook entry changes: the resource that it names or, for a command, the one that is blamed. */
function subjectsOfUnlisted(service: Service, name: string, blamed: string): string[] {
  const action = service.actions[name];
  if (action && 'dependency' in action) return [action.dependency];
  return action && traitsOfAction(action).changes === 'service' ? [service.name] : [service.name, blamed];
}

function subjectsMeantBy({ cause, subject }: RunbookEntry, service: Service): string[] {
  if (subject) return [subject];
  if (OWN_CAUSES.includes(cause)) return [service.name];
  const databases = cause.startsWith('database-') ? dependenciesWithRole(service, 'database') : [];
  if (databases.length > 0) return databases;
  const dependencies = Object.keys(service.dependencies);
  return traitsOf(cause).place === 'dependency' ? [...dependencies, service.name] : [service.name, ...dependencies];
}
