import { isRecent } from '../../shared/clock.ts';
import { hashOf } from '../../shared/hash.ts';
import { alarmNames } from '../../shared/incident/alerts.ts';
import type { Urgency } from '../../shared/incident/records.ts';
import { attemptsIn, wasTold } from '../../shared/incident/told.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { type Page, pages } from '../storage/partitions.ts';
import type { Destination } from './destinations.ts';
import type { Verdict } from './verdict.ts';

const HOUR_MS = 3_600_000;
/** The fourth is told too: it is where an action that keeps being needed is escalated. */
const PAGES_AN_HOUR = 4;
const MOST_REMEMBERED = 100;

const topicOf = (board: Board) => hashOf({ flaps: openingOf(board).service, cause: board.state.diagnosis?.cause });
// By name, as an alert gets a new key whenever one of its labels, such as a pod's name, changes.
// No alarm opens a follow-up, so it is not a flap.
const alarmsOf = (board: Board) =>
  board.state.opened?.after ? [] : alarmNames(board).map((name) => hashOf(name).slice(0, 8));

/**
 * An alarm that keeps opening incidents for one cause pages four times, then once an hour until it calms down. A notice
 * speaks for every alarm of the leader and of its followers, so it is held back only while that is true of them all.
 */
export async function flapping(
  runtime: Runtime,
  board: Board,
  leader: Board,
  channels: readonly Destination[],
  urgency: Urgency,
): Promise<Verdict> {
  if (alarmsOf(board).length === 0) return { channels };
  const onReceipt = () =>
    pages(runtime.control).update(topicOf(board), (all) =>
      all?.map((page) => (page.incident === board.id ? { ...page, hasReceipts: true } : page)),
    );
  const own = await flapsOf(runtime, board);
  if (timesIn(own) < PAGES_AN_HOUR) return { channels, onReceipt };

  const group = [leader.id, ...leader.all('follower').map(({ id }) => id)].filter((id) => id !== board.id);
  const others = await Promise.all(group.map(async (id) => flapsOf(runtime, await runtime.boards.open(id))));
  const flaps = [own, ...others].flat();
  const times = timesIn(flaps);
  if (times < PAGES_AN_HOUR) return { channels, onReceipt };

  const words = `The alarm is flapping: it has opened ${times} incidents in the last hour.`;
  const tellers = new Set(flaps.flat().flatMap((page) => (page.hasReceipts ? page.incident : [])));
  const attempts = new Map(
    await Promise.all([...tellers].map(async (id) => [id, attemptsIn(await runtime.boards.open(id))] as const)),
  );
  const told = (page: Page, channel: Destination) =>
    [page.incident, page.leader].some((id) => wasTold(attempts.get(id ?? '') ?? [], channel.id, urgency));
  const untold = channels.filter(
    (channel) => times === PAGES_AN_HOUR || !flaps.every((earlier) => earlier.some((page) => told(page, channel))),
  );
  if (untold.length === 0) return { channels: [], withheld: words, forNow: true };
  const tells = urgency === 'page' ? 'pages' : 'is reported';
  return { channels: untold, remark: `${words} Until it calms down, it ${tells} at most once an hour.`, onReceipt };
}

/** For each of the incident's alarms, the other incidents that it was in during the last hour. */
async function flapsOf(runtime: Runtime, board: Board): Promise<Page[][]> {
  const alarms = alarmsOf(board);
  const recent = alarms.length > 0 ? await countIncident(runtime, board) : [];
  return alarms.map((alarm) => recent.filter((page) => page.incident !== board.id && page.alarms?.includes(alarm)));
}

/** How many incidents the calmest of these alarms has opened, this one included. */
const timesIn = (flaps: readonly Page[][]) => 1 + Math.min(...flaps.map((earlier) => earlier.length));

/** Adds the incident to the last hour's incidents of its service and cause, once, and returns them. */
export async function countIncident(runtime: Runtime, board: Board): Promise<Page[]> {
  const now = runtime.now();
  const inLastHour = (page: Page) => isRecent(page.at, now, HOUR_MS);
  const mine = { incident: board.id, alarms: alarmsOf(board), leader: board.state.follows?.incident };
  const stored = await pages(runtime.control).update(topicOf(board), (all = []) => {
    const recent = all.filter(inLastHour);
    const before = recent.find((page) => page.incident === board.id);
    if (before?.alarms?.length === mine.alarms.length && before.leader === mine.leader) return undefined;
    const others = recent.filter(
      (page, index) => page !== before && (page.hasReceipts || index >= recent.length - MOST_REMEMBERED),
    );
    return [...others, { at: now.toISOString(), ...before, ...mine }];
  });
  return (stored ?? []).filter(inLastHour);
}
