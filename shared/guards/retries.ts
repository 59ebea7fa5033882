import { canonicalJson } from '../hash.ts';
import { steadyResult } from './noise.ts';
import { isFailure } from './results.ts';
import { describeStep, type Step } from './steps.ts';
import { advances, idles } from './tool-names.ts';

// Well above three, since a few tries with a longer wait each time are the right way to meet a busy server.
const MOST_TRIES = 7;

/** Stricter than `isFailure`, which also takes a report such as "error rate 2.1" for a failure. */
const REFUSAL =
  /^"(?:error|failed|failure)(?::| \d)|"(?:error|exception)":["{]|"(?:status_?)?(?:status|code)":[45]\d\d\b|forbidden|denied|unauthori[sz]ed|refused|unavailable|not found|no such|timed out|too many|bad gateway/i;
/** A number that counts work, as in `40 rows`, `12%`, `line 8` or `"imported":40`. */
const AMOUNT =
  /\b\d{1,12}(?:%| [a-z])|\bline \d{1,9}|"(?:[a-z]{1,40}ed|remaining|left|done|progress|percent|offset|page)":\d{1,12}/;
const AMOUNT_OR_WORD = new RegExp(String.raw`(${AMOUNT.source})|\w+`, 'g');

/**
 * Catches a call that is tried again and again to no effect, with only waits or thoughts between. It needs no list of
 * what noise looks like: two refusals that differ only in their numbers and ids are the same refusal.
 */
export function retriesIn(steps: readonly Step[]): string | undefined {
  let tries: Step[] = [];
  for (const step of steps.filter(({ name }) => !idles(name))) {
    tries = step.callKey === tries[0]?.callKey ? [...tries.slice(-MOST_TRIES), step] : [step];
    if (tries.length <= MOST_TRIES || step.polls) continue;
    const outcome = outcomeOf(step);
    if (tries.every((earlier) => outcomeOf(earlier) === outcome)) {
      return `It tried ${describeStep(step)} ${tries.length} times in a row with the same outcome.`;
    }
  }
  return undefined;
}

function outcomeOf({ name, key, result }: Step): string {
  if (advances(name) || !isFailure(result)) return key;
  const json = canonicalJson(steadyResult(result, name));
  if (!REFUSAL.test(json)) return key;
  return json.replace(AMOUNT_OR_WORD, (word, amount) => (amount || !/\d/.test(word) ? word : '#'));
}
