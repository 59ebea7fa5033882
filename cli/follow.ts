import { setTimeout as sleep } from 'node:timers/promises';
import type { Incident } from '../shared/contract/incident.ts';
import type { Link } from './connect/with-api.ts';
import { progressOf } from './render/progress.ts';
import { say } from './terminal.ts';

/** There is a proposal, another incident's proposal to wait for, or the end. */
export const needsPersonOrClosed = (incident: Incident): boolean =>
  incident.closed ||
  incident.status === 'awaiting-approval' ||
  (incident.status === 'investigating' && incident.follows !== null);

export const isClosed = (incident: Incident): boolean => incident.closed;

/** Shows an incident's progress as it happens, until `done`. What `from` already had is not shown again. */
export async function follow(link: Link, id: string, done: (incident: Incident) => boolean, from?: Incident) {
  void link.attend?.(id);
  const shown = new Set(from ? progressOf(from).keys() : []);
  for (;;) {
    const incident = await link.api.incident(id);
    for (const [key, line] of progressOf(incident)) {
      if (!shown.has(key)) say(line);
      shown.add(key);
    }
    if (done(incident)) return incident;
    await sleep(link.pollMs);
  }
}

/** Follows an incident, and then its follow-ups, until the last of them needs a person or has closed. */
export async function followChain(link: Link, id: string): Promise<Incident> {
  const incident = await follow(link, id, needsPersonOrClosed);
  return incident.next ? followChain(link, incident.next) : incident;
}

/** Pizarra's own failure is the one outcome that fails a command. */
export function setExitStatus(incident: Incident): void {
  if (incident.status === 'failed') process.exitCode = 1;
}
