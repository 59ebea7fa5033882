import * as z from 'zod';
import { isObject } from '../alarms/fields.ts';
import { InputError } from '../errors.ts';
import { type CallRecord, readCalls, type ToolCall } from './calls.ts';
import { plainKey } from './fields.ts';
import { refuseDeep } from './nesting.ts';

// A shell script writes its numbers as text.
const count = z.preprocess(
  (given) => (typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given),
  z.int('give a whole number, such as 1200').nonnegative('it cannot be negative'),
);

/** Other spellings of the keys that may be left out, as `plainKey` gives them. */
const SPELLINGS: Record<string, readonly string[]> = {
  toolCalls: ['toolcalls', 'toolcall', 'calls'],
  runId: ['runid'],
};

const runSchema = z
  .object(
    {
      // The first release ignored this key, so a value that cannot be an id is still ignored.
      runId: z
        .union([z.string().min(1), z.number().transform(String)])
        .optional()
        .catch(undefined),
      toolCalls: z.array(z.unknown(), 'give a list').nullish(),
      tokens: count,
      outputTokens: count.optional(),
      iterations: count,
      output: z.unknown().optional(),
      tooLarge: z.boolean().optional().catch(undefined),
    },
    'give an object, {toolCalls, tokens, iterations, output}',
  )
  .refine(({ tokens, outputTokens = 0 }) => outputTokens <= tokens, {
    path: ['outputTokens'],
    error: 'it is part of "tokens", so it cannot be larger',
  });

/** One run of an agent. */
export interface AgentRun<Call extends CallRecord = ToolCall> {
  readonly toolCalls: readonly Call[];
  /** The total, of prompts and replies. */
  readonly tokens: number;
  /** How many of `tokens` were replies, which are priced apart. */
  readonly outputTokens?: number;
  readonly iterations: number;
  readonly output?: unknown;
}

/** A run as it is sent to Pizarra. */
export interface RunReport<Call extends CallRecord = ToolCall> extends AgentRun<Call> {
  /** The job's own name for the run. A second report of it is not charged. */
  readonly runId?: string;
  /** Its calls and output were too large to send. That pauses the agent, as nobody can tell what it did. */
  readonly tooLarge?: boolean;
}

/** Reads a run as a job reported it. Keys of the job's own are ignored. `source` names it, for the error. */
export function parseRun(given: unknown, source: string): RunReport {
  const { data, error } = runSchema.safeParse(respelt(given));
  if (error) {
    const problems = error.issues.slice(0, 5).map(({ path, message }) => [path.join('.'), message].filter(Boolean));
    throw new InputError(`${source} is not a run. ${problems.map((parts) => parts.join(': ')).join('; ')}`);
  }
  try {
    refuseDeep(data.output, 'output');
    return { ...data, toolCalls: readCalls(data.toolCalls ?? []) };
  } catch (problem) {
    throw problem instanceof InputError ? new InputError(`${source} is not a run. ${problem.message}`) : problem;
  }
}

function respelt(given: unknown): unknown {
  if (!isObject(given)) return given;
  const found = Object.entries(SPELLINGS).flatMap(([name, spellings]) => {
    const key = Object.keys(given).find((own) => spellings.includes(plainKey(own)));
    return key ? [[name, given[key]]] : [];
  });
  return { ...Object.fromEntries(found), ...given };
}
