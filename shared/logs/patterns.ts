import type { LogPattern } from '../evidence/logs.ts';
import { clip, oneLine } from '../text.ts';
import type { Kind } from './classify.ts';
import { excerptOf } from './excerpt.ts';
import { SEVERITY } from './levels.ts';
import { isWork } from './requests.ts';
import { RouteTable } from './routes.ts';
import { mask, sharedPattern } from './shape.ts';
import { STANDINGS, standingOf } from './standing.ts';
import type { LogRecord } from './structured.ts';
import { Tally } from './tally.ts';
import { tellingOf } from './telling.ts';

const MAX_GROUPS = 4000;
/** Longer than is shown, so that a secret is whole when it is redacted. */
const KEPT_TEXT = 2000;
/** How many longer errors are kept whole, since what went wrong is often at the end. */
const KEPT_WHOLE = 50;
const EXAMPLE = 600;
/** How many of the most telling are compared with each other for merging. */
const MERGED = 200;

interface Group {
  readonly kind: Kind;
  readonly example: string;
  readonly frame: string | undefined;
  readonly tally: Tally;
  /** It shows the service at work, which a health check does not. */
  readonly healthy: boolean;
  readonly places: [first: number, last: number];
}

const leastWorthKeeping = (a: Group, b: Group) =>
  SEVERITY[a.kind.level] - SEVERITY[b.kind.level] ||
  Number(!!a.kind.signature) - Number(!!b.kind.signature) ||
  Number(a.tally.count > a.tally.before) - Number(b.tally.count > b.tally.before) ||
  a.tally.count - b.tally.count;

/** Counts records by kind, and requests by route, in bounded memory. */
export class PatternTable {
  #groups = new Map<string, Group>();
  #routes: RouteTable;
  #records = 0;
  #healthy = 0;
  #healthyAt = 0;
  #healthyAtConnection = 0;
  #keptWhole = 0;
  /** Errors and warnings of the incident whose groups were dropped to make room. */
  forgotten = 0;

  constructor(private readonly since: Date) {
    this.#routes = new RouteTable(since.getTime());
  }

  add(record: LogRecord, kind: Kind): void {
    const group = this.#groups.get(kind.key) ?? this.#open(kind, record);
    group.places[1] = this.#records++;
    if (group.healthy) {
      this.#healthy++;
      this.#healthyAt = record.at ?? this.#healthyAt;
    }
    if (kind.healthy && kind.connected) this.#healthyAtConnection = this.#healthy;
    group.tally.add(record.at, this.since.getTime(), this.#healthy);
    if (kind.request) this.#routes.add(record.at, kind.request, record.text);
  }

  /** The most telling first. Only the first few hundred are given their text, which costs a redaction each. */
  patterns(redact: (text: string) => string): LogPattern[] {
    const ranked = this.#rank([...this.#groups.values()].map((group) => this.#patternOf(group)));
    const merged: LogPattern[] = [];
    for (const raw of ranked.slice(0, MERGED)) {
      const example = excerptOf(oneLine(redact(raw.example)), raw.level === 'info' ? EXAMPLE / 2 : EXAMPLE);
      const frame = raw.frame && clip(oneLine(redact(raw.frame)), 200);
      const pattern = { ...raw, pattern: clip(mask(example), 200), example, frame };
      if (!merged.some((into) => absorb(into, pattern))) merged.push(pattern);
    }
    return [...this.#rank(merged), ...ranked.slice(MERGED)];
  }

  traffic(redact: (text: string) => string) {
    return this.#routes.traffic(redact);
  }

  #rank(patterns: LogPattern[]): LogPattern[] {
    const placed = patterns.map((pattern) => ({
      pattern,
      routine: Number(pattern.level === 'info'),
      standing: STANDINGS.indexOf(standingOf(pattern, { since: this.since })),
      telling: tellingOf(pattern),
    }));
    placed.sort(
      (a, b) =>
        a.routine - b.routine ||
        a.standing - b.standing ||
        SEVERITY[b.pattern.level] - SEVERITY[a.pattern.level] ||
        b.telling - a.telling ||
        b.pattern.count - b.pattern.before - (a.pattern.count - a.pattern.before),
    );
    return placed.map(({ pattern }) => pattern);
  }

  #open(kind: Kind, { text, frame }: LogRecord): Group {
    if (this.#groups.size >= MAX_GROUPS) this.#forgetHalf();
    const whole = text.length > KEPT_TEXT && kind.level !== 'info' && this.#keptWhole++ < KEPT_WHOLE;
    const group: Group = {
      kind,
      // A slice would keep alive the whole chunk of the file that it was cut from.
      example: structuredClone(whole ? text : text.slice(0, KEPT_TEXT)),
      frame: frame && structuredClone(frame),
      tally: new Tally(),
      healthy: kind.healthy && (!kind.request || isWork(kind.request.route)),
      places: [this.#records, this.#records],
    };
    this.#groups.set(kind.key, group);
    return group;
  }

  #forgetHalf(): void {
    const groups = [...this.#groups.values()].sort(leastWorthKeeping);
    for (const { kind, tally } of groups.slice(0, MAX_GROUPS / 2)) {
      this.#groups.delete(kind.key);
      if (kind.level !== 'info') this.forgotten += tally.count - tally.before;
    }
  }

  #patternOf({ kind, example, frame, tally, places }: Group): LogPattern {
    const { level, signature, port, request } = kind;
    const pattern = { pattern: '', level, example, frame, signature, port, ...tally.recurrence(this.#healthy) };
    if (level === 'info') return { ...pattern, run: undefined };
    const connectedAfter = this.#healthyAtConnection > tally.healthyAtLast || undefined;
    const outlived = this.#healthyAt > Date.parse(pattern.lastAt ?? '') + 10_000 || undefined;
    // That other routes work says nothing of this one.
    const served = request && request.status >= 500 ? this.#routes.servedSinceFailing(request.route) : undefined;
    return {
      ...pattern,
      healthyAfter: served === 0 ? 0 : pattern.healthyAfter,
      status: request?.status,
      connectedAfter,
      outlived,
      places,
    };
  }
}

/** Folds a stray into a pattern that it differs from by one word. A frequent pattern is its own error, and stays. */
function absorb(into: LogPattern, stray: LogPattern): boolean {
  const alike = into.level === stray.level && into.signature === stray.signature && into.port === stray.port;
  const pattern = alike && stray.count <= 2 && sharedPattern(into.pattern, stray.pattern);
  if (!pattern) return false;
  const times = [into.firstAt, into.lastAt, stray.firstAt, stray.lastAt].filter(Boolean).sort();
  Object.assign(into, {
    pattern,
    count: into.count + stray.count,
    before: into.before + stray.before,
    firstAt: times[0],
    lastAt: times.at(-1),
    healthyAfter: Math.min(into.healthyAfter, stray.healthyAfter),
    connectedAfter: into.connectedAfter && stray.connectedAfter,
    outlived: into.outlived && stray.outlived,
    places: into.places &&
      stray.places && [Math.min(into.places[0], stray.places[0]), Math.max(into.places[1], stray.places[1])],
  });
  return true;
}
