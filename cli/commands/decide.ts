import type { Command } from 'commander';
import { commandLine } from '../../shared/commands.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import type { DecisionRequest } from '../../shared/contract/routes.ts';
import { InputError, Refusal } from '../../shared/errors.ts';
import { ANY_ONE, progressText } from '../../shared/incident/approval.ts';
import { nameOfFix } from '../../shared/incident/follow-up.ts';
import { isBlank, oneLine } from '../../shared/text.ts';
import { withApi } from '../connect/with-api.ts';
import { follow, followChain, isClosed, setExitStatus } from '../follow.ts';
import { type Options, optionsOf, whereaboutsOf } from '../options.ts';
import { renderDiagnosis, renderIncident, renderProposal, standingLines } from '../render/incident.ts';
import { canAsk, confirm, print, say } from '../terminal.ts';

export function addDecisions(program: Command): void {
  program
    .command('approve')
    .description("approve an incident's proposal, and follow it to the end")
    .argument('<id>')
    .option('--yes', 'do not ask')
    .option('--digest <digest>', 'only if the proposal has this digest')
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf<{ yes?: boolean; digest?: string }>(command);
      if (!options.yes && !canAsk()) {
        throw new InputError(
          `There is no terminal to ask at. Read the proposal with "${commandLine(`show ${id}`, whereaboutsOf(options))}", then add --yes.`,
        );
      }
      const digest = options.digest ?? (options.yes ? undefined : await askAbout(options, id));
      await decide(options, id, { decision: 'approve', digest });
    });

  program
    .command('reject')
    .description("reject an incident's proposal")
    .argument('<id>')
    .requiredOption('--reason <text>', 'why, for the record')
    .action(async (id: string, _own, command: Command) => {
      const options = optionsOf<{ reason: string }>(command);
      if (isBlank(options.reason)) throw new InputError('--reason cannot be blank: say why the proposal is rejected.');
      await decide(options, id, { decision: 'reject', reason: options.reason });
    });
}

/** Returns the digest that the person saw. No engine is held while they think, so other commands can run. */
async function askAbout(options: Options, id: string): Promise<string> {
  const incident = await withApi(options, ({ api }) => api.incident(id));
  const { status, diagnosis, proposal, outdated, cannotApprove } = incident;
  // There is nothing to ask about, and the API will say why.
  if (status !== 'awaiting-approval' || outdated || !diagnosis || !proposal) return '';
  if (cannotApprove) throw new Refusal(409, cannotApprove);
  say(
    `${[renderDiagnosis(diagnosis, incident.evidence), renderProposal(proposal), ...standingLines(incident)].join('\n\n')}\n`,
  );
  if (await confirm(`${incident.approvalRule ? 'Approve' : 'Run'} ${nameOfFix(proposal)}?`)) return proposal.digest;
  throw new Refusal(409, 'Not approved. The proposal is still waiting.');
}

async function decide(options: Options, id: string, request: Omit<DecisionRequest, 'digest'> & { digest?: string }) {
  const { incident, followUp } = await withApi(options, async (link) => {
    const before = await link.api.incident(id);
    const after = await link.api.decide(id, { ...request, digest: request.digest ?? before.proposal?.digest ?? '' });
    // The other approvers may take until the expiry.
    if (after.status === 'awaiting-approval') return { incident: after };
    const incident = await follow(link, id, isClosed, before);
    // A fix that did not help may have a next one, which is what the person needs to see now.
    return { incident, followUp: incident.next ? await followChain(link, incident.next) : undefined };
  });
  const render = (one: Incident) => `\n${renderIncident(one, whereaboutsOf(options))}`;
  print(options, incident, () =>
    incident.status === 'awaiting-approval'
      ? renderStillWaiting(incident, options)
      : [incident, ...(followUp ? [followUp] : [])].map(render).join('\n'),
  );
  setExitStatus(incident);
}

function renderStillWaiting(
  { id, proposal, approvals, approvalRule, cannotApprove }: Incident,
  options: Options,
): string {
  const lines = [
    `Your approval is recorded: ${progressText(approvalRule ?? ANY_ONE, approvals)}`,
    `Nothing has run. The proposal waits until ${proposal?.expiresAt}.`,
    options.stack
      ? `Another person approves in the console, or with: ${commandLine(`approve ${id}`, whereaboutsOf(options))}`
      : (cannotApprove ?? ''),
  ];
  return lines.map(oneLine).join('\n');
}
