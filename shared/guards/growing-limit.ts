import { isObject } from '../alarms/fields.ts';
import { clip } from '../text.ts';
import { textsIn } from './content.ts';
import { fingerprint } from './fingerprint.ts';
import { steadyArguments } from './noise.ts';
import type { Step } from './steps.ts';

// Doubling a limit is a fair way to find the end of something, for a while. Adding a little each time is not.
const MOST_RAISES = 6;
const MOST_SMALL_RAISES = 2;
const SMALL_RAISE = 1.5;

const LIMIT_KEY =
  /^(?:limit|lines|tail|head|top_?[kn]|per_?page|page_?size|timeout\w*|(?:max|num)_?(?:results|items|rows|lines|count|records|tokens|bytes|chars|length|depth)|(?:line|row)_?(?:count|limit)|max)$/i;
/** These may be a limit, or what the call is about. Only results that overlap show that it is a limit. */
const AMOUNT_KEY = /^(?:[nk]|num|count|size|last|first|rows|depth|length|end|end_?line)$/i;
const LIMIT_IN_TEXT = /(\blimit[ =]|\btop |\b(?:tail|head) -(?:n ?)?|--(?:lines|tail|limit)[ =])(\d{1,9})\b/i;
const SAMPLED_LINES = 20;

interface Limited {
  readonly limit: number;
  readonly isSurelyLimit: boolean;
  /** The arguments without the limit. */
  readonly rest: unknown;
}

/** Catches a call that is made again and again with nothing changed but a larger limit, whatever comes between. */
export function growingLimitIn(steps: readonly Step[]): string | undefined {
  const series = new Map<string, { step: Step; first: number; limit: number; raises: number; small: number }>();
  for (const step of steps) {
    const limited = step.polls ? undefined : limitIn(steadyArguments(step.name, step.arguments));
    if (!limited) continue;
    const { limit } = limited;
    const key = fingerprint([step.name, limited.rest]);
    const last = series.get(key);
    if (!last || limit <= last.limit || !readsAgain(last.step, step, limited)) {
      series.set(key, { step, first: limit, limit, raises: 0, small: 0 });
      continue;
    }
    const [raises, small] = [last.raises + 1, last.small + Number(limit <= last.limit * SMALL_RAISE)];
    if (raises > MOST_RAISES || small > MOST_SMALL_RAISES) {
      return `It called ${clip(step.name, 80)} ${raises + 1} times, changing only a limit, which grew from ${last.first} to ${limit}.`;
    }
    series.set(key, { ...last, step, limit, raises, small });
  }
  return undefined;
}

function limitIn(given: unknown): Limited | undefined {
  if (typeof given === 'string') {
    const limit = LIMIT_IN_TEXT.exec(given)?.[2];
    return limit ? { limit: Number(limit), isSurelyLimit: true, rest: given.replace(LIMIT_IN_TEXT, '$1') } : undefined;
  }
  if (!isObject(given)) return undefined;
  const found = Object.entries(given).flatMap(([key, value]) => {
    const isSurelyLimit = LIMIT_KEY.test(key);
    const isAmount = (isSurelyLimit || AMOUNT_KEY.test(key)) && typeof value !== 'object' && Number(value) > 0;
    const inner = isAmount ? { limit: Number(value), isSurelyLimit, rest: null } : limitIn(value);
    return inner ? [{ ...inner, key }] : [];
  });
  const best = found.find(({ isSurelyLimit }) => isSurelyLimit) ?? found[0];
  return best && { ...best, rest: { ...given, [best.key]: best.rest } };
}

/** Whether the later call fetched what the earlier one had, as far as their results can show. */
function readsAgain(earlier: Step, later: Step, { isSurelyLimit }: Limited): boolean {
  if (later.saysNothing) return isSurelyLimit && later.result == null;
  const [before, after] = [linesIn(earlier.result), new Set(linesIn(later.result))];
  const hasRows = after.size > 1 && !isFlat(later.result);
  if (!hasRows) return isSurelyLimit;
  const sample = before.slice(-SAMPLED_LINES);
  return sample.filter((line) => after.has(line)).length >= sample.length * 0.8;
}

function linesIn(result: unknown): string[] {
  return textsIn(result).flatMap((text) => text.split('\n'));
}

/** A summary such as `{count: 12, more: true}`, which has no rows to compare. */
function isFlat(result: unknown): boolean {
  return (
    isObject(result) &&
    Object.values(result).every((value) => typeof value !== 'object' && !String(value).includes('\n'))
  );
}
