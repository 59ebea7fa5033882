import { isObject } from '../../shared/alarms/fields.ts';
import {
  CONCLUDE,
  type InvestigationEnd,
  type ModelCall,
  type ModelTurn,
} from '../../shared/incident/investigation.ts';
import { clip } from '../../shared/text.ts';
import { whatWasChecked } from '../../shared/views/model-words.ts';
import type { CaseFile } from './case-file.ts';
import { checkConclusion, type Verdict } from './conclusion.ts';
import type { Reply } from './provider.ts';
import { checkCall } from './tools.ts';

const MAX_CALLS = 6;
// A turn is one write to the blackboard, and a query is in it twice.
const ARGUMENT_BYTES = 8000;

export interface Reading extends Pick<ModelTurn, 'text' | 'calls' | 'rejected'> {
  /** Set when this reply ends the investigation. */
  readonly end?: InvestigationEnd;
}

/** What a model's reply comes to: requests that may run, refusals, or a conclusion. Nothing in it is trusted. */
export async function readReply(file: CaseFile, reply: Reply): Promise<Reading> {
  const text = clip(reply.text, 1000);
  if (reply.cutShort) {
    const advice = ['max_tokens', 'length'].includes(reply.cutShort) ? ' Raise model.maxTokens.' : '';
    const reason = `The model's reply was cut short (${clip(reply.cutShort, 60)}).${advice}`;
    return { text, calls: [], end: { result: 'unavailable', reason } };
  }
  const conclusion = reply.calls.find((call) => call.name === CONCLUDE) ?? conclusionIn(reply);
  if (reply.calls.length > 0 && !conclusion) return { text, calls: await recordsOf(file, reply.calls) };

  // A conclusion was reached without the results of any calls beside it, so those are not run.
  const calls = await recordsOf(file, conclusion ? [conclusion] : []);
  const verdict: Verdict = conclusion
    ? checkConclusion(file, withoutNulls(conclusion.arguments))
    : { rejected: 'The reply has neither a tool call nor a conclusion.' };
  if (!('rejected' in verdict)) {
    const reason = whatWasChecked(verdict.conclusion, file.evidence);
    return { text, calls, end: { result: 'accepted', reason, ...verdict } };
  }
  const rejected = clip(verdict.rejected, 1500);
  if (!file.turns.some((turn) => turn.rejected)) return { text, calls, rejected };
  const reason = `The model's conclusion was refused twice, so the rules' diagnosis stands. ${rejected}`;
  return { text, calls, rejected, end: { result: 'rejected', reason } };
}

/** Small models often write their conclusion out as JSON text, alone or in the form of a call. */
function conclusionIn({ text, calls }: Reply): Reply['calls'][number] | undefined {
  if (calls.length > 0) return undefined;
  try {
    const written = JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
    const given = written.name === CONCLUDE ? written.arguments : written;
    return 'cause' in given ? { name: CONCLUDE, arguments: given } : undefined;
  } catch {
    return undefined;
  }
}

/** Small models write null for an argument that they mean to leave out. */
function withoutNulls(given: unknown): unknown {
  return isObject(given) ? Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)) : given;
}

async function recordsOf(file: CaseFile, calls: Reply['calls']): Promise<ModelCall[]> {
  const records: ModelCall[] = [];
  let room = ARGUMENT_BYTES;
  // The first call past the limit is kept, to be refused for itself and the rest.
  for (const [index, call] of calls.slice(0, MAX_CALLS + 1).entries()) {
    const json = JSON.stringify(call.arguments ?? {});
    const fits = Buffer.byteLength(json) <= room;
    if (fits) room -= Buffer.byteLength(json);
    const record = {
      name: clip(call.name, 60),
      arguments: fits ? JSON.parse(json) : clip(json, 100),
      round: `model-${file.turns.length + 1}-${index + 1}`,
    };
    if (call.name === CONCLUDE) records.push(record);
    else if (index === MAX_CALLS) records.push({ ...record, refused: `Only ${MAX_CALLS} calls a turn are run.` });
    else if (!fits) records.push({ ...record, refused: 'The arguments are too long.' });
    else {
      const { request, refused } = await checkCall(file, { ...call, arguments: withoutNulls(call.arguments) });
      records.push({ ...record, request, refused: refused && clip(refused, 800) });
    }
  }
  return records;
}
