export interface Stamp {
  /** Milliseconds since 1970. */
  readonly at: number;
  /** Where it starts and ends in the line. */
  readonly start: number;
  readonly end: number;
}

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const MONTH = '(?<month>Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const CLOCK = String.raw`(?<clock>\d\d:\d\d):(?<seconds>\d\d(?:[.,]\d{1,9})?)`;
const ZONE = String.raw`(?<zone>Z| ?[+-]\d\d:?\d\d| UTC| GMT)?`;

/** A date further in than this is part of the message, such as the day on which a certificate expired. */
const NUMERIC = /^(.{0,24}?)(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d):(\d\d(?:[.,]\d{1,9})?)(Z| ?[+-]\d\d:?\d\d| UTC| GMT)?/;
const NAMED = [
  // Access logs: 10.0.0.1 - - [10/Oct/2025:13:55:36 -0700]
  String.raw`^(?<lead>[^[]{0,120}\[)(?<day>\d\d)/${MONTH}/(?<year>\d{4})[: ]${CLOCK}${ZONE}`,
  // Tomcat and Redis: 10-Oct-2025 13:55:36.123
  String.raw`^(?<lead>.{0,12}?)(?<day>\d\d)[- ]${MONTH}[- ](?<year>\d{4}) ${CLOCK}${ZONE}`,
  // Syslog and Apache: [Fri Oct 10 13:55:36 2025]
  String.raw`^(?<lead>\[?(?:\w{3} )?)${MONTH} {1,2}(?<day>\d\d?) ${CLOCK}(?: (?<year>20\d\d))?`,
  // Go's klog: E1010 13:55:36.123456
  String.raw`^(?<lead>[IWEF])(?<month>\d\d)(?<day>\d\d) ${CLOCK}`,
].map((source) => new RegExp(source));
const ANY_CLOCK = /\d:\d\d:\d\d/;
const DAY = 86_400_000;

/** Reads the time at the start of a line. One with no zone is this machine's, and one with no year the latest past. */
export function createClock(now: Date): (line: string) => Stamp | undefined {
  // Lines come in order, so nearly every one shares its minute with the last.
  let last = { minute: '', zone: '', at: Number.NaN };

  function stamp(whole: string, lead: string, minute: string, seconds: string, zone = ''): Stamp | undefined {
    if (minute !== last.minute || zone !== last.zone) {
      const offset = /\d/.test(zone) ? zone.trim().replace(/:?(\d\d)$/, ':$1') : zone && 'Z';
      last = { minute, zone, at: Date.parse(`${minute.replaceAll('/', '-').replace(' ', 'T')}${offset}`) };
    }
    const at = last.at + Math.round(Number(seconds.replace(',', '.')) * 1000);
    return Number.isNaN(at) ? undefined : { at, start: lead.length, end: whole.length };
  }

  function named(line: string): Stamp | undefined {
    for (const format of NAMED) {
      const match = format.exec(line);
      if (!match?.groups) continue;
      const { lead = '', year, month = '', day = '', clock, seconds = '', zone } = match.groups;
      const monthNumber = String(Number(month) || MONTHS.indexOf(month) / 3 + 1).padStart(2, '0');
      const inYear = (number: number | string) =>
        stamp(match[0], lead, `${number}-${monthNumber}-${day.padStart(2, '0')}T${clock}`, seconds, zone);
      const found = inYear(year ?? now.getFullYear());
      return !year && found && found.at > now.getTime() + DAY ? inYear(now.getFullYear() - 1) : found;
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
