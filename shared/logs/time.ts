import { MINUTE, momentsOf, ZONE } from './zones.ts';

export interface Stamp {
  /** Milliseconds since 1970. */
  readonly at: number;
  /** Where it starts and ends in the line. */
  readonly start: number;
  readonly end: number;
  /** The line does not say which zone it is in. */
  readonly assumed: boolean;
}

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const MONTH = '(?<month>Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d):(?<seconds>\d\d(?:[.,]\d{1,9})?)(?: (?<half>[AP]M))?(?<zone>${ZONE})?`;

/** A date further in than this is part of the message, such as the day on which a certificate expired. */
const NUMERIC = new RegExp(
  String.raw`^(.{0,24}?)(\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d| {1,2})\d:\d\d):(\d\d(?:[.,]\d{1,9})?)(${ZONE})?`,
);
const NAMED = [
  // Access logs: 10.0.0.1 - - [10/Oct/2025:13:55:36 -0700]
  String.raw`^(?<lead>[^[]{0,120}\[)(?<day>\d\d)/${MONTH}/(?<year>\d{4})[: ]${CLOCK}`,
  // Tomcat, PHP and Redis: 10-Oct-2025 13:55:36.123
  String.raw`^(?<lead>.{0,12}?)(?<day>\d\d)[- ]${MONTH}[- ](?<year>\d{4}) ${CLOCK}`,
  // Java's own logger and JavaScript: Oct 10, 2025 1:55:36 PM
  String.raw`^(?<lead>\[?(?:\w{3} )?)${MONTH} (?<day>\d\d?),? (?<year>\d{4}),? ${CLOCK}`,
  // Syslog, Apache and Java's dates: Fri Oct 10 13:55:36 CEST 2025
  String.raw`^(?<lead>\[?(?:\w{3} )?)${MONTH} {1,2}(?<day>\d\d?) ${CLOCK}(?: (?<year>20\d\d))?`,
  // Go's klog: E1010 13:55:36.123456
  String.raw`^(?<lead>[IWEF])(?<month>\d\d)(?<day>\d\d) ${CLOCK}`,
].map((source) => new RegExp(source));
const ANY_CLOCK = /\d:\d\d:\d\d/;
/** A date after these words is in an exception's message. */
const MESSAGE = /[a-z](?:Error|Exception)\b|^Error: \w|Caused by/;
const DAY = 86_400_000;

/** Reads the time at the start of a line. One with no zone is in `timeZone`, and one with no year is the latest past. */
export function createClock(now: Date, timeZone?: string): (line: string) => Stamp | undefined {
  // Lines come in order, so nearly every one shares its minute with the last.
  let last = { minute: '', zone: '', at: Number.NaN, assumed: false };

  /** Of an hour that came twice, the first time round only if the log was there a moment ago, or the second is to come. */
  function choose([first = Number.NaN, second]: number[]): number {
    if (second === undefined) return first;
    const goesOn = first - last.at >= -MINUTE && first - last.at <= 10 * MINUTE;
    return goesOn || second > now.getTime() + MINUTE ? first : second;
  }

  function stamp(whole: string, lead: string, minute: string, seconds: string, zone = ''): Stamp | undefined {
    if (lead.length > 6 && MESSAGE.test(lead)) return undefined;
    if (minute !== last.minute || zone !== last.zone) {
      const shown = Date.parse(
        `${minute.slice(0, 10).replaceAll('/', '-')}T${minute.slice(11).trim().padStart(5, '0')}Z`,
      );
      if (Number.isNaN(shown)) return undefined;
      const { moments, assumed } = momentsOf(shown, zone.replace(/^ ?[([]?|[)\]]$/g, ''), timeZone);
      last = { minute, zone, at: choose(moments), assumed };
    }
    const at = last.at + Math.round(Number(seconds.replace(',', '.')) * 1000);
    return { at, start: lead.length, end: whole.length, assumed: last.assumed };
  }

  function named(line: string): Stamp | undefined {
    for (const format of NAMED) {
      const match = format.exec(line);
      if (!match?.groups) continue;
      const { lead = '', year, month = '', day = '', hour, minute, seconds = '', half, zone } = match.groups;
      const monthNumber = String(Number(month) || MONTHS.indexOf(month) / 3 + 1).padStart(2, '0');
      const hours = half ? (Number(hour) % 12) + (half === 'PM' ? 12 : 0) : hour;
      const inYear = (number: number | string) =>
        stamp(match[0], lead, `${number}-${monthNumber}-${day.padStart(2, '0')}T${hours}:${minute}`, seconds, zone);
      if (year) return inYear(year);
      // In a zone that is ahead, the new year may have begun.
      const latest = new Date(now.getTime() + DAY);
      const found = inYear(latest.getUTCFullYear());
      return found && found.at <= latest.getTime() ? found : inYear(latest.getUTCFullYear() - 1);
    }
    return undefined;
  }

  return (line) => {
    const match = NUMERIC.exec(line);
    if (match) return stamp(match[0], match[1] ?? '', match[2] ?? '', match[3] ?? '', match[4]);
    return ANY_CLOCK.test(line) ? named(line) : undefined;
  };
}

/** A time counted from 1970 in seconds, milliseconds, microseconds or nanoseconds. */
export function fromEpoch(value: number): number | undefined {
  const at = [value * 1000, value, value / 1000, value / 1e6].find((ms) => ms >= 1e12 && ms < 1e13);
  return at && Math.round(at);
}
