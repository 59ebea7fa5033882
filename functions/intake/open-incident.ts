import type { Alert } from '../../shared/alarms/alert.ts';
import { isNews } from '../../shared/alarms/news.ts';
import { startOfTrouble } from '../../shared/alarms/start-of-trouble.ts';
import { alertWrite } from '../../shared/incident/alerts.ts';
import type { IncidentState } from '../../shared/incident/board.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import type { Opening } from '../../shared/incident/records.ts';
import { handOver } from '../follow-ups/hand-over.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { claims, openIncidents } from '../storage/partitions.ts';
import { outlives, SeenAlerts } from './seen-alerts.ts';

/** Firing alerts, or none when a person asks. */
export interface Trigger extends Partial<Pick<Opening, 'by' | 'since' | 'question' | 'purpose'>> {
  readonly service: string;
  readonly alerts: readonly Alert[];
}

export interface Placement {
  /** Absent if every alert turned out to have been handled already. */
  readonly board?: Board;
  readonly opened: boolean;
  /** The alerts that are now in the incident, and the keys of those that this call put there. */
  readonly placed: readonly Alert[];
  readonly written: ReadonlySet<string>;
  /** Those that need a further call. */
  readonly left: readonly Alert[];
}

/**
 * Opens the service's incident, or joins the one that is open. Each stage can be repeated, so whoever comes next
 * finishes what a crash left:
 *
 *   claim the service -> list the incident -> write the alerts -> (the caller) start the execution
 */
export async function openOrJoin(runtime: Runtime, trigger: Trigger): Promise<Placement> {
  // Entering is conditional on the incident being open, so a remembered one can be tried without reading the claim.
  const remembered = trigger.alerts.length > 0 && runtime.boards.lastSeenOpen(trigger.service);
  const joined = remembered && (await enter(runtime, remembered, trigger));
  if (joined) return joined;

  let ended: string | undefined;
  for (;;) {
    const fresh = { incident: newIncidentId(runtime.now()) };
    // A question gets an incident of its own, as one that is under way may be past the model's turn.
    const claim = trigger.question
      ? fresh
      : await claims(runtime.control).update(trigger.service, (now) =>
          !now || now.incident === ended ? fresh : undefined,
        );
    const board = runtime.boards.lastSeen((claim ?? fresh).incident);
    const placement = await enter(runtime, board, trigger);
    if (placement) return placement;
    // Where it has a follow-up, that gets the claim, and the alarm joins it.
    await handOver(runtime, board);
    ended = board.id;
  }
}

/** Whether the incident's execution may not have been started. */
export const needsStart = (board: Board): boolean => !board.state.ending && board.all('evidence').length === 0;

/** Returns nothing if the incident has ended without these alerts, which then need a new one. */
async function enter(runtime: Runtime, board: Board, trigger: Trigger): Promise<Placement | undefined> {
  const { service } = trigger;
  const byHand = trigger.alerts.length === 0;
  const now = runtime.now();
  let { alerts } = trigger;
  if (!board.state.opened) {
    const [seen] = await Promise.all([
      new SeenAlerts(runtime, service).read(alerts),
      openIncidents(runtime.control).put(board.id, { id: board.id, service, at: now.toISOString() }),
    ]);
    // A slow copy of an alert must not reopen what its twin opened and has since closed.
    alerts = alerts.filter((alert) => isNews(alert, seen.get(alert.key), now) || outlives(alert, seen.get(alert.key)));
    if (alerts.length === 0 && !byHand) return { opened: false, placed: [], written: new Set(), left: [] };
  }

  let placement: Placement = { board, opened: false, placed: alerts, written: new Set(), left: [] };
  const unchanged = placement;
  await board.writeIf('intake', (state): IncidentState | undefined => {
    const { fields, written, left } = alertWrite(board, alerts, runtime);
    placement = unchanged;
    // With nothing to write, only a read shows whether that is still so; declining brings one.
    if (state.ending || (state.opened && written.size === 0)) return undefined;
    const placed = alerts.filter((alert) => !left.includes(alert));
    placement = { board, opened: !state.opened, placed, written, left };
    return { opened: state.opened ? undefined : opening(board.id, { ...trigger, alerts }, now), ...fields };
  });
  if (placement !== unchanged || !board.state.ending) return placement;
  // Close may not have got to marking them yet, and without the marks a copy of one would open the next incident.
  const had = board.state.closed ? [] : alerts.flatMap(({ key }) => board.state[`alert:${key}`] ?? []);
  await new SeenAlerts(runtime, service).mark(had, board.id);
  return undefined;
}

function opening(id: string, { alerts, since, ...given }: Trigger, now: Date): Opening {
  return { id, ...given, at: now.toISOString(), since: since ?? startOfTrouble(alerts, now).toISOString() };
}
