import type { Incident } from '../../shared/contract/incident.ts';
import { nameOfFix } from '../../shared/incident/follow-up.ts';
import { oneLine } from '../../shared/text.ts';
import { confidenceWithAuthor } from '../../shared/views/model-words.ts';
import { markOf } from './layout.ts';

/** One line for each thing that has happened so far, by a key that stays the same. */
export function progressOf(incident: Incident): Map<string, string> {
  const { diagnosis, follows, outcome, proposal, action } = incident;
  const lines = new Map<string, string>();
  const add = (key: string, text: string, indent = '') => lines.set(key, indent + oneLine(text));

  add('opened', `Incident ${incident.id} on ${incident.service}: gathering evidence`);
  for (const item of incident.evidence)
    add(`evidence:${item.id}`, `${markOf(item)} ${item.tool}: ${item.summary}`, '  ');
  for (const { turn, calls } of incident.investigation?.turns ?? []) {
    add(`turn:${turn}`, `The model's turn ${turn}: ${calls.map((call) => call.name).join(', ') || 'an answer'}`);
  }
  if (diagnosis)
    add(`diagnosis:${diagnosis.cause}`, `Diagnosis: ${diagnosis.cause} (${confidenceWithAuthor(diagnosis)})`);
  if (follows) add('follows', `Waiting for the fix of incident ${follows}`);
  const approvers = incident.approvals.map(({ by }) => by).join(', ') || outcome?.by;
  if (outcome?.result === 'approved') add('approved', `Approved by ${approvers}; checking that the cause still holds`);
  const fix = proposal && nameOfFix(proposal);
  if (action) add('started', `Running ${fix}`);
  if (action?.end) add('ended', `${fix}: ${action.end.result}; ${action.end.detail}`);
  for (const { round, passed, streak, needed, waitingFor } of incident.verification) {
    add(round, passed ? `✓ The checks pass (${streak} of ${needed})` : `✗ Not yet: ${waitingFor[0]}`, '  ');
  }
  return lines;
}
