import * as z from 'zod';
import { allFinished } from '../../shared/batches.ts';
import { findService } from '../../shared/config/config.ts';
import { hashOf } from '../../shared/hash.ts';
import { judgementOf } from '../../shared/incident/aftermath.ts';
import type { IncidentLog, IncidentState } from '../../shared/incident/board.ts';
import { wasNeverInTrouble } from '../../shared/incident/chain.ts';
import { type PastIncident, pastIncidentSchema } from '../../shared/incident/history.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { keyOf } from '../../shared/resources/resource-name.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { resourceOf } from '../resources/identity.ts';
import { targetsOf } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import { Partition } from '../storage/control.ts';

// A proposal carries several of these, and must still fit one write and one message in Slack.
const LONGEST_TEXT = 300;
const NOTES_KEPT = 2;

const memorySchema = pastIncidentSchema.extend({
  cause: z.string(),
  blamed: z.string(),
  /**
   * What was proposed, in terms that hold for every service that has the same action. A command that a person picked
   * has several resources, as no diagnosis said which of them it would change.
   */
  fix: z.object({ type: z.string(), definition: z.string(), resources: z.array(z.string()) }).optional(),
});

export type Memory = z.infer<typeof memorySchema>;

/** By incident: those that blamed a resource for one cause. Namesakes in other accounts share the list. */
export const causeMemories = ({ control }: Runtime, blamed: string, cause: string) =>
  new Partition(control, `history#${hashOf([keyOf(blamed), cause])}`, memorySchema);

/** By incident: those that proposed a change to a resource, whatever the cause. */
export const fixMemories = ({ control }: Runtime, resource: string) =>
  new Partition(control, `history#${hashOf([keyOf(resource)])}`, memorySchema);

export async function remember(runtime: Runtime, log: IncidentLog): Promise<void> {
  const memory = memoryOf(runtime, log);
  if (!memory) return;
  const { blamed, cause, fix } = memory;
  const changed = fix?.resources ?? [];
  const lists = [causeMemories(runtime, blamed, cause), ...changed.map((resource) => fixMemories(runtime, resource))];
  await allFinished(lists.map((list) => list.put(log.id, memory)));
}

/** Nothing for an incident that is open, or that has neither a proposal nor a word from a person. */
export function memoryOf(runtime: Runtime, log: IncidentLog): Memory | undefined {
  const { opened, diagnosis, proposal, ending, actionEnded } = log.state;
  const service = opened && findService(runtime.config, openingOf(log).service);
  if (!service || !diagnosis || !ending) return undefined;
  const hasRun = actionEnded?.result === 'succeeded';
  // An undo that did not run says nothing of the fix. Nor does a run on a well service, which had nothing to mend.
  const saysNothing = proposal?.undoes ? !hasRun : hasRun && wasNeverInTrouble(log);
  const tried = saysNothing ? undefined : proposal;
  const judgement = judgementOf(log);
  const notes = log.all('note').flatMap(({ by, text }) => (text ? [{ by, text: shortened(text) }] : []));
  if (!tried && !judgement && notes.length === 0) return undefined;

  const { reason, ...result } = tried ? resultOf(log.state) : ({ result: 'not-run' } as const);
  const targets = targetsOf(runtime, service, log.state).map(({ id }) => runtime.redactor.text(id));
  return {
    incident: log.id,
    at: ending.at,
    action: tried?.action,
    ...result,
    reason: reason && shortened(reason),
    realCause: judgement?.realCause,
    falseAlarm: judgement?.verdict === 'false-alarm' || undefined,
    wrong: judgement?.verdict === 'wrong' || undefined,
    notes: notes.slice(-NOTES_KEPT),
    cause: diagnosis.cause,
    blamed: runtime.redactor.text(resourceOf(runtime, service, diagnosis.subject).id),
    fix: tried && {
      type: tried.type,
      definition: tried.definition,
      resources: [...new Set([tried.resource, ...targets])],
    },
  };
}

function resultOf(state: IncidentState): Pick<PastIncident, 'result' | 'by' | 'reason'> {
  const { proposal, outcome, actionEnded, ending } = state;
  if (outcome?.result === 'rejected') return { result: 'rejected', by: outcome.by, reason: outcome.reason };
  if (!actionEnded || actionEnded.result === 'refused') return { result: 'not-run', reason: ending?.reason };
  if (proposal?.undoes) return { result: 'undone', by: proposal.chosenBy };
  if (ending?.status === 'resolved') return { result: 'resolved' };
  if (actionEnded.result === 'succeeded') return { result: 'unverified' };
  return { result: actionEnded.result, reason: actionEnded.detail };
}

const shortened = (text: string) => clip(oneLine(text), LONGEST_TEXT);
