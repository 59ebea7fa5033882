import { isObject } from '../alarms/fields.ts';
import { canonicalJson } from '../hash.ts';
import { clip } from '../text.ts';
import type { ToolCall } from './calls.ts';
import { fingerprint } from './fingerprint.ts';
import { parsedIfJson } from './nesting.ts';
import { steadyArguments, steadyResult } from './noise.ts';
import { quote } from './quote.ts';
import { acknowledges, foundNothing, isAnswer, isEmpty, isFailure } from './results.ts';
import { waits, writes } from './tool-names.ts';

const LONGEST_PLAIN_KEY = 200;
const SUBJECT_KEY = /^(?:id|ID|sku|email|host|to)$|_id$|[a-z]I[dD]$/;

/** A call, ready to be compared with others. */
export interface Step extends ToolCall {
  /** The tool and its arguments, without their noise. */
  readonly callKey: string;
  /** The same with the result, since a changed result is progress. */
  readonly key: string;
  /** The key to compare across runs. There a new time makes a new call, unless the call failed. */
  readonly lastingKey: string;
  /** What the call brought. It is stale if an earlier one brought the same. */
  readonly news: string;
  /** It has no result, or only an acknowledgement. */
  readonly saysNothing: boolean;
  readonly polls: boolean;
}

/** A run's calls as steps. A tool in `polls` may repeat, so its repeats and the waits between them are left out. */
export function stepsOf(calls: readonly ToolCall[], polls: readonly string[] = []): Step[] {
  const isPolling = calls.some(({ name }) => polls.includes(name));
  const polled = new Set<string>();
  return calls.flatMap((call) => {
    if (isPolling && waits(call.name)) return [];
    const step = stepOf(call, polls.includes(call.name));
    if (!step.polls) return [step];
    if (polled.has(step.key)) return [];
    polled.add(step.key);
    return [step];
  });
}

function stepOf(call: ToolCall, polls: boolean): Step {
  const { name } = call;
  const [given, result] = [parsedIfJson(call.arguments) ?? {}, parsedIfJson(call.result)];
  const asked = steadyArguments(name, given);
  const steady = [name, asked, steadyResult(result, name)];
  const key = keyOf(steady);
  const failed = isFailure(result);
  const saysNothing = result == null || acknowledges(result) || (writes(name) && isEmpty(result));
  // The time in an order's record is a fact about that order, while the time in an error is not.
  const brought = failed || foundNothing(result) ? steadyResult(result) : result;
  return {
    name,
    arguments: given,
    result,
    callKey: keyOf([name, asked]),
    key,
    lastingKey: fingerprint(failed ? steady : [name, given, result]),
    // A write's progress is in its arguments: all that it gets back is "ok".
    news: saysNothing || polls ? key : keyOf([name, brought, isAnswer(result) ? subjectsIn(asked) : {}]),
    saysNothing,
    polls,
  };
}

export function describeStep(step: Step): string {
  return `${clip(step.name, 80)} ${quote(step.arguments)}`;
}

/** The ids among a call's arguments. "Shipped" about order 2 is news, even after "shipped" about order 1. */
function subjectsIn(given: unknown): unknown {
  return isObject(given) ? Object.fromEntries(Object.entries(given).filter(([key]) => SUBJECT_KEY.test(key))) : {};
}

/** Hashing is most of the cost of judging a run of many small calls, and a short text is as good a key. */
function keyOf(value: unknown): string {
  const json = canonicalJson(value);
  return json.length <= LONGEST_PLAIN_KEY ? json : fingerprint(json);
}
