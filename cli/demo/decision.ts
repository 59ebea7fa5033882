import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../../shared/contract/client.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import type { Link } from '../connect/with-api.ts';
import { renderDiagnosis, renderProposal } from '../render/incident.ts';
import { canAsk, confirm, say } from '../terminal.ts';

export type Decision = 'approve' | 'reject';

/** Has the proposal decided: by `--decide`, at the prompt or in the console. False if there was nobody to do it. */
export async function settle(
  link: Link,
  incident: Incident,
  given: Decision | undefined,
  consoleLink: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { id, diagnosis, proposal } = incident;
  if (!diagnosis || !proposal || (!given && !canAsk())) return false;

  let decision = given;
  if (decision) say(`Proposal: ${proposal.summary}`);
  else {
    say(
      `\n${renderDiagnosis(diagnosis, incident.evidence)}\n\n${renderProposal(proposal)}\n\nDecide here, or at ${consoleLink}`,
    );
    const asking = new AbortController();
    const elsewhere = decidedElsewhere(link, id, signal, asking.signal).finally(() => asking.abort());
    const [answer, gone] = await Promise.all([
      confirm(`Approve ${proposal.action}?`, asking.signal).finally(() => asking.abort()),
      elsewhere,
    ]);
    if (answer === undefined) return gone;
    decision = answer ? 'approve' : 'reject';
  }

  const reason = decision === 'reject' ? `Rejected ${given ? 'with --decide' : 'at the prompt'}` : undefined;
  await link.api.decide(id, { decision, digest: proposal.digest, reason }).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    // The console, or the expiry, came first, and the incident follows that.
    say(error.message);
  });
  return true;
}

async function decidedElsewhere({ api }: Link, id: string, ...stops: AbortSignal[]): Promise<boolean> {
  while (!stops.some(({ aborted }) => aborted)) {
    if ((await api.incident(id)).status !== 'awaiting-approval') return true;
    await sleep(250);
  }
  return false;
}
