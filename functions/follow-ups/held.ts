import { commandLine, forShell } from '../../shared/commands.ts';
import type { Service } from '../../shared/config/service.ts';
import { Refusal } from '../../shared/errors.ts';
import { type Chosen, isChosen, type Purpose } from '../../shared/incident/follow-up.ts';
import { dateAndTime } from '../../shared/rules/wording.ts';
import { storedHoldsOn } from '../resources/holds.ts';
import { type Resource, resourceOf } from '../resources/identity.ts';
import { lockedBy, targetsOf } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';

/** Refuses a pick or an undo that a hold is sure to stop, and says how to go on. One's own hold counts like any other. */
export async function refuseIfHeld(runtime: Runtime, service: Service, by: string, purpose: Purpose): Promise<void> {
  if (!isChosen(purpose)) return;
  const needed = [resourceOf(runtime, service), ...(await resourcesNeeded(runtime, service, purpose))];
  const [hold] = await storedHoldsOn(runtime, needed);
  if (!hold) return;
  const holder = hold.by === by ? '' : ` --holder ${forShell(hold.by)}`;
  const release = commandLine(`release ${hold.incident ?? 'ID'}${holder}`, runtime.deployment);
  throw new Refusal(
    409,
    `${hold.by} is handling this until ${dateAndTime(hold.until)}, and Pizarra changes nothing that a person holds. ` +
      `Release ${holder ? 'that' : 'your'} hold and ask again: ${release}`,
  );
}

/** The resources that it will lock whatever its diagnosis is, since that has yet to be made. */
async function resourcesNeeded(runtime: Runtime, service: Service, purpose: Chosen): Promise<Resource[]> {
  if (purpose.kind === 'undo') return targetsOf(runtime, service, (await runtime.boards.open(purpose.of)).state);
  // Loaded late: it brings every kind's rules, which most requests do not need.
  const { subjectsOfPick } = await import('../../shared/rules/runbook.ts');
  const subjects = subjectsOfPick(service, purpose.action, { subject: service.name });
  return lockedBy(runtime, service, { proposal: { action: purpose.action, subjects } });
}
