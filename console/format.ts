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

/** The reader's own time of day, with the date unless it is today. */
export function clockTime(at: string | number, now: number): string {
  const date = new Date(at);
  const time = date.toLocaleTimeString('en-GB');
  if (date.toDateString() === new Date(now).toDateString()) return time;
  return `${date.toLocaleDateString('en-GB', { day: 'numeric', month: 'short' })}, ${time}`;
}
