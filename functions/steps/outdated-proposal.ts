import { findService } from '../../shared/config/config.ts';
import { newestLooks } from '../../shared/evidence/evidence.ts';
import { endingFields } from '../../shared/incident/endings.ts';
import { sentenceAbout } from '../../shared/incident/follow-up.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { investigationEvidence } from '../../shared/incident/rounds.ts';
import { onlyObserves } from '../../shared/incident/urgency.ts';
import { openingOf, statusOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { isAsProposed } from './definition.ts';

/** Why the configuration, as it is now, does not allow what was proposed. */
export async function reasonOutdated(runtime: Runtime, board: Board, proposal: Proposal): Promise<string | undefined> {
  const { service: name } = openingOf(board);
  const service = findService(runtime.config, name);
  const { diagnosis } = board.state;
  if (!service) return `${name} is no longer in the configuration`;
  if (onlyObserves(runtime.config, name)) return `Pizarra now only observes ${name}`;
  if (!service.actions[proposal.action]) return `its configuration has changed, and ${name} no longer has that action`;
  if (
    !diagnosis ||
    !(await isAsProposed({ runtime, board, service }, proposal, proposal.subjects?.[0] ?? diagnosis.subject))
  )
    return 'its configuration has changed since it was proposed';
  // A pick or an undo does not depend on the runbook naming it. Recheck looks for the runbook's objections.
  if (proposal.chosenBy) return undefined;
  // Loaded late: it brings every kind's rules, which most callers do not need.
  const { consultRunbook } = await import('../../shared/rules/runbook.ts');
  const runbook = service.runbook.filter(({ action }) => action === proposal.action);
  return consultRunbook({ ...service, runbook }, diagnosis, newestLooks(investigationEvidence(board))).entry
    ? undefined
    : `its configuration has changed, and the runbook no longer allows it for ${diagnosis.cause}`;
}

/** Why the proposal that is waiting can no longer be approved, as a sentence. */
export async function obstacleToApproval(runtime: Runtime, board: Board): Promise<string | undefined> {
  const { proposal } = board.state;
  const isWaiting = proposal && statusOf(board.state) === 'awaiting-approval';
  const reason = isWaiting && (await reasonOutdated(runtime, board, proposal));
  return reason ? `${sentenceAbout(proposal)} can no longer run: ${reason}.` : undefined;
}

/** Withdraws such a proposal. The fault remains, so the incident goes to a person. */
export async function withdrawIfOutdated(runtime: Runtime, board: Board, writer: string): Promise<void> {
  const obstacle = await obstacleToApproval(runtime, board);
  if (!obstacle) return;
  await board.writeIf(writer, (state) =>
    state.outcome ? {} : endingFields(state, runtime.now(), 'escalated', obstacle),
  );
}
