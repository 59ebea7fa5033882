const COMPRESSED = /\.(?:gz|bz2|xz|zstd?|lz4|lzma|lzo|zip|7z|br|Z)$/;
/** `2026-03-01`, `20260301`, `03-01-2026`, or a month: `2026-03`. */
const DAY = String.raw`(?:20\d\d[-_.]?[01]\d[-_.]?[0-3]\d|[0-3]\d[-_.][0-3]\d[-_.]20\d\d|20\d\d-[01]\d)`;
/** A time of day or a count may follow. */
const DATE = String.raw`${DAY}(?:[T_.-]?\d[\d:._-]{0,24}Z?)?`;
/** `app.log.1`, `app.log-1`, `app.log-20260301`, and the kubelet's `0.log.20260301-100000`. */
const AT_END = new RegExp(
  String.raw`(?<=.)(?:\.\d{1,4}|(?<=\.[a-z]{1,8})[-_]\d{1,4}|\.old|\.bak|[._-](?:${DATE}|1\d{9}))$`,
);
/** `app-2026-03-01.log`, `app.2026-03-01.0.log`. */
const DATE_INSIDE = new RegExp(String.raw`[._-]{0,2}(?<!\d)${DATE}(?=\.[a-z]{1,8}$)`);
/** `app.1.log`, `app-1.log.gz`. */
const NUMBER_INSIDE = /\.\d{1,3}(?=\.[a-z]{1,8}$)|-\d{1,3}(?=\.[a-z]{1,8}\.gz$)/;

/**
 * The names that a file may have had, back to the one under which it was written: `app.log.2.gz`, `app.log.2`, `app.log`.
 * `worker.1.log` may belong to one of several workers, so it is an older `worker.log` only if that is `beside` it.
 */
export function namesOf(name: string, beside: ReadonlySet<string>): string[] {
  const unnumbered = name.replace(NUMBER_INSIDE, '').replace(COMPRESSED, '');
  const dated = DATE_INSIDE.test(name.replace(COMPRESSED, ''));
  const plain = !dated && beside.has(unnumbered) ? unnumbered : name.replace(COMPRESSED, '');
  const bare = plain.replace(AT_END, '');
  return [...new Set([name, plain, bare, bare.replace(AT_END, '').replace(DATE_INSIDE, '')])];
}

const HAS_DATE = new RegExp(String.raw`${DATE}|1\d{9}`);
const natural = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true });

/** Newest first, as far as names tell: a higher number is older, and a later date is newer. */
export function byName(live: string) {
  return (a: string, b: string): number => {
    if (a === live || b === live) return a === live ? -1 : 1;
    const [left = '', right = ''] = [a, b].map((name) => name.replace(COMPRESSED, ''));
    const [leftDate, rightDate] = [left, right].map((name) => HAS_DATE.exec(name)?.[0]);
    if (leftDate && rightDate && leftDate !== rightDate) return natural(rightDate, leftDate);
    return Number(!!leftDate) - Number(!!rightDate) || natural(left, right) || a.length - b.length;
  };
}

export const isCompressed = (name: string) => COMPRESSED.test(name);
export const uncompressed = (name: string) => name.replace(COMPRESSED, '');
