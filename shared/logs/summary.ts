import { NOT_TEXT } from '../decode.ts';
import type { Observation } from '../evidence/evidence.ts';
import type { LogPattern } from '../evidence/logs.ts';
import { firstThatFit } from '../shrink.ts';
import { clip, plural, printable } from '../text.ts';
import { createClassifier } from './classify.ts';
import { excerptOf } from './excerpt.ts';
import { createIntake, type Intake, type IntakeOptions, TAIL_LINE } from './intake.ts';
import { type Batches, mergeByTime } from './merge.ts';
import { PatternTable } from './patterns.ts';
import { MAX_LINE } from './pieces.ts';
import { standingOf } from './standing.ts';
import type { LogRecord } from './structured.ts';

interface SummaryOptions extends IntakeOptions {
  /** The file or log group. */
  readonly source: string;
  /** Applied before a line is clipped, as half a secret can no longer be recognised. */
  readonly redact?: ((text: string) => string) | undefined;
}

export interface LogSummary {
  /** One line or event, oldest first. `at` is the time that its source gave it, in milliseconds. */
  add(text: string, at?: number, stream?: string): void;
  /** For logs that are read side by side: a way in for one's lines, whose records then go to `merge`. */
  open(emit: (record: LogRecord) => void): Intake;
  merge(logs: readonly Batches[]): Promise<void>;
  /** `partial` says what the caller did not read. */
  finish(partial?: string): Observation;
}

const MAX_PATTERNS = 20;
const MAX_INFO_PATTERNS = 3;
const PATTERN_BYTES = 11_000;
const TAIL_BYTES = 11_000;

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

function headline(
  lines: number,
  errors: number,
  top: LogPattern | undefined,
  { since, sinceEvent }: IntakeOptions,
): string {
  const period = sinceEvent ? `since ${sinceEvent}` : `during the incident, in ${plural(lines, 'line')} read`;
  const counts = `${errors ? plural(errors, 'error') : 'No errors'} ${period}`;
  if (!top || top.level === 'info') return counts;
  const standing = standingOf(top, { since });
  // After a fix, the log's errors from before it are told elsewhere.
  if (sinceEvent && standing === 'earlier') return counts;
  const lead = {
    live: 'Above all',
    quiet: 'Above all',
    ended: 'Since followed by healthy lines',
    chronic: 'As before it',
    earlier: 'Before it',
  };
  return `${counts}. ${lead[standing]}: ${excerptOf(top.example, 240)}`;
}

/** The last lines of each log, which share the room. */
function tailOf(intakes: readonly Intake[], lines: number): string[] {
  const tails = intakes.map(({ tail }) => tail).filter(({ length }) => length > 0);
  return tails.flatMap((tail) => tail.slice(-Math.ceil(lines / tails.length))).slice(-lines);
}

/** Reduces a log of any length to a page of patterns, in one pass and bounded memory. */
export function createLogSummary(options: SummaryOptions): LogSummary {
  const { source, since, tailLines = 0, redact = (text) => text } = options;
  const classify = createClassifier();
  const table = new PatternTable(since);
  const counted = { current: 0, errors: 0 };
  const intakes: Intake[] = [];

  function count(record: LogRecord) {
    const kind = classify(record);
    table.add(record, kind);
    if (record.at !== undefined && record.at < since.getTime()) return;
    counted.current++;
    if (kind.level === 'error' || kind.level === 'fatal') counted.errors++;
  }

  function open(emit: (record: LogRecord) => void) {
    const intake = createIntake(options, emit);
    intakes.push(intake);
    return intake;
  }

  const own = open(count);
  const total = (what: 'lines' | 'long' | 'binary') => intakes.reduce((sum, { seen }) => sum + seen[what], 0);

  return {
    add: own.add,
    open,
    merge: (logs) => mergeByTime(logs, (record) => classify(record).level !== 'info', count),

    finish(partial) {
      own.flush();
      const seen = { ...counted, lines: total('lines'), long: total('long'), binary: total('binary') };
      const tail = tailOf(intakes, tailLines);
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
      const nothing = partial ? 'No line was found in the part that was read' : 'Nothing was logged';
      return {
        status: seen.current > 0 ? 'found' : 'empty',
        summary: seen.lines > 0 ? headline(seen.lines, seen.errors, patterns[0], options) : nothing,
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
