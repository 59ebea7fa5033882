import { isUnreadable, NOT_TEXT } from '../decode.ts';
import type { Observation } from '../evidence/evidence.ts';
import type { LogPattern } from '../evidence/logs.ts';
import { firstThatFit } from '../shrink.ts';
import { clip, plural, printable } from '../text.ts';
import { createClassifier } from './classify.ts';
import { excerptOf } from './excerpt.ts';
import { PatternTable } from './patterns.ts';
import { createReader, MAX_LINE } from './reader.ts';
import { standingOf } from './standing.ts';

interface SummaryOptions {
  /** The file or log group. */
  readonly source: string;
  readonly since: Date;
  readonly now: Date;
  /** How many of the last lines to keep as they are. */
  readonly tailLines?: number | undefined;
  /** Applied before a line is clipped, as half a secret can no longer be recognised. */
  readonly redact?: ((text: string) => string) | undefined;
}

export interface LogSummary {
  /** One line or event, oldest first. `at` is the time that its source gave it, in milliseconds. */
  add(text: string, at?: number): void;
  /** `partial` says what the caller did not read. */
  finish(partial?: string): Observation;
}

const MAX_PATTERNS = 20;
const MAX_INFO_PATTERNS = 3;
const PATTERN_BYTES = 11_000;
const TAIL_BYTES = 11_000;
const TAIL_LINE = 500;

/** The weightiest, but one of each known error before a second of any, so that no flood hides another fault. */
function choose(patterns: readonly LogPattern[]): LogPattern[] {
  const described = patterns.filter(({ pattern }) => pattern);
  const trouble = described.filter(({ level }) => level !== 'info');
  const firsts = trouble.filter(
    (pattern, index) =>
      index === trouble.findIndex((other) => other.signature === pattern.signature && other.level === pattern.level),
  );
  const routine = described.filter(({ level }) => level === 'info').slice(0, MAX_INFO_PATTERNS);
  const chosen = firstThatFit([...new Set([...firsts, ...trouble, ...routine])].slice(0, MAX_PATTERNS), PATTERN_BYTES);
  return described.filter((pattern) => chosen.includes(pattern));
}

function headline(lines: number, errors: number, top: LogPattern | undefined, since: Date): string {
  const counts = `${errors ? plural(errors, 'error') : 'No errors'} during the incident, in ${plural(lines, 'line')} read`;
  if (!top || top.level === 'info') return counts;
  const lead = {
    live: 'Above all',
    quiet: 'Above all',
    ended: 'Since followed by healthy lines',
    chronic: 'As before it',
    earlier: 'Before it',
  };
  return `${counts}. ${lead[standingOf(top, { since })]}: ${excerptOf(top.example, 240)}`;
}

/** Reduces a log of any length to a page of patterns, in one pass and bounded memory. */
export function createLogSummary({
  source,
  since,
  now,
  tailLines = 0,
  redact = (text) => text,
}: SummaryOptions): LogSummary {
  const classify = createClassifier();
  const table = new PatternTable(since);
  const tail: string[] = [];
  const seen = { lines: 0, long: 0, binary: 0, current: 0, errors: 0 };

  const reader = createReader(now, (record) => {
    const kind = classify(record);
    table.add(record, kind);
    if (record.at !== undefined && record.at < since.getTime()) return;
    seen.current++;
    if (kind.level === 'error' || kind.level === 'fatal') seen.errors++;
  });

  return {
    add(text, at) {
      seen.lines++;
      if (isUnreadable(text)) {
        seen.binary++;
        return;
      }
      if (text.length > MAX_LINE) seen.long++;
      if (tailLines > 0 && tail.push(text.slice(0, 4 * TAIL_LINE)) > tailLines) tail.shift();
      reader.read(text, at);
    },

    finish(partial) {
      reader.end();
      if (seen.errors === 0 && seen.binary > 0 && seen.binary >= seen.lines / 2) {
        return { status: 'failed', summary: `Most of ${source} cannot be read: ${NOT_TEXT}` };
      }
      const all = table.patterns(redact);
      const patterns = choose(all);
      const omitted = all.filter((pattern) => pattern.level !== 'info' && !patterns.includes(pattern));
      const unlisted = omitted.reduce((sum, { count, before }) => sum + count - before, table.forgotten);
      const newestFirst = tail.map((line) => clip(printable(redact(line)), TAIL_LINE)).reverse();
      const shownTail = firstThatFit(newestFirst, TAIL_BYTES).reverse();
      const cuts = [
        partial,
        seen.long > 0 && `${plural(seen.long, 'line')} longer than ${MAX_LINE / 1024} KB cut short`,
        seen.binary > 0 && `${plural(seen.binary, 'line')} of binary data skipped`,
        unlisted > 0 && `${plural(unlisted, 'lesser error or warning line')} of other patterns not listed`,
        shownTail.length < tail.length && `only the last ${plural(shownTail.length, 'line')} fit`,
      ].filter(Boolean);
      return {
        status: seen.current > 0 ? 'found' : 'empty',
        summary: seen.lines > 0 ? headline(seen.lines, seen.errors, patterns[0], since) : 'Nothing was logged',
        ...(cuts.length > 0 && { partial: cuts.join('; ') }),
        data: {
          kind: 'logs',
          source,
          lines: seen.lines,
          errors: seen.errors,
          patterns,
          ...table.traffic(redact),
          ...(tailLines > 0 && { tail: shownTail }),
        },
      };
    },
  };
}
