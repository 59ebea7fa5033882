const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Three significant digits: `0.0412`, `87.5`, `1.2M`. */
export function brief(value: number): string {
  return compact.format(value);
}

/** `a, b and c`. */
export function inWords(names: Iterable<string>): string {
  return new Intl.ListFormat('en-GB').format(names);
}

/** `2 h 5 min`, `29 min` or `4 min 05 s`: with units, as `23:15` reads like a time of day. Never rounded up. */
export function countdown(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  if (minutes >= 5) return `${minutes} min`;
  return minutes > 0 ? `${minutes} min ${String(seconds % 60).padStart(2, '0')} s` : `${seconds} s`;
}

/** The reader's own time of day, with the date unless it is today, and the year unless it is this one. */
export function clockTime(at: string | number, now: number, timeStyle: 'short' | 'medium' = 'medium'): string {
  const [date, today] = [new Date(at), new Date(now)];
  const time = date.toLocaleTimeString('en-GB', { timeStyle });
  if (date.toDateString() === today.toDateString()) return time;
  const year = date.getFullYear() === today.getFullYear() ? undefined : 'numeric';
  return `${date.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year })}, ${time}`;
}

/** The reader's time zone: `Europe/Madrid (UTC+1)`, or `UTC`. */
export function zoneName(now: number): string {
  const format = new Intl.DateTimeFormat('en-GB', { timeZoneName: 'shortOffset' });
  const { timeZone } = format.resolvedOptions();
  const offset = format.formatToParts(now).find(({ type }) => type === 'timeZoneName')?.value;
  return timeZone === 'UTC' ? timeZone : `${timeZone} (${offset?.replace('GMT', 'UTC')})`;
}
