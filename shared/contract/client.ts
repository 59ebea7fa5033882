import * as z from 'zod';
import { auditSchema, entrySchema } from '../blackboard/entry.ts';
import { receiptSchema } from '../incident/records.ts';
import { incidentSchema, incidentSummarySchema } from './incident.ts';
import {
  type DecisionRequest,
  deliverySchema,
  type investigateRequestSchema,
  type ListQuery,
  type noteRequestSchema,
  probeTrialSchema,
  refusalSchema,
  sessionSchema,
  unheardSchema,
  unmatchedAlarmSchema,
} from './routes.ts';

/** The API answered, and said no. The message is its own, fit to show. */
export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Connection {
  /** What `/api/...` is appended to. */
  readonly url: string;
  /** Adds the caller's credentials. */
  readonly fetch: (url: string, init: RequestInit) => Promise<Response>;
}

export type ApiClient = ReturnType<typeof createClient>;

/** The API as the command line and the console call it. */
export function createClient(connection: Connection) {
  async function send(method: 'GET' | 'POST', path: string, body?: unknown): Promise<Response> {
    const response = await connection.fetch(connection.url + path, {
      method,
      headers: body === undefined ? {} : { 'Content-Type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    if (response.ok) return response;
    const refusal = refusalSchema.safeParse(await response.json().catch(() => undefined));
    throw new ApiError(response.status, refusal.data?.error ?? `The API answered ${response.status}.`);
  }
  const get = async <Value>(path: string, schema: z.ZodType<Value>) =>
    schema.parse(await (await send('GET', path)).json());
  const post = async <Value>(path: string, body: unknown, schema: z.ZodType<Value>) =>
    schema.parse(await (await send('POST', path, body)).json());
  const about = (id: string, part = '') => `/api/incidents/${encodeURIComponent(id)}${part}`;

  /** One page, newest first. Pass `next` as `before` for the following one. */
  async function list(query: Partial<ListQuery> = {}) {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const response = await send(
      'GET',
      `/api/incidents?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`,
    );
    const incidents = z.array(incidentSummarySchema).parse(await response.json());
    return { incidents, next: response.headers.has('Link') ? incidents.at(-1)?.id : undefined };
  }

  return {
    get,
    post,
    list,
    session: () => get('/api/session', sessionSchema),
    deliverAlarm: (payload: unknown) => post('/api/alarms', payload, deliverySchema),
    unmatchedAlarms: () => get('/api/alarms/unmatched', z.array(unmatchedAlarmSchema)),
    unheard: () => get('/api/unheard', unheardSchema),
    testChannels: (services?: readonly string[]) => post('/api/notices/test', { services }, z.array(receiptSchema)),
    check: (service: string) =>
      post(`/api/services/${encodeURIComponent(service)}/check`, {}, z.array(probeTrialSchema)),
    investigate: (request: z.input<typeof investigateRequestSchema>) => post('/api/incidents', request, incidentSchema),
    incident: (id: string) => get(about(id), incidentSchema),
    log: (id: string) => get(about(id, '/log'), z.array(entrySchema)),
    audit: (id: string) => get(about(id, '/audit'), auditSchema),
    report: async (id: string) => (await send('GET', about(id, '/report'))).text(),
    decide: (id: string, request: DecisionRequest) => post(about(id, '/decision'), request, incidentSchema),
    followUp: (id: string, action?: string) => post(about(id, '/follow-up'), { action }, incidentSchema),
    undo: (id: string) => post(about(id, '/undo'), {}, incidentSchema),
    takeOver: (id: string, holdFor?: string) => post(about(id, '/takeover'), { holdFor }, incidentSchema),
    release: (id: string, holder?: string) => post(about(id, '/release'), { holder }, incidentSchema),
    addNote: (id: string, note: z.input<typeof noteRequestSchema>) => post(about(id, '/notes'), note, incidentSchema),
  };
}
