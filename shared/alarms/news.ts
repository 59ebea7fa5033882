import { isInTheFuture } from '../clock.ts';
import type { Alert } from './alert.ts';

export type Transition = Pick<Alert, 'state' | 'at' | 'heardAt'>;

/** A sender that restarts gives its alerts a new start. After a longer quiet, a missed resolve is the likelier cause. */
const SAME_OUTAGE_MS = 3_600_000;

/** CloudWatch sends each change once, in any order. The others send the present state again and again, in order. */
export const isResent = ({ source }: Pick<Alert, 'source'>): boolean => source !== 'cloudwatch';

export const isSameTransition = (a: Transition, b: Transition): boolean => a.state === b.state && a.at === b.at;

/** Whether the alert replaces what was known of its alarm. It goes by their own times, where those can be trusted. */
export function isNews(alert: Transition & Pick<Alert, 'source'>, known: Transition | undefined, now: Date): boolean {
  if (!known) return true;
  if (isSameTransition(alert, known)) return false;
  const fires = alert.state === 'firing';
  const misdated = [alert, known].filter((one) => isMisdated(one, now)).length;
  // A clearing that is dated before the alarm is a late one, unless the alarm's date is plainly the wrong one of the two.
  if (!fires && alert.at < known.at && (misdated === 2 || errorOf(alert) > errorOf(known))) return false;
  // An alert that lapses and fires again can keep its old start.
  if (misdated > 0 || (fires && known.state !== 'firing' && isResent(alert))) return arrivedLater(alert, known, now);
  // An alarm cannot end before it begins.
  return alert.at > known.at || (alert.at === known.at && known.state === 'firing');
}

/** The alert never resolved, and only its start has changed. */
export function isRestarted(alert: Alert, known: Transition): boolean {
  const quietMs = Date.parse(alert.at) - Date.parse(known.heardAt ?? known.at);
  return isResent(alert) && alert.state === 'firing' && known.state === 'firing' && quietMs < SAME_OUTAGE_MS;
}

const errorOf = ({ at, heardAt = at }: Transition) => Math.abs(Date.parse(at) - Date.parse(heardAt));

function isMisdated({ at, heardAt }: Transition, now: Date): boolean {
  return isInTheFuture(at, now) || (heardAt !== undefined && isInTheFuture(at, new Date(heardAt)));
}

function arrivedLater({ heardAt = '', state }: Transition, known: Transition, now: Date): boolean {
  if (known.heardAt === undefined) return true;
  // Whatever was heard at a time yet to come was heard before the clock was put right.
  const knownIsAhead = new Date(known.heardAt) > now;
  if (knownIsAhead !== isInTheFuture(heardAt, now)) return knownIsAhead;
  return state === 'firing' ? heardAt > known.heardAt : heardAt >= known.heardAt;
}
