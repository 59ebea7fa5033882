import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '../../shared/contract/client.ts';
import { alarmEvent } from './alarm.ts';
import type { Lab } from './lab.ts';
import type { Scenario } from './scenarios/scenario.ts';

const WAVE_EVERY_MS = 2000;

/** Customers come while all is well, the fault strikes, and they come again. Gives how that last wave fared. */
export async function breakLab(lab: Lab, scenario: Scenario) {
  await lab.serveCustomers();
  await scenario.stage(lab);
  return lab.serveCustomers();
}

/** Tells Pizarra as the scenario has it, by an alarm or by hand. Gives the incident's id. */
export async function openIncident(api: ApiClient, lab: Lab, scenario: Scenario, failures: number): Promise<string> {
  const service = lab.api.name;
  if (scenario.byHand) return (await api.investigate({ service })).id;
  const { alerts, reason } = await api.deliverAlarm(alarmEvent(service, 'ALARM', Math.max(1, failures)));
  const id = alerts[0]?.incident;
  if (!id) throw new Error(`the lab's alarm opened no incident: ${reason ?? alerts[0]?.result}`);
  return id;
}

/**
 * Stands in for the world while an incident goes on, until the signal aborts: customers keep coming, and the alarm
 * clears once a whole wave of them is served after the fix, or after the fix of a follow-up.
 */
export async function keepWatch(api: ApiClient, lab: Lab, first: string, signal: AbortSignal): Promise<void> {
  let id = first;
  while (await sleep(WAVE_EVERY_MS, true, { signal }).catch(() => false)) {
    const { action, alerts, next } = await api.incident(id);
    id = next ?? id;
    const { failures } = await lab.serveCustomers();
    const clears = action?.end && failures === 0 && alerts.some(({ state }) => state === 'firing');
    if (clears && !signal.aborted) await api.deliverAlarm(alarmEvent(lab.api.name, 'OK', 0));
  }
}
