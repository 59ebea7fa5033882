import type { LogPattern } from '../evidence/logs.ts';
import { clip, oneLine } from '../text.ts';
import type { Kind } from './classify.ts';
import { SEVERITY } from './levels.ts';
import { mask, sharedPattern } from './shape.ts';
import { weightOf } from './standing.ts';
import type { LogRecord } from './structured.ts';

const MAX_GROUPS = 4000;
/** Longer than is shown, so that a secret is whole when it is redacted. */
const KEPT_TEXT = 2000;
const QUIET_MS = 600_000;
/** How many of the weightiest are compared with each other for merging. */
const MERGED = 200;

interface Group {
  readonly kind: Kind;
  readonly example: string;
  count: number;
  before: number;
  firstAt: number | undefined;
  lastAt: number | undefined;
  /** How many healthy lines the whole log had had at its last line, and at the start of its run. */
  healthyAtLast: number;
  healthyAtRun: number;
  runAt: number | undefined;
  runCount: number;
}

const iso = (at: number | undefined) => (at === undefined ? undefined : new Date(at).toISOString());

const leastWorthKeeping = (a: Group, b: Group) =>
  SEVERITY[a.kind.level] - SEVERITY[b.kind.level] ||
  Number(!!a.kind.signature) - Number(!!b.kind.signature) ||
  Number(a.count > a.before) - Number(b.count > b.before) ||
  a.count - b.count;

/** Counts records by kind, in bounded memory. */
export class PatternTable {
  #groups = new Map<string, Group>();
  #healthy = 0;
  #healthyAtConnection = 0;
  /** Errors and warnings of the incident whose groups were dropped to make room. */
  forgotten = 0;

  constructor(private readonly since: Date) {}

  add({ at, text }: LogRecord, kind: Kind): void {
    const group = this.#groups.get(kind.key) ?? this.#open(kind, text);
    if (kind.healthy) this.#healthy++;
    if (kind.healthy && kind.connected) this.#healthyAtConnection = this.#healthy;
    group.count++;
    if (at !== undefined) {
      if (at < this.since.getTime()) group.before++;
      if (group.lastAt !== undefined && at - group.lastAt > QUIET_MS) group.runCount = 0;
      group.firstAt = Math.min(at, group.firstAt ?? at);
      group.lastAt = Math.max(at, group.lastAt ?? at);
    }
    if (group.runCount++ === 0) {
      group.runAt = at;
      group.healthyAtRun = this.#healthy;
    }
    group.healthyAtLast = this.#healthy;
  }

  /** Weightiest first. Only the first few hundred are given their text, which costs a redaction each. */
  patterns(redact: (text: string) => string): LogPattern[] {
    const ranked = this.#rank([...this.#groups.values()].map((group) => this.#patternOf(group)));
    const merged: LogPattern[] = [];
    for (const raw of ranked.slice(0, MERGED)) {
      const example = oneLine(redact(raw.example));
      const pattern = { ...raw, pattern: clip(mask(example), 200), example: clip(example, 400) };
      if (!merged.some((into) => absorb(into, pattern))) merged.push(pattern);
    }
    return [...this.#rank(merged), ...ranked.slice(MERGED)];
  }

  traffic() {
    return {};
  }

  #rank(patterns: LogPattern[]): LogPattern[] {
    const weighed = patterns.map((pattern) => ({ pattern, weight: weightOf(pattern, this.since) }));
    return weighed.sort((a, b) => b.weight - a.weight).map(({ pattern }) => pattern);
  }

  #open(kind: Kind, text: string): Group {
    if (this.#groups.size >= MAX_GROUPS) this.#forgetHalf();
    const group: Group = {
      kind,
      // A slice would keep alive the whole chunk of the file that it was cut from.
      example: structuredClone(text.slice(0, KEPT_TEXT)),
      count: 0,
      before: 0,
      firstAt: undefined,
      lastAt: undefined,
      healthyAtLast: 0,
      healthyAtRun: 0,
      runAt: undefined,
      runCount: 0,
    };
    this.#groups.set(kind.key, group);
    return group;
  }

  #forgetHalf(): void {
    const groups = [...this.#groups.values()].sort(leastWorthKeeping);
    for (const { kind, count, before } of groups.slice(0, MAX_GROUPS / 2)) {
      this.#groups.delete(kind.key);
      if (kind.level !== 'info') this.forgotten += count - before;
    }
  }

  #patternOf(group: Group): LogPattern {
    const { level, signature, port } = group.kind;
    const { count, before, example, runAt, runCount } = group;
    return {
      pattern: '',
      level,
      count,
      firstAt: iso(group.firstAt),
      lastAt: iso(group.lastAt),
      example,
      signature,
      port,
      before,
      healthyAfter: this.#healthy - group.healthyAtLast,
      connectedAfter: (level !== 'info' && this.#healthyAtConnection > group.healthyAtLast) || undefined,
      run:
        level === 'info'
          ? undefined
          : { startedAt: iso(runAt), count: runCount, healthy: group.healthyAtLast - group.healthyAtRun },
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
  });
  return true;
}
