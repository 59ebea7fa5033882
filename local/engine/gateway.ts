import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';

/** An error as an AWS service would send it. */
export class ServiceError extends Error {
  constructor(
    readonly type: string,
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

/** Answers one call of AWS's JSON protocol. */
export type Operate = (operation: string, input: Record<string, unknown>) => Promise<unknown>;

/** One call, such as `PutItem` of the service `DynamoDB_20120810`. */
export interface Call {
  readonly service: string;
  readonly operation: string;
  readonly input: Record<string, unknown>;
}

export interface Reply {
  readonly status: number;
  readonly body: unknown;
}

export type Answer = (call: Call) => Promise<Reply>;

interface SdkRequest {
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
}

/** Answers as AWS's JSON protocol does, errors too. */
export function gatewayTo(services: Readonly<Record<string, Operate>>): Answer {
  return async ({ service, operation, input }) => {
    // A caller must not be able to keep the event loop to itself, as it could not over a network.
    await nextTurn();
    try {
      const operate = services[service];
      if (!operate) throw new ServiceError('UnknownOperationException', `${service} does not run locally.`);
      return { status: 200, body: await operate(operation, input) };
    } catch (error) {
      const { type, status } = error instanceof ServiceError ? error : { type: 'InternalServerError', status: 500 };
      return { status, body: { __type: type, message: messageOf(error) } };
    }
  };
}

/** Options with which an SDK client's calls stay in this process. There is no port for anyone else to reach. */
export function clientOptionsFor(answer: Answer) {
  return {
    endpoint: 'http://127.0.0.1',
    region: 'us-east-1',
    cacheMiddleware: true,
    credentials: { accessKeyId: 'local', secretAccessKey: 'local' },
    signer: { sign: async <Request>(request: Request) => request },
    requestHandler: {
      async handle({ headers, body = '{}' }: SdkRequest) {
        const [service = '', operation = ''] = (headers['x-amz-target'] ?? '').split('.');
        const input = JSON.parse(typeof body === 'string' ? body : new TextDecoder().decode(body));
        const reply = await answer({ service, operation, input });
        return { response: { statusCode: reply.status, headers: {}, body: Buffer.from(JSON.stringify(reply.body)) } };
      },
    },
  };
}
