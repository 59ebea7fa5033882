import { ruleText } from '../../shared/incident/approval.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { termsOf } from '../../shared/incident/terms.ts';
import { ruleInForce } from '../approvers/rule.ts';
import type { Scope } from '../resources/identity.ts';
import { servicesTouched } from '../resources/of-incident.ts';
import { escapeText, MAX_TEXT, sections, sizeOf } from './blocks.ts';

// Slack refuses a message of about 13,000 characters, and the plan shares it with the diagnosis and the buttons.
// Sections are filled before another is begun, so a plan of this size stays far below the limit on blocks.
const MAX_PLAN_SIZE = 7000;

/** All that an approver must see, uncut. Nothing if a message cannot hold it, and then Slack cannot approve it. */
export function wholePlan(scope: Scope, log: IncidentLog, proposal: Proposal): object[] | undefined {
  const parts = partsOf(scope, log, proposal).map((part) => part.filter((line) => typeof line === 'string'));
  if (parts.flat().some((line) => escapeText(line).length > MAX_TEXT)) return undefined;
  const blocks = parts.flatMap(sections);
  return sizeOf(blocks) <= MAX_PLAN_SIZE ? blocks : undefined;
}

function partsOf(scope: Scope, log: IncidentLog, proposal: Proposal): (string | undefined)[][] {
  const { action, summary, target, before, after, details, sideEffects, chosenBy } = proposal;
  // "20 min ago" counts from the proposal, so that the message does not change by the minute.
  const proposedAt = new Date(log.entries.find(({ field }) => field === 'proposal')?.at ?? proposal.expiresAt);
  return [
    [
      `Proposed: ${summary}`,
      `Target: ${target}`,
      before && `Before: ${before}`,
      after && `After: ${after}`,
      ...details,
    ],
    sideEffects.map((effect) => `Side effect: ${effect}`),
    [
      chosenBy ? undefined : `The runbook chose ${action}.`,
      // The rule in force takes the place of the proposal's, as it can have grown stricter since.
      ...termsOf({ ...proposal, approval: undefined }, proposedAt),
      `Services affected: ${servicesTouched(scope, log).join(', ')}.`,
      `Needs the approval of ${ruleText(ruleInForce(scope, log))}.`,
    ],
  ];
}
