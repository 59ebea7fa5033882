import type { Incident } from '../../shared/contract/incident.ts';
import { isUnconfigured } from '../../shared/evidence/evidence.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { type ActionEnd, isFinal } from '../../shared/incident/records.ts';
import { isWaiting } from '../../shared/incident/terms.ts';
import { plural } from '../../shared/text.ts';
import { nameOfCause } from '../causes.ts';
import { inWords } from '../format.ts';
import { type Appearance, appearanceOf, STATUS_APPEARANCES, WAITING } from '../parts/badge.tsx';

export interface Stage extends Appearance {
  readonly detail?: string;
  readonly at?: string;
  /** Not reached yet. */
  readonly ahead?: boolean;
}

const DONE = { tone: 'good', icon: 'check' } as const;
const WORKING = { tone: 'busy', icon: 'working' } as const;

export const ACTION_APPEARANCES: Record<ActionEnd['result'], Required<Appearance>> = {
  succeeded: { label: 'Action finished', ...DONE },
  failed: { label: 'Action failed', tone: 'bad', icon: 'cross' },
  refused: { label: 'Action not run', tone: 'warn', icon: 'unseen' },
  unknown: { label: 'Outcome of the action unknown', tone: 'warn', icon: 'warning' },
};

/** What Pizarra checks between the approval and the action. */
export function reasonToRun(proposal: Proposal | null): string {
  if (proposal?.undoes) return 'it finds no later change';
  return proposal?.chosenBy ? 'the action can still run' : 'the cause still holds';
}

/** The workflow's progress: what has happened and, while the incident is open, what may follow. */
export function stagesOf(incident: Incident): Stage[] {
  const { ending, openedBy, openedAt, status, follows, after, clearedAt, markedFixed } = incident;
  const reached = [
    {
      label: 'Opened',
      detail: after && !openedBy ? 'as a follow-up' : `by ${openedBy ?? 'an alarm'}`,
      at: openedAt,
      ...DONE,
    },
    diagnosisStage(incident),
    decisionStage(incident),
    actionStage(incident),
    verificationStage(incident),
  ];
  const labels = ['', 'Diagnosis', 'Decision', follows ? '' : 'Action', 'Verification'];
  const newest = reached.findLastIndex(Boolean);
  const stages = reached.flatMap((stage, index): Stage[] => {
    const label = labels[index];
    if (stage) return [stage];
    return label && index > newest && !isFinal(status) ? [{ label, tone: 'plain', ahead: true }] : [];
  });
  if (!ending) return stages;
  const later = [
    ...(clearedAt ? [{ label: 'Alarms cleared', at: clearedAt, ...DONE }] : []),
    ...(markedFixed ? [{ label: 'Marked fixed', detail: `by ${markedFixed.by}`, at: markedFixed.at, ...DONE }] : []),
  ].sort((a, b) => a.at.localeCompare(b.at));
  return [...stages, { ...appearanceOf(incident), at: ending.at }, ...later];
}

function diagnosisStage({ diagnosis, evidence, status }: Incident): Stage | undefined {
  const checks = plural(evidence.filter((item) => !isUnconfigured(item)).length, 'check');
  if (diagnosis) return { label: 'Diagnosed', detail: `${nameOfCause(diagnosis.cause)}, from ${checks}`, ...DONE };
  return isFinal(status) ? undefined : { label: 'Gathering evidence', detail: `${checks} so far`, ...WORKING };
}

/** Everyone who approved, or the one person who ended the wait in another way. */
export function decidersOf({ result, by }: NonNullable<Incident['outcome']>, approvals: Incident['approvals']) {
  return result === 'approved' && approvals.length > 1 ? inWords(approvals.map((one) => one.by)) : by;
}

function decisionStage({ outcome, status, follows, ending, approvals }: Incident): Stage | undefined {
  if (isWaiting({ status, follows })) return { ...WAITING, label: "Waiting for another incident's fix" };
  if (follows) return { label: `${ending ? 'Followed' : 'Follows'} another incident`, tone: 'busy', icon: 'link' };
  if (!outcome) return status === 'awaiting-approval' ? STATUS_APPEARANCES[status] : undefined;
  const mark = outcome.result === 'approved' ? DONE : ({ tone: 'plain', icon: 'cross' } as const);
  const by = decidersOf(outcome, approvals);
  return { label: `Proposal ${outcome.result}`, detail: by && `by ${by}`, at: outcome.at, ...mark };
}

function actionStage({ action, status, proposal }: Incident): Stage | undefined {
  if (action?.end) return { ...ACTION_APPEARANCES[action.end.result], at: action.end.at };
  if (action && isFinal(status)) return { ...ACTION_APPEARANCES.unknown, at: action.startedAt };
  if (action) return { label: 'Running the action', at: action.startedAt, ...WORKING };
  return status === 'remediating' ? { label: `Checking that ${reasonToRun(proposal)}`, ...WORKING } : undefined;
}

function verificationStage({ verification, status }: Incident): Stage | undefined {
  const round = verification.at(-1);
  const detail = round && `${round.streak} of ${round.needed} passes in a row`;
  if (status === 'verifying') return { label: 'Verifying', detail, ...WORKING };
  if (!round) return undefined;
  const verified = round.streak >= round.needed;
  return {
    detail,
    at: round.at,
    ...(verified ? { label: 'Verified', ...DONE } : { label: 'Not verified', tone: 'bad', icon: 'cross' }),
  };
}
