import { commandLine, type Whereabouts } from '../../shared/commands.ts';
import type { ChainStep, Incident, IncidentSummary } from '../../shared/contract/incident.ts';
import { progressText } from '../../shared/incident/approval.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';
import { nameOfFix } from '../../shared/incident/follow-up.ts';
import type { Plan, Proposal } from '../../shared/incident/proposal.ts';
import { aftermathOf, noteWords, purposeWords, termsOf, undoLine } from '../../shared/incident/terms.ts';
import { oneLine, span } from '../../shared/text.ts';
import { citationLine, citationWords } from '../../shared/views/citation.ts';
import { detailLines } from '../../shared/views/lines.ts';
import { confidenceWithAuthor, summaryWithAuthor, whatWasChecked } from '../../shared/views/model-words.ts';
import { markOf, section, table } from './layout.ts';

const NOTICE_STATES = { sent: 'delivered', failed: 'NOT delivered', withheld: 'not sent', uncovered: 'not sent' };

function planLines({ summary, target, before, after, details, sideEffects }: Plan) {
  return [
    summary,
    `Target: ${target}`,
    before && `Before: ${before}`,
    after && `After: ${after}`,
    ...details,
    ...sideEffects.map((effect) => `Side effect: ${effect}`),
  ];
}

export function renderProposal(proposal: Proposal, waiting = true): string {
  const left = span(Math.max(Date.parse(proposal.expiresAt) - Date.now(), 0));
  const expiry = waiting && `Expires in ${left}, at ${proposal.expiresAt}`;
  return section(`Proposal: ${nameOfFix(proposal)}`, [
    ...planLines(proposal),
    ...termsOf(proposal, new Date()),
    expiry,
    `Digest: ${proposal.digest}`,
  ]).join('');
}

export function renderDiagnosis(diagnosis: Diagnosis, evidence: Incident['evidence'] = []): string {
  const { cause, subject, confidence, by, citations, alternatives, ruledOut, gaps } = diagnosis;
  return section(`Diagnosis: ${cause}, ${confidence}${by === 'model' ? ' by the model' : ''} (${subject})`, [
    summaryWithAuthor(diagnosis),
    ...new Set(citations.map((citation) => `Because: ${citationLine(citationWords(citation, evidence, by))}`)),
    by === 'model' && whatWasChecked(diagnosis, evidence),
    ...alternatives.map((other) => `Or: ${other.cause}, ${other.confidence}. ${other.summary}`),
    ...ruledOut.map((other) => `Not ${other.cause} (${other.subject}): ${other.reason}`),
    ...gaps.map((gap) => `? ${gap.reason} Next: ${gap.nextCheck}`),
  ]).join('');
}

/** How far the approvals have got, and what the caller can add to them. */
export function standingLines({ approvalRule, approvals, cannotApprove, approvalNote }: Incident): string[] {
  const lines = [approvalRule && `It has ${progressText(approvalRule, approvals)}`, cannotApprove, approvalNote];
  return lines.flatMap((line) => (line ? oneLine(line) : []));
}

export function renderIncident(incident: Incident, where?: Whereabouts): string {
  const { id, service, status, diagnosis, proposal, runbook, outcome, action, ending, takenOver } = incident;
  const { openedBy, purpose, approvals } = incident;
  const waiting = status === 'awaiting-approval' && !incident.outdated;
  const [approve, reject] = ['approve', 'reject'].map((verb) => commandLine(`${verb} ${id}`, where));
  const would = runbook?.wouldPropose;
  return [
    ...section(`Incident ${id} on ${service}: ${status}`, [
      ...aftermathOf(incident),
      [`Opened at ${incident.openedAt}`, openedBy && `by ${openedBy}`, purpose && purposeWords(purpose)]
        .filter(Boolean)
        .join(' '),
      ...incident.alerts.map((alert) =>
        alert.summary
          ? `And ${alert.name}, ${alert.state}: ${alert.reason}`
          : `Alarm ${alert.name}: ${ending && alert.state === 'firing' ? 'fired' : alert.state} at ${alert.at}`,
      ),
      incident.follows &&
        `Follows incident ${incident.follows}${status === 'investigating' ? ', and waits for its fix' : ''}`,
      ...incident.followers.map(
        (one) => `Followed by ${one.service} (${one.id})${one.status ? `: ${one.status}` : ''}`,
      ),
      proposal && incident.affects.length > 1 && `Affects ${incident.affects.join(', ')}`,
    ]),
    ...section(
      'Chain',
      incident.chain.map((step) => `${step.id === id ? '→' : '·'} ${step.id} ${step.status}${whatItTried(step)}`),
    ),
    ...section(
      'Evidence',
      incident.evidence.flatMap((item) => [
        `${markOf(item)} ${item.summary}${item.partial ? ` (Partial: ${item.partial})` : ''}`,
        ...detailLines(item).map((line) => `↳ ${line}`),
      ]),
    ),
    ...(diagnosis ? [renderDiagnosis(diagnosis, incident.evidence)] : []),
    ...section('Runbook', runbook?.notes ?? []),
    ...(would ? section(`Would have proposed: ${would.action}`, [...planLines(would), undoLine(would)]) : []),
    ...(proposal ? [renderProposal(proposal, waiting)] : []),
    ...section('Result', [
      ...approvals.map(({ by, at }) => `Approved by ${by} at ${at}`),
      outcome?.result === 'approved' && approvals.length === 0 && `Approved by ${outcome.by} at ${outcome.at}`,
      action &&
        proposal &&
        `${nameOfFix(proposal)}: ${action.end ? `${action.end.result}; ${action.end.detail}` : 'running'}`,
      ...incident.holds.map(({ by, until }) => `${by} holds it until ${until}`),
      takenOver && incident.holds.length === 0 && `${takenOver.by} took over; that hold has ended`,
      ending && `${ending.status}: ${ending.reason}`,
    ]),
    ...section(
      'Notices',
      incident.notices.map(({ kind, state, detail }) => `${kind}: ${NOTICE_STATES[state]}. ${detail ?? ''}`),
    ),
    ...section(
      'Notes',
      // The bar keeps a note's later lines from passing for another person's note.
      incident.notes.flatMap((note) =>
        `${note.by}: ${noteWords(note)}`.split(/\r\n|[\r\n]/).map((line, index) => (index > 0 ? `│ ${line}` : line)),
      ),
    ),
    ...(incident.outdated ? [oneLine(`✗ ${incident.outdated}`)] : []),
    ...(waiting ? standingLines(incident) : []),
    ...(waiting ? [oneLine(`To decide: ${approve}, or ${reject} --reason "..."`)] : []),
    ...section('Next', [
      incident.undo?.offered && `To undo ${proposal?.action}: ${commandLine(`undo ${id}`, where)}`,
      incident.needsPerson && `To propose an action: ${commandLine(`investigate ${service} --action NAME`, where)}`,
      incident.needsPerson && `Once it is fixed: ${commandLine(`note ${id} --fixed`, where)}`,
    ]),
  ].join('\n\n');
}

function whatItTried({ purpose, action }: ChainStep): string {
  if (action) return `: ${purpose?.kind === 'undo' ? 'the undo of ' : ''}${action}`;
  return purpose ? `: opened ${purposeWords(purpose)}` : '';
}

export function renderList(incidents: readonly IncidentSummary[]): string {
  if (incidents.length === 0) return 'No incidents.';
  const rows = incidents.map(({ id, service, status, diagnosis, proposal, follows, needsPerson }) => [
    id,
    service,
    needsPerson ? `${status}, needs a person` : status,
    diagnosis ? `${diagnosis.cause} (${confidenceWithAuthor(diagnosis)})` : '',
    proposal
      ? nameOfFix(proposal)
      : follows
        ? `follows ${follows}${status === 'investigating' ? ', waits for its fix' : ''}`
        : '',
  ]);
  return table([['ID', 'SERVICE', 'STATUS', 'CAUSE', 'ACTION'], ...rows]);
}
