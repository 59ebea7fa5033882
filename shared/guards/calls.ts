import { isObject } from '../alarms/fields.ts';
import { InputError } from '../errors.ts';
import { Fields } from './fields.ts';
import { refuseDeep } from './nesting.ts';

export interface ToolCall {
  readonly name: string;
  readonly arguments?: unknown;
  /** Without it, a repeated call cannot show that it made progress. */
  readonly result?: unknown;
}

/** A `ToolCall`, or a call, a result or a whole message as a model's provider or an agent framework records it. */
export type CallRecord = ToolCall | object;

const CALL_ID_KEYS = ['toolcallid', 'tooluseid', 'callid'];
/** What providers and frameworks call each part, as `plainKey` spells it. The first that is there counts. */
const KEYS = {
  name: ['name', 'toolname', 'tool', 'functionname', 'function'],
  arguments: ['arguments', 'argument', 'args', 'input', 'toolinput', 'toolkwargs', 'toolargs', 'params', 'parameters'],
  result: ['result', 'results', 'output', 'response', 'observation', 'tooloutput', 'toolresult', 'content', 'error'],
  id: [...CALL_ID_KEYS, 'id'],
  wrappedCall: ['function', 'custom', 'tooluse', 'functioncall', 'toolcall', 'action', 'tool'],
  wrappedResult: ['toolresult', 'functionresponse'],
  wrappedMessage: ['kwargs', 'data', 'message'],
  inResponse: ['choices', 'candidates', 'output', 'content'],
  inMessage: ['toolcalls', 'functioncall', 'content', 'parts'],
  kind: ['role', 'type', 'partkind', 'kind'],
};
const RESULT_KIND = /^tool$|^toolmessage$|(?:call|tool)_output$|(?:tool|function)[_-](?:result|return|response)$/i;
const MESSAGE_KIND = /^(?:assistant|user|system|developer|model|ai|human|message|request|response)$/;
const PROSE_KIND = /text$|thinking$|^(?:reasoning|mcp_list_tools|step-start)$/;

interface Found {
  name: string;
  arguments?: unknown;
  result?: unknown;
}

/** The calls in a list of records, in order, each with its result even if that was a record of its own. */
export function readCalls(records: readonly unknown[]): ToolCall[] {
  const reader = new CallReader();
  for (const [index, record] of records.entries()) {
    refuseDeep(record, `toolCalls.${index}`);
    if (!reader.read(record)) {
      throw new InputError(
        `toolCalls.${index}.name: give the tool's name, in {name, arguments, result} or as your model's provider records a call`,
      );
    }
  }
  return reader.calls;
}

class CallReader {
  readonly calls: Found[] = [];
  readonly #ids = new Set<unknown>();
  /** The calls that have no result yet. */
  readonly #byId = new Map<unknown, Found>();
  /** The unanswered calls of the model's last turn. A result with no id goes to the first of them. */
  #waiting = new Set<Found>();
  #answered = false;

  /** False for a record that is no call, result or message. */
  read(record: unknown): boolean {
    if (Array.isArray(record)) {
      // LangChain's step is a pair of an action and what it returned.
      const isStep = record.length === 2 && Fields.of(record[0]).has('toolinput');
      return isStep ? this.#call(Fields.of(record[0]), record[1]) : record.every((part) => this.read(part));
    }
    const fields = Fields.of(record);
    if (fields.text(['name']) && fields.has('arguments')) return this.#call(fields);
    const kind = fields.text(KEYS.kind) ?? '';
    const wrapped = fields.object(KEYS.wrappedCall);
    const wrappedResult = fields.object(KEYS.wrappedResult);
    const hasArguments = fields.first(KEYS.arguments) !== undefined;

    if (RESULT_KIND.test(kind) || fields.text(['role']) === 'function') {
      const whole = fields.object(KEYS.wrappedMessage) ?? fields;
      // With no call to answer, a record that names its tool is the call itself.
      if (!this.#answer(whole) && !this.#ids.has(whole.first(KEYS.id))) this.#call(whole);
      return true;
    }
    const isMessage = !fields.has('name') || fields.first(KEYS.inMessage) !== undefined;
    if ((MESSAGE_KIND.test(kind) && isMessage && !hasArguments) || fields.has('toolcalls'))
      return this.#message(fields);
    if (fields.text(['method']) === 'tools/call')
      return this.#call(Fields.of(fields.first(['params'])), undefined, fields);
    if (fields.text(KEYS.name)) {
      const isAnswer = !hasArguments && fields.first(CALL_ID_KEYS) !== undefined;
      return (isAnswer && this.#answerById(fields)) || this.#call(fields);
    }
    if (wrapped && this.#call(wrapped, (wrappedResult ?? fields).first(KEYS.result), fields)) return true;
    if (kind.endsWith('_call')) {
      // A tool that is built into the provider, such as web_search_call, has no name of its own.
      const given = fields.first(['action', 'queries', 'code', 'operation']);
      return this.#call(Fields.of({ name: kind, arguments: given }), fields.first(KEYS.result), fields);
    }
    if (wrappedResult) {
      this.#answer(wrappedResult);
      return true;
    }
    const inner = fields.first(KEYS.wrappedMessage);
    if (inner) return this.read(inner) || kind === 'constructor';
    if (this.#answerById(fields)) return true;
    const replies = fields.first(KEYS.inResponse, (value) => typeof value === 'object');
    if (replies && this.read(replies)) return true;
    return PROSE_KIND.test(kind) || fields.has('text') || fields.has('reasoningcontent');
  }

  #message(fields: Fields): true {
    const message = fields.object(KEYS.wrappedMessage) ?? fields;
    // LangChain lists a call under tool_calls, and again in the provider's own content.
    const parts = KEYS.inMessage.map((key) => [message.first([key]) ?? []].flat()).find((list) => list.length > 0);
    for (const part of parts ?? []) this.read(part);
    return true;
  }

  #call(fields: Fields, result?: unknown, outer = fields): boolean {
    const name = fields.text(KEYS.name);
    if (!name) return false;
    const call = {
      name,
      arguments: fields.first(KEYS.arguments),
      result: unwrapped(result ?? fields.first(KEYS.result)),
    };
    this.calls.push(call);
    const id = fields.first(KEYS.id) ?? outer.first(KEYS.id);
    if (id !== undefined) this.#ids.add(id);
    if (call.result !== undefined) return true;
    if (this.#answered) this.#waiting = new Set();
    this.#answered = false;
    this.#waiting.add(call);
    if (id !== undefined) this.#byId.set(id, call);
    return true;
  }

  #answerById(fields: Fields): boolean {
    const id = fields.first(KEYS.id);
    const call = this.#byId.get(id);
    if (!call || fields.first(KEYS.result) === undefined) return false;
    this.#byId.delete(id);
    return this.#settle(call, fields);
  }

  /** Without ids, results come in the order of their calls. */
  #answer(fields: Fields): boolean {
    if (this.#answerById(fields)) return true;
    if (fields.first(CALL_ID_KEYS) !== undefined) return false;
    const name = fields.text(KEYS.name);
    for (const call of this.#waiting) if (!name || call.name === name) return this.#settle(call, fields);
    return false;
  }

  #settle(call: Found, fields: Fields): true {
    call.result = unwrapped(fields.first(KEYS.result));
    this.#waiting.delete(call);
    this.#answered = true;
    return true;
  }
}

/** A result without the one content block that Anthropic, Bedrock and MCP put round it. */
function unwrapped(result: unknown): unknown {
  const isEnvelope = isObject(result) && Object.keys(result).every((key) => key === 'content' || key === 'isError');
  const blocks = isEnvelope ? result.content : result;
  const block: unknown = Array.isArray(blocks) && blocks.length === 1 ? blocks[0] : undefined;
  if (!isObject(block) || Object.keys(block).some((key) => !['type', 'text', 'json'].includes(key))) return result;
  return block.text ?? block.json ?? result;
}
