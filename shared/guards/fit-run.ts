import { MAX_DEPLOYED_RUN_BYTES } from '../contract/agents.ts';
import { bytesOf } from '../shrink.ts';
import type { CallRecord, ToolCall } from './calls.ts';
import { fingerprint } from './fingerprint.ts';
import { parsedIfJson } from './nesting.ts';
import { steadyArguments, steadyResult } from './noise.ts';
import { parseRun, type RunReport } from './run.ts';

const LONGEST_VALUES = [2000, 100];
const LAST_CALLS = 1000;
// For a run id that is added afterwards.
const SPARE_BYTES = 4096;

/**
 * Shrinks a run to at most `bytes` of JSON, by default what a deployment can receive. The guards only compare calls, so
 * long arguments and results go as their fingerprints. If that is not enough, only the tokens and the last calls go,
 * marked `tooLarge`.
 */
export function fitRun(given: RunReport<CallRecord>, bytes = MAX_DEPLOYED_RUN_BYTES): RunReport {
  const run = parseRun(given, 'What fitRun was given');
  const fits = (candidate: RunReport) => bytesOf(candidate) <= bytes - SPARE_BYTES;
  if (fits(run)) return run;
  let { toolCalls } = run;
  for (const longest of LONGEST_VALUES) {
    toolCalls = run.toolCalls.map((call) => shortened(call, longest));
    if (fits({ ...run, toolCalls })) return { ...run, toolCalls };
  }
  const part = { ...run, toolCalls: toolCalls.slice(-LAST_CALLS), output: undefined, tooLarge: true };
  return fits(part) ? part : { ...part, toolCalls: [] };
}

function shortened({ name, arguments: given, result }: ToolCall, longest: number): ToolCall {
  const short = (value: unknown, steady: (parsed: unknown) => unknown) =>
    JSON.stringify(value ?? null).length > longest
      ? `(long; fingerprint ${fingerprint(steady(parsedIfJson(value)))})`
      : value;
  return {
    name,
    arguments: short(given, (parsed) => steadyArguments(name, parsed)),
    result: short(result, steadyResult),
  };
}
