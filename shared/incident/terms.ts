// The sentences that the terminal, the report and notices all use for a proposal and for an incident's place in its story.
import type { ChainStep, Incident, IncidentSummary } from '../contract/incident.ts';
import { ruleText } from './approval.ts';
import type { Purpose } from './follow-up.ts';
import { historyLines } from './history.ts';
import type { Plan, Proposal } from './proposal.ts';

type Line = string | false | null | undefined;
const present = (lines: Line[]) => lines.filter((line) => typeof line === 'string');

export const undoLine = ({ undo }: Plan): string | undefined =>
  undo && `${undo.possible ? 'Can be undone' : 'Cannot be undone'}: ${undo.summary}`;

/** What an approver must know besides the plan: who chose it, whether it can be undone, who must agree, and its past. */
export function termsOf(proposal: Proposal, now?: Date): string[] {
  const { action, chosenBy, undoes, approval, history } = proposal;
  return present([
    undoes && `It undoes the action of incident ${undoes}.`,
    chosenBy && `Chosen by ${chosenBy}, not by the runbook.`,
    undoLine(proposal),
    approval && `Needs the approval of ${ruleText(approval)}.`,
    ...(history ? historyLines(action, history, now).map((line) => `Earlier: ${line}`) : []),
  ]);
}

/** Completes "It was opened …", as in "to look again". */
export function purposeWords(purpose: Purpose): string {
  switch (purpose.kind) {
    case 'next-fix':
      return "for the runbook's next fix";
    case 'look-again':
      return 'to look again';
    case 'pick':
      return `to propose ${purpose.action}`;
    case 'undo':
      return `to undo ${purpose.action}`;
  }
}

/** What has become known since the incident ended, and where it goes on. `time` formats a stored time. */
export function aftermathOf(incident: IncidentSummary, time = (at: string) => at): string[] {
  const { clearedAt, markedFixed, judgement, next, replacedBy, needsPerson } = incident;
  const verdicts = {
    right: 'the diagnosis was right',
    wrong: judgement?.realCause ? `the real cause was ${judgement.realCause}` : 'the diagnosis was wrong',
    'false-alarm': 'it was a false alarm',
  };
  return present([
    judgement && `${judgement.by} says ${verdicts[judgement.verdict]}.`,
    clearedAt && `Its alarms cleared at ${time(clearedAt)}.`,
    markedFixed && `${markedFixed.by} marked it fixed at ${time(markedFixed.at)}.`,
    next && `It goes on in incident ${next}.`,
    replacedBy && `Incident ${replacedBy} took its place.`,
    needsPerson && 'It still needs a person.',
  ]);
}

/** A note in words, without its author. */
export function noteWords({ text, realCause, falseAlarm, right, fixed }: Incident['notes'][number]): string {
  return present([
    falseAlarm && 'A false alarm.',
    right !== undefined && `The diagnosis was ${right ? 'right' : 'wrong'}.`,
    realCause && `The real cause was ${realCause}.`,
    fixed && 'Fixed.',
    text,
  ]).join(' ');
}

/** A follower keeps the status `investigating` while it waits for its leader's fix. */
export function isWaiting({ status, follows }: Pick<ChainStep, 'status' | 'follows'>): boolean {
  return status === 'investigating' && Boolean(follows);
}
