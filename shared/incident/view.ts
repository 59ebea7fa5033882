import { type Incident, type IncidentSummary, incidentSummarySchema } from '../contract/incident.ts';
import { Refusal } from '../errors.ts';
import { inHindsight } from '../evidence/in-hindsight.ts';
import { latestMetricsIn } from '../metrics/later.ts';
import { judgementOf, markedFixedIn, needsPerson } from './aftermath.ts';
import type { IncidentLog, IncidentState } from './board.ts';
import type { Opening, Status } from './records.ts';
import { evidenceIn, investigationEvidence } from './rounds.ts';
import { attemptsIn } from './told.ts';

/** The status is never written, so it cannot disagree with the log. */
export function statusOf(state: IncidentState): Status {
  if (state.ending) return state.ending.status;
  if (state.watching || state.actionEnded) return 'verifying';
  if (state.outcome?.result === 'approved') return 'remediating';
  return state.proposal && !state.outcome ? 'awaiting-approval' : 'investigating';
}

export function openingOf(log: IncidentLog): Opening {
  const { opened } = log.state;
  if (!opened) throw new Refusal(404, `There is no incident "${log.id}".`);
  return opened;
}

export function incidentOf(log: IncidentLog): Incident {
  const { state } = log;
  const opened = openingOf(log);
  const turns = log.all('turn');
  const verification = log.all('verification');
  const latest = verification.at(-1) ?? log.all('recheck').at(-1);
  const askedModel = turns.length > 0 || state.investigation || opened.question;
  return {
    id: log.id,
    service: opened.service,
    status: statusOf(state),
    openedAt: opened.at,
    since: opened.since,
    openedBy: opened.by ?? null,
    alerts: log.all('alert'),
    evidence: investigationEvidence(log).map((item) => inHindsight(item, state)),
    diagnosis: state.diagnosis ?? null,
    investigation: askedModel ? { question: opened.question ?? null, turns, end: state.investigation ?? null } : null,
    runbook: state.runbook ?? null,
    proposal: state.proposal ?? null,
    follows: state.follows?.incident ?? null,
    followers: log.all('follower'),
    affects: [],
    after: opened.after ?? null,
    next: state.next?.incident ?? null,
    purpose: opened.purpose ?? null,
    chain: [],
    approvals: log.all('approval'),
    outcome: state.outcome ?? null,
    action: state.actionStarted ? { startedAt: state.actionStarted.at, end: state.actionEnded ?? null } : null,
    latestChecks: latest ? evidenceIn(log, latest.round).map((item) => inHindsight(item, state)) : [],
    latestMetrics: latestMetricsIn(log.all('evidence')),
    verification,
    takenOver: state.takenOver ?? null,
    holds: [],
    notices: [...new Map(attemptsIn(log).map((attempt) => [attempt.kind, attempt])).values()],
    ending: state.ending ?? null,
    clearedAt: state.cleared?.at ?? null,
    markedFixed: markedFixedIn(log),
    judgement: judgementOf(log),
    needsPerson: needsPerson(log),
    replacedBy: state.replacedBy?.incident ?? null,
    notes: log.all('note'),
    closed: state.closed !== undefined,
  };
}

export function summaryOf(log: IncidentLog): IncidentSummary {
  return incidentSummarySchema.parse(incidentOf(log));
}
