import * as z from 'zod';
import { judgementOf, judgementSchema, markedFixedIn } from '../../shared/incident/aftermath.ts';
import { alarmNames } from '../../shared/incident/alerts.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { isHealthy } from '../../shared/incident/records.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { clip } from '../../shared/text.ts';

const LONGEST_ALARM_NAME = 255;

/** What the track record needs of one ended incident, so that it never has to read the blackboard again. */
export const factsSchema = z.object({
  id: z.string(),
  /** The last entry of the blackboard that these facts know of. */
  seq: z.number(),
  /** The first incident of its chain, and when that one opened. */
  chain: z.string(),
  beganAt: z.string(),
  service: z.string(),
  cause: z.string(),
  alarms: z.array(z.string()),
  diagnosedAt: z.string().optional(),
  recoveredAt: z.string().optional(),
  judgement: judgementSchema.pick({ verdict: true, at: true }).optional(),
  /** The action that it proposed, would have proposed or undid, and how far that got. */
  action: z.string().optional(),
  reached: z.array(z.enum(['wouldPropose', 'proposed', 'approved', 'rejected', 'ran', 'resolved', 'undone'])),
});

export type Facts = z.infer<typeof factsSchema>;

export function factsOf(log: IncidentLog, beganAt: string): Facts {
  const { service, chain = log.id, purpose } = openingOf(log);
  const judgement = judgementOf(log);
  return {
    id: log.id,
    seq: log.entries.at(-1)?.seq ?? 0,
    chain,
    beganAt,
    service,
    cause: log.state.diagnosis?.cause ?? 'undiagnosed',
    alarms: alarmNames(log).map((name) => clip(name, LONGEST_ALARM_NAME)),
    diagnosedAt: log.entries.findLast(({ field }) => field === 'diagnosis')?.at,
    judgement: judgement ? { verdict: judgement.verdict, at: judgement.at } : undefined,
    ...(purpose?.kind === 'undo' ? undoIn(log, purpose.action) : { ...fixIn(log), recoveredAt: recoveryIn(log) }),
  };
}

/** An undo is no fix, and its end is no recovery. It only tells against the action that it reversed. */
function undoIn({ state }: IncidentLog, action: string): Pick<Facts, 'action' | 'reached'> {
  return state.actionEnded?.result === 'succeeded' ? { action, reached: ['undone'] } : { reached: [] };
}

function fixIn({ state }: IncidentLog): Pick<Facts, 'action' | 'reached'> {
  const { proposal, runbook, outcome, actionStarted, actionEnded, ending } = state;
  if (!proposal) {
    const action = runbook?.wouldPropose?.action;
    return { action, reached: action === undefined ? [] : ['wouldPropose'] };
  }
  const reached: Facts['reached'] = ['proposed'];
  if (outcome?.result === 'approved' || outcome?.result === 'rejected') reached.push(outcome.result);
  if (actionStarted && actionEnded?.result !== 'refused') {
    reached.push('ran');
    if (ending?.status === 'resolved') reached.push('resolved');
  }
  return { action: proposal.action, reached };
}

/** The first sign that the trouble was over: the checks passed, the alarms cleared, or a person said so. */
function recoveryIn(log: IncidentLog): string | undefined {
  const { ending, cleared } = log.state;
  const signs = [ending && isHealthy(ending.status) ? ending : undefined, cleared, markedFixedIn(log)];
  return signs.flatMap((sign) => sign?.at ?? []).sort()[0];
}
