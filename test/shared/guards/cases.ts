import { createHash } from 'node:crypto';

// Made up for these tests, and labelled by a model.
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).flat();
const call = (name, args, result = undefined) => ({ name, arguments: args, result });
const date = (n) => new Date(Date.UTC(2026, 4, 9, 7, 0, n * 7));
const iso = (n) => date(n).toISOString();
const hex = (n, length = 16) => createHash('sha256').update(String(n)).digest('hex').slice(0, length);
const uuid = (n) => hex(n, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const rows = (from, to) => times(to - from, (n) => ({ sku: `A${from + n}`, title: `Item ${hex(from + n, 4)}` }));
const same = (result) => times(12, (n) => call('get', { url: '/stock' }, result(n)));

export const LOOPS = {
  'an ISO time in the error': same((n) => `${iso(n)} upstream said 502`),
  'an HTTP date in the headers': same((n) => ({ status: 200, headers: { date: date(n).toUTCString() }, body: 'Hi' })),
  'a syslog time': same((n) => `May  9 07:00:${10 + n} gw: stock is locked`),
  'epoch milliseconds in a field': same((n) => ({ state: 'locked', ts: date(n).getTime() })),
  'epoch seconds in the text': same((n) => `[${date(n).getTime() / 1000}] permission denied`),
  'a request id in a field': same((n) => ({ message: 'Try later', requestId: uuid(n) })),
  'a request id in the text': same((n) => `AccessDenied (Request ID: ${hex(n).toUpperCase()})`),
  'an unlabelled id in an error': same((n) => `Internal error, quote ${uuid(n)} to support`),
  'an attempt counter': same((n) => `Attempt ${n + 1}: the stock is locked`),
  'a counter in a field': same((n) => ({ error: 'busy', retries: n, retry_after: 30 - n })),
  'a latency': same((n) => ({ hits: [], took_ms: 11 + n })),
  'a duration in the text': same((n) => `Timed out after ${30_001 + n} ms`),
  'a time in a list of errors': same((n) => ({ errors: [{ message: 'Unauthorized', time: iso(n) }] })),
  'a result given as JSON text': same((n) => JSON.stringify({ code: 'LOCKED', trace_id: hex(n) })),
  'a numbered request': same((n) => `request ${1000 + n} failed: 403 Forbidden`),
  'a process id': same((n) => `app[${300 + n}]: connection refused`),
  'an id beside an error': same((n) => ({ id: uuid(n), error: { code: 403, message: 'Forbidden' } })),
  'an id before the text': same((n) => `[${uuid(n)}] still locked`),
  'one row that is stamped anew': same((n) => [{ state: 'locked', checked_at: iso(n) }]),
  'a comment in SQL': times(12, (n) => call('sql', { query: `SELECT 1 /* ${iso(n)} */` })),
  'a request id in a header': times(12, (n) => call('http', { url: '/a', headers: { 'X-Request-Id': uuid(n) } }, 'ok')),
  'a wait that counts down': same((n) => `429: please wait ${60 - n} seconds`),
  'guessed ids that all fail': times(12, (n) => call('order', { id: n }, `${iso(n)} not found`)),
  'a nonce, and no results': times(12, (n) => call('search', { q: 'tides', nonce: hex(n) })),
  'a cache buster in the address': times(12, (n) => call('get', { url: `/stock?sku=1&_=${date(n).getTime()}` })),
  'one mail under new keys': times(12, (n) => call('mail', { to: 'a@example.com', idempotencyKey: uuid(n) }, 'Sent')),
  'a time in the arguments': times(12, (n) => call('sql', { query: 'SELECT 1', timestamp: iso(n) })),
  'rephrased searches that find nothing': times(12, (n) => call('find', { q: `try ${hex(n)}` }, { hits: [], took: n })),
  'two calls in turn, both stamped': times(6, (n) => [
    call('login', {}, `${iso(n)} welcome`),
    call('get', { url: '/admin' }, `${iso(n)} 403`),
  ]),
  'a date in words': same((n) => `May 9, 2026 at 07:${10 + n} AM: locked`),
  'epoch seconds at the end': same((n) => `locked ${date(n).getTime() / 1000}`),
  'a time since the start': same((n) => `running for ${n}m${n}s`),
  'a bare count after a refusal': same((n) => `403 Forbidden (${n})`),
  'a count and a token under unknown keys': same((n) => ({ error: 'Denied', strikes: n, edge: `k${hex(n)}` })),
  'a port that changes': same((n) => `10.0.0.2:${40_000 + n * 17}: connection refused`),
  'a numbered attempt in the query': times(12, (n) => call('search', { q: `tides (attempt ${n})` })),
  'ever longer waits between': times(12, (n) => [call('get', {}, '403'), call('sleep', { seconds: 2 ** n }, 'ok')]),
  'new thoughts between': times(12, (n) => [call('get', {}, 'locked'), call('think', { idea: hex(n) })]),
  'one more row each time': times(12, (n) => call('list', { limit: 10 + n }, rows(0, 10 + n))),
  'a growing LIMIT in SQL': times(12, (n) => call('sql', `SELECT * FROM stock LIMIT ${10 * (n + 1)}`)),
  'a limit that doubles without end': times(12, (n) => call('logs', { app: 'shop', max_lines: 2 ** n })),
  'a growing tail between other work': times(8, (n) => [
    call('shell', { command: `tail -n ${50 + n} app.log` }, times(50 + n, (line) => `line ${hex(line)}`).join('\n')),
    call('think', { thought: `Idea ${hex(n)}` }),
  ]),
};

export const HONEST = {
  'pages by number': times(12, (n) =>
    call('list', { page: n, limit: 5 }, { at: iso(n), rows: rows(n * 5, n * 5 + 5) }),
  ),
  'pages by cursor, with no results': times(12, (n) => call('list', { cursor: uuid(n), limit: 50 })),
  'pages by offset in SQL': times(12, (n) => call('sql', `SELECT * FROM stock LIMIT 50 OFFSET ${n * 50}`)),
  'pages by time, of a flat series': times(12, (n) => call('series', { since: iso(n) }, [{ time: iso(n), value: 0 }])),
  'pages that grow, from a cursor that the tool keeps': times(9, (n) =>
    call('next', { limit: 5 + n }, rows(n * 20, n * 21 + 5)),
  ),
  'a limit widened three times': [10, 50, 200, 1000].map((limit) => call('list', { limit }, rows(0, limit))),
  'a poll that advances': times(12, (n) => call('status', { job: 7 }, { percent: n * 8, checkedAt: iso(n) })),
  'a poll that advances in words': times(12, (n) => call('status', { job: 7 }, `${iso(n)} copied ${n} of 12 files`)),
  'a test run that advances': times(12, (n) => call('status', {}, { passed: n * 9, failed: 1, elapsed: n })),
  'a queue that is drained': times(12, (n) => call('receive', {}, { id: uuid(n), body: 'resize', sentAt: iso(n) })),
  'dead letters that are drained': times(12, (n) => call('receive', {}, { id: uuid(n), error: 'timeout' })),
  'results given as hashes': times(12, (n) => call('next', {}, hex(n, 64))),
  'a clock that is read': times(5, (n) => call('now', {}, iso(n))),
  'new lines of a quiet log': times(6, (n) => call('follow', {}, [{ time: iso(n), message: 'heartbeat' }])),
  'writes with stamped receipts': times(12, (n) => call('save', { sku: n }, { ok: true, requestId: uuid(n) })),
  'writes with receipts in words': times(12, (n) => call('save', { sku: n }, `Saved at ${iso(n)}`)),
  'slots that are booked': times(12, (n) => call('book', { room: 'Focus', start: iso(n * 600) }, 'ok')),
  'readings that are stored': times(12, (n) => call('put_metric', { timestamp: iso(n * 600), value: 0 }, 'ok')),
  'requests that are approved': times(12, (n) => call('approve_request', { requestId: uuid(n), by: 'ops' }, 'ok')),
  'files whose times are read': times(12, (n) => call('stat', { file: `${n}.txt` }, { size: 0, modified: iso(n) })),
  'orders that have all shipped': times(12, (n) => call('order', { id: n }, { state: 'shipped', updatedAt: iso(n) })),
  'sites whose speed is measured': times(12, (n) => call('ping', { host: `web${n}` }, { up: 'yes', latency: 20 + n })),
  'thumbnails of growing sizes': times(9, (n) => call('resize', { file: 'a.png', size: 100 + n * 20 }, 'Saved')),
  'frames of a film': times(9, (n) => call('frame', { film: 'a.mp4', timestamp: n * 10 }, 'Saved')),
  'tickets about errors': times(9, (n) => call('next_ticket', {}, `Ticket #${100 + n}: login error`)),
  'a counter that is raised': times(9, (n) => call('increment', { key: 'a' }, { key: 'a', counter: n })),
  'ids that are made': times(9, (n) => call('create', {}, { ids: [uuid(n)], kind: 'draft' })),
  'writes that say they had no error': times(9, (n) => ({ ...call('save', { sku: n }), error: false })),
  'mails that all get one label': times(9, (n) => call('classify', { mailId: n }, { label: 'spam' })),
  'a sweep of a parameter': times(9, (n) => call('evaluate', { k: n + 1 }, { accuracy: 0.7 + n / 100 })),
  'five retries with longer waits, and then success': times(6, (n) => [
    call('sleep', { seconds: 2 ** n }),
    call('get', {}, n < 5 ? '503 Unavailable' : 'Hello'),
  ]),
  'an import that advances past one error': same((n) => ({ error: 'Row A7 not found', imported: n * 50 })),
  'an import that says so in words': same((n) => `${n * 50} rows, 1 not found`),
  'an error rate that is watched': same((n) => `error rate: ${n / 10}`),
  'edits until a test passes': times(12, (n) => [
    call('edit', { text: hex(n) }, 'ok'),
    call('test', {}, n < 11 ? 'Error: not found' : 'passed'),
  ]),
  'commands that print nothing': times(9, (n) => call('bash', { command: `touch ${n}` }, { exit_code: 0, stdout: '' })),
  'writes that answer nothing': times(9, (n) => call('putItem', { sku: n }, {})),
  'two retries, and then success': [0, 1, 2].map((n) => call('get', { attempt: n }, n < 2 ? `${iso(n)} 503` : 'Hello')),
};

/** Each gives the records of one call to `read`, with its arguments and its result. */
export const SHAPES = {
  'OpenAI chat, with the result beside it': (id, args, result) => [
    { id, type: 'function', function: { name: 'read', arguments: JSON.stringify(args) }, result },
  ],
  'OpenAI chat messages': (id, args, content) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id, function: { name: 'read', arguments: JSON.stringify(args) } }],
    },
    { role: 'tool', tool_call_id: id, name: 'read', content },
  ],
  'OpenAI functions': (_id, args, content) => [
    { role: 'assistant', function_call: { name: 'read', arguments: JSON.stringify(args) } },
    { role: 'function', name: 'read', content },
  ],
  'OpenAI responses': (id, args, output) => [
    { type: 'reasoning', id: `rs_${id}`, summary: [] },
    { type: 'function_call', id: `fc_${id}`, call_id: id, name: 'read', arguments: JSON.stringify(args) },
    { type: 'function_call_output', call_id: id, output },
  ],
  'Anthropic blocks': (id, input, content) => [
    { type: 'tool_use', id, name: 'read', input },
    { type: 'tool_result', tool_use_id: id, content },
  ],
  'Anthropic messages': (id, input, text) => [
    {
      role: 'assistant',
      content: [
        { type: 'text', text: 'Let me see.' },
        { type: 'tool_use', id, name: 'read', input },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: [{ type: 'text', text }] }] },
  ],
  'Bedrock Converse': (toolUseId, input, text) => [
    { role: 'assistant', content: [{ text: 'Let me see.' }, { toolUse: { toolUseId, name: 'read', input } }] },
    { role: 'user', content: [{ toolResult: { toolUseId, content: [{ text }], status: 'success' } }] },
  ],
  'Bedrock Converse, paired': (toolUseId, input, json) => [
    { toolUse: { toolUseId, name: 'read', input }, toolResult: { toolUseId, content: [{ json }] } },
  ],
  Gemini: (_id, args, response) => [
    { role: 'model', parts: [{ functionCall: { name: 'read', args } }] },
    { role: 'user', parts: [{ functionResponse: { name: 'read', response } }] },
  ],
  'Gemini in Python': (_id, args, response) => [
    { function_call: { name: 'read', args }, function_response: null, text: null },
    { function_call: null, function_response: { name: 'read', response }, text: null },
  ],
  'LangChain messages': (id, args, content) => [
    { type: 'ai', name: null, content: '', tool_calls: [{ type: 'tool_call', id, name: 'read', args }] },
    { type: 'tool', name: 'read', tool_call_id: id, content },
  ],
  'LangChain, serialized': (id, args, content) => [
    {
      lc: 1,
      type: 'constructor',
      id: ['AIMessage'],
      kwargs: { content: '', tool_calls: [{ id, name: 'read', args }] },
    },
    { lc: 1, type: 'constructor', id: ['ToolMessage'], kwargs: { tool_call_id: id, content } },
  ],
  'LangChain steps in Python': (_id, args, seen) => [[{ tool: 'read', tool_input: args, log: '' }, seen]],
  'LangChain steps in JavaScript': (_id, toolInput, observation) => [
    { action: { tool: 'read', toolInput }, observation },
  ],
  'the AI SDK': (toolCallId, input, output) => [
    { type: 'tool-call', toolCallId, toolName: 'read', input },
    { type: 'tool-result', toolCallId, toolName: 'read', input, output },
  ],
  MCP: (id, args, text) => [
    { jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'read', arguments: args } },
    { jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } },
  ],
  "OpenAI's whole completions": (id, args, content) => [
    {
      object: 'chat.completion',
      choices: [{ message: { role: 'assistant', tool_calls: [{ id, function: { name: 'read', arguments: args } }] } }],
    },
    { role: 'tool', tool_call_id: id, content },
  ],
  "OpenAI's whole responses": (id, args, output) => [
    { object: 'response', text: {}, output: [{ type: 'function_call', call_id: id, name: 'read', arguments: args }] },
    { type: 'function_call_output', call_id: id, output },
  ],
  "Bedrock's whole responses": (toolUseId, input, text) => [
    { output: { message: { role: 'assistant', content: [{ toolUse: { toolUseId, name: 'read', input } }] } } },
    { reasoningContent: { reasoningText: { text: 'Let me see.' } } },
    { toolResult: { toolUseId, content: [{ text }] } },
  ],
  "Gemini's whole responses": (_id, args, response) => [
    { candidates: [{ content: { role: 'model', parts: [{ functionCall: { name: 'read', args } }] } }] },
    { functionResponse: { name: 'read', response } },
  ],
  'other words': (_id, parameters, output) => [{ tool_name: 'read', parameters, output }],
};
