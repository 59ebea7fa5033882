import { isRecent } from '../../shared/clock.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { type History, type PastIncident, pastIncidentSchema, tellOf } from '../../shared/incident/history.ts';
import { isSameResource } from '../../shared/resources/resource-name.ts';
import { type Resource, resourceOf } from '../resources/identity.ts';
import { targetsOf } from '../resources/of-incident.ts';
import { definitionOf } from '../steps/definition.ts';
import { holdersOf, locksOn } from '../steps/resource-lock.ts';
import type { StepContext } from '../steps/step.ts';
import { causeMemories, fixMemories, type Memory, memoryOf } from './memory.ts';

/** How long a fix that did not help, or was not wanted, is not proposed again unasked. */
const RESTS_FOR_MS = 3_600_000;
const MOST_READ = 100;
const MOST_SHOWN = 5;

type Result = PastIncident['result'];
const RAN: readonly Result[] = ['resolved', 'failed', 'unverified', 'unknown'];

export interface Recalled {
  /** For the proposal. Absent where nothing has happened before. */
  readonly history?: History;
  /** Why the action is not to be proposed unless a person asks for it. */
  readonly setback?: string;
}

/** What happened before with one of the service's actions, and with the resource and cause that the diagnosis names. */
export async function recall(
  context: StepContext,
  action: string,
  diagnosis: Diagnosis,
  subjects = [diagnosis.subject],
): Promise<Recalled> {
  const { runtime, service } = context;
  const { cause, subject } = diagnosis;
  const configured = service.actions[action];
  const targets = targetsOf(runtime, service, { proposal: { action, subjects } });
  const blamed = runtime.redactor.text(resourceOf(runtime, service, subject).id);
  const changed = targets.map(({ id }) => runtime.redactor.text(id));
  const definition = definitionOf(runtime, service, action);
  // Two services can give one dependency different names, and their actions on it then differ in that alone.
  const isSameFix = ({ fix }: Memory) =>
    fix?.resources.some((resource) => changed.some((one) => isSameResource(resource, one))) &&
    (fix.definition === definition || (fix.type === configured?.type && 'dependency' in configured));
  const isSameCause = (memory: Memory) => memory.cause === cause && isSameResource(memory.blamed, blamed);

  const lists = await Promise.all([
    causeMemories(runtime, blamed, cause).list({ limit: MOST_READ }),
    ...changed.map((resource) => fixMemories(runtime, resource).list({ limit: MOST_READ })),
    notYetFiled(context, targets),
  ]);
  const byIncident = new Map(lists.flat().map((memory) => [memory.incident, memory]));
  const memories = [...byIncident.values()].sort((a, b) => (a.at < b.at ? 1 : -1));

  // Whatever its cause was: "do not restart it" still holds when the next alarm is put down to something else.
  const last = memories.find((memory) => isSameFix(memory) && memory.result !== 'not-run');
  const now = runtime.now();
  const setback = last?.result !== 'resolved' && last && isRecent(last.at, now, RESTS_FOR_MS) ? last : undefined;
  const related = memories.filter((memory) => isSameCause(memory) || memory === setback);
  if (related.length === 0) return {};

  const runs = related.filter((memory) => isSameFix(memory) && RAN.includes(memory.result));
  return {
    history: {
      ran: runs.length,
      resolved: runs.filter(({ result }) => result === 'resolved').length,
      recent: mostTelling(related).map((memory) => pastIncidentSchema.parse(memory)),
    },
    setback: setback && `${action} is not proposed again unless a person asks for it. ${tellOf(setback, now)}`,
  };
}

/** The next alarm can come before Close has filed the last incidents, so those are read from their blackboards. */
async function notYetFiled({ board, runtime }: StepContext, targets: readonly Resource[]): Promise<Memory[]> {
  const names = targets.flatMap((target) => target.names);
  const locks = await locksOn(runtime, names);
  const ids = new Set([...holdersOf(locks), board.state.opened?.after ?? board.id]);
  ids.delete(board.id);
  const boards = await Promise.all([...ids].map((id) => runtime.boards.open(id)));
  return boards.flatMap((one) => memoryOf(runtime, one) ?? []);
}

/** The newest, then what went wrong and what people said, so that a run of routine incidents does not bury those. */
function mostTelling(memories: readonly Memory[]): Memory[] {
  const isRoutine = ({ result, notes, realCause, falseAlarm, wrong }: Memory) =>
    (result === 'resolved' || result === 'not-run') && notes.length === 0 && !realCause && !falseAlarm && !wrong;
  const ranked = new Set([...memories.slice(0, 1), ...memories.filter((one) => !isRoutine(one)), ...memories]);
  const shown = [...ranked].slice(0, MOST_SHOWN);
  return memories.filter((memory) => shown.includes(memory));
}
