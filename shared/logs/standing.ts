import type { LogPattern, Recurrence } from '../evidence/logs.ts';
import { signatureNamed } from './signatures.ts';

/**
 * What an error has to do with the incident, the most first:
 * - `live`: it is still being logged.
 * - `quiet`: it was not logged in the last two minutes, but nothing shows that it has ended.
 * - `chronic`: it goes on, no more often than long before.
 * - `ended`.
 * - `earlier`: it was only seen before the incident.
 */
export const STANDINGS = ['live', 'quiet', 'chronic', 'ended', 'earlier'] as const;
export type Standing = (typeof STANDINGS)[number];

/** What is known besides the log. */
export interface Scene {
  readonly since: Date;
  readonly now?: Date;
  /** What the checks showed of the service: that it answers at all, that all its endpoints pass, or that the very thing which failed now works. */
  readonly checks?: 'answer' | 'pass' | 'retried' | undefined;
  /** How many of the healthy lines may be those checks' own. */
  readonly checksLogged?: number;
}

type Recurring = Recurrence & Partial<Pick<LogPattern, 'level' | 'signature' | 'connectedAfter'>>;

const MINUTE = 60_000;
const ENDED_BY_CONNECTING = ['database-down', 'dependency-down', 'dns-failure'];

const silenceOf = ({ lastAt }: Recurrence, { now }: Partial<Scene>) =>
  lastAt && now ? now.getTime() - Date.parse(lastAt) : 0;

/** The one test of whether an error has ended: the service has since been seen to work, for long enough. */
export function hasEnded(error: Recurring, scene: Partial<Scene> = {}): boolean {
  const { checks, checksLogged = 0 } = scene;
  if (checks && silenceOf(error, scene) > 30 * MINUTE) return true;
  const reconnected =
    error.connectedAfter && ENDED_BY_CONNECTING.includes(signatureNamed(error.signature)?.cause ?? '');
  let enough = error.level === 'fatal' ? 20 : 10;
  if (checks === 'pass') enough = Math.min(enough, 3 + checksLogged);
  if (reconnected) enough = 3;
  if (checks === 'retried') enough = 0;
  // At 5% errors twenty good lines in a row are to be expected, so the good run must be long beside the usual one.
  const usualRun = error.run && error.run.count > 1 ? error.run.healthy / (error.run.count - 1) : 0;
  return error.healthyAfter >= enough + Math.floor(6 * usualRun);
}

function isChronic({ count, before, firstAt, lastAt }: Recurrence, since: Date): boolean {
  if (before < 3 || !firstAt || !lastAt) return false;
  const timeBefore = since.getTime() - Date.parse(firstAt);
  const timeSince = Math.max(Date.parse(lastAt) - since.getTime(), MINUTE);
  const expected = (before / timeBefore) * timeSince;
  return timeBefore >= 10 * MINUTE && count - before <= 3 * expected + 1;
}

export function standingOf(error: Recurring, scene: Scene): Standing {
  if (error.before === error.count) return 'earlier';
  if (hasEnded(error, scene)) return 'ended';
  return isChronic(error, scene.since) ? 'chronic' : recencyOf(error, scene);
}

export const recencyOf = (error: Recurrence, scene: Scene) => (silenceOf(error, scene) > 2 * MINUTE ? 'quiet' : 'live');

export const goesOn = (standing: Standing) => standing === 'live' || standing === 'quiet';
