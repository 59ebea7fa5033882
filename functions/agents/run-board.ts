import * as z from 'zod';
import { isObject } from '../../shared/alarms/fields.ts';
import {
  type LoggedCall,
  loggedCallsSchema,
  type RunSummary,
  runSummarySchema,
  violationSchema,
} from '../../shared/contract/agents.ts';
import type { ToolCall } from '../../shared/guards/calls.ts';
import { fingerprint } from '../../shared/guards/fingerprint.ts';
import { parsedIfJson } from '../../shared/guards/nesting.ts';
import type { AgentRun } from '../../shared/guards/run.ts';
import { firstThatFit } from '../../shared/shrink.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import { namesOfRun } from './run-names.ts';

const KEPT_CALLS = 100;
const CALL_CHARACTERS = 200;
// These two keep each write under the blackboard's limit.
const CALLS_BYTES = 26_000;
const OUTPUT_CHARACTERS = 8000;
// Redaction reads this far past what is shown, since half of a secret is no longer recognised.
const REDACTED_BEYOND = 4000;

const runFields = z.object({
  /** `content` is the fingerprint of a report that had a run id. */
  opened: z.object({ id: z.string(), agent: z.string(), at: z.string(), content: z.string().optional() }),
  usage: runSummarySchema.pick({ tokens: true, iterations: true, toolCalls: true, cost: true }),
  calls: loggedCallsSchema,
  output: z.string(),
  violations: z.array(violationSchema),
  resumed: z.object({ by: z.string(), resetBaseline: z.boolean() }),
});

/** The blackboard of one run of one of the user's agents. */
export function runBoard(runtime: Runtime, agent: string, run: string) {
  return runtime.boards.of(`agent:${agent}:${run}`, runFields);
}

/** A run's log, by its id or by the job's own run id. It is empty if there is no such run. */
export async function readRunLog(runtime: Runtime, agent: string, run: string) {
  const { entries } = await runBoard(runtime, agent, clip(run, 80)).refresh();
  return entries.length > 0 ? entries : (await runBoard(runtime, agent, namesOfRun(runtime, run).id).refresh()).entries;
}

/** Logs a run as it was reported, before it is judged. The log keeps the first report, and says if this one `differs`. */
export async function logRun(runtime: Runtime, agent: string, summary: RunSummary, run: AgentRun) {
  const { id, at, tokens, iterations, toolCalls, cost } = summary;
  const board = runBoard(runtime, agent, id);
  const shown = (value: unknown, length: number) =>
    clip(JSON.stringify(runtime.redactor.value(startOf(value, { left: length + REDACTED_BEYOND }))), length);
  const calls = lastCalls(run.toolCalls).map(
    ({ call, times }): LoggedCall => ({
      name: clip(call.name, 80),
      arguments: shown(parsedIfJson(call.arguments) ?? {}, CALL_CHARACTERS),
      result: call.result === undefined ? undefined : shown(call.result, CALL_CHARACTERS),
      times: times > 1 ? times : undefined,
    }),
  );
  const content = summary.runId && fingerprint([tokens, run.outputTokens ?? 0, iterations, run.toolCalls, run.output]);
  const opening = {
    opened: { id: board.id, agent, at, content },
    usage: { tokens, iterations, toolCalls, cost },
    calls: firstThatFit(calls, CALLS_BYTES).reverse(),
  };
  await board.writeIf(agent, (state) => (state.opened ? undefined : opening));
  const differs = board.state.opened?.content !== content;
  if (!differs && run.output !== undefined) {
    const output = shown(run.output, OUTPUT_CHARACTERS);
    await board.writeIf(agent, (state) => (state.output ? undefined : { output }));
  }
  return { board, differs };
}

/** Newest first, with identical calls in a row counted as one, so that a loop leaves room for what led to it. */
function lastCalls(calls: readonly ToolCall[]): { call: ToolCall; times: number }[] {
  const kept: { call: ToolCall; json: string; times: number }[] = [];
  for (const call of calls.toReversed()) {
    const [json, last] = [JSON.stringify(call), kept.at(-1)];
    if (last?.json === json) last.times++;
    else if (kept.length < KEPT_CALLS) kept.push({ call, json, times: 1 });
    else break;
  }
  return kept;
}

/** A value cut to about `room.left` characters, in its own shape. Redacting all of a huge one would take minutes. */
function startOf(value: unknown, room: { left: number }): unknown {
  if (typeof value === 'string') {
    const fits = value.length <= room.left;
    const start = value.slice(0, Math.max(room.left, 0));
    room.left -= value.length + 1;
    return fits ? value : `${start}…`;
  }
  room.left--;
  if (!Array.isArray(value) && !isObject(value)) return value;
  const members: [string, unknown][] = [];
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (room.left <= 0) break;
    members.push([typeof key === 'string' ? String(startOf(key, room)) : '', startOf(member, room)]);
  }
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
}
