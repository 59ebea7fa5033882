import { span } from '../text.ts';
import type { Intake, IntakeOptions } from './intake.ts';
import { MINUTE } from './zones.ts';

const LEAST_MS = 50 * MINUTE;
/** No two zones are further apart. */
const MOST_MS = 26 * 60 * MINUTE;

/**
 * Why a file's times cannot be trusted, if they name no zone and the newest is hours from when it was written.
 * `writtenAt` is `exact` unless the file has been rotated since, which may have changed it.
 */
export function zoneGap(
  { zonelessAt, afterZoneless }: Intake['seen'],
  { writtenAt, exact }: { writtenAt: number; exact: boolean },
  { since, sinceEvent = 'the incident', now, timeZone }: IntakeOptions,
): string | undefined {
  if (zonelessAt === undefined) return undefined;
  const behind = Math.min(writtenAt, now.getTime()) - zonelessAt;
  if (Math.abs(behind) < LEAST_MS) return undefined;
  if (behind < 0) {
    const mend = timeZone ? `check that its timeZone, ${timeZone}, is right` : 'set timeZone on this log';
    return `its newest time is ${span(-behind)} later than when it was written; ${mend}`;
  }
  if (timeZone || writtenAt < since.getTime()) return undefined;
  // Where something else was written last, the line may really be old, unless it is behind by just a zone's offset.
  const byAnOffset = behind <= MOST_MS && afterZoneless < 50 && (behind + MINUTE) % (30 * MINUTE) < 4 * MINUTE;
  const mend = 'and names no zone; set timeZone on this log';
  if (behind <= MOST_MS) {
    const isNewest = (exact && afterZoneless === 0) || byAnOffset;
    return isNewest ? `it was just written, but its newest time is ${span(behind)} earlier ${mend}` : undefined;
  }
  // A copy of an old log, which ends where only a zone may have kept it out of the incident.
  const early = since.getTime() - zonelessAt;
  return early > 0 && early <= MOST_MS ? `its newest time is ${span(early)} before ${sinceEvent} ${mend}` : undefined;
}
