import type { CloudWatchClient } from '@aws-sdk/client-cloudwatch';
import { readingOptions } from '../../functions/aws/clients.ts';
import { statusOf } from '../../functions/aws/errors.ts';
import { codeOf, isNamed } from '../../shared/errors.ts';
import { despiteThrottling, isDenial, Turns } from '../aws-limits.ts';
import { gone, Skip } from './part.ts';
import { remembered } from './remember.ts';

/** One of AWS's APIs. Each rate is at most half of its limit, which the owner's deployments share. */
export interface Api<Client> {
  readonly Client: new (options: ReturnType<typeof readingOptions>) => Client;
  /** Besides the usual ones. */
  readonly options?: object;
  /** Its prefix in IAM. */
  readonly prefix: string;
  readonly perSecond: number;
  /** The calls that have a limit of their own. */
  readonly apart?: Readonly<Record<string, number>>;
  /** The IAM action, where that is not the call's name. */
  readonly action?: string;
}

/** A call that gave no answer. */
export class Unread extends Error {
  override readonly name = 'Unread';

  constructor(
    readonly action: string,
    readonly outcome: 'absent' | 'denied' | 'failed',
    cause: unknown,
  ) {
    // Never the error's own message: a parser's may quote the reply, and that may hold an environment value.
    super(outcome === 'denied' ? `the right ${action} is missing` : `${action} failed (${detailOf(cause)})`, { cause });
  }
}

/** The longest pauses after a throttled call. The SDK has tried three times before each. */
const THROTTLED_PAUSES_MS = [500, 1000, 2000, 4000, 8000];
const CALLS_A_REPORT = 100;

const nameOf = (error: unknown) => (error instanceof Error ? error.name : '');

function detailOf(error: unknown): string {
  const status = statusOf(error);
  // JavaScript's own names, as for a reply that cannot be parsed, would tell a person nothing.
  const name = /^(?:Syntax|Type)?Error$/.test(nameOf(error)) ? codeOf(error) : nameOf(error);
  return [name, status && `HTTP ${status}`].filter(Boolean).join(', ') || 'no usable answer';
}

function outcomeOf(error: unknown): Unread['outcome'] {
  if (isDenial(error)) return 'denied';
  return /NotFound|NonExistent|DoesNotExist/.test(nameOf(error)) ? 'absent' : 'failed';
}

/** Every call of one run: paced, retried while it is throttled, and noted if it fails. */
export class Calls {
  count = 0;
  /** The first failure of each IAM action. */
  readonly failures = new Map<string, Unread>();
  readonly #turns = new Turns();
  readonly #clients = remembered((api: Api<object>) => this.#create(api));

  constructor(private readonly progress: (text: string) => void) {}

  client<Client extends object>(api: Api<Client>): Client {
    return this.#clients(api) as Client;
  }

  #create(api: Api<object>): object {
    const client = new api.Client({ ...readingOptions(), ...api.options });
    // Every client has this shape, and the SDK's own name for it is in a package that Pizarra does not depend on.
    const { middlewareStack } = client as CloudWatchClient;
    const callIn = ({ commandName = '' }: { commandName?: string }) => commandName.replace(/Command$/, '');
    middlewareStack.add(
      (next, context) => (call) => this.#patiently(`${api.prefix}:${api.action ?? callIn(context)}`, () => next(call)),
      { step: 'initialize' },
    );
    // Inside the SDK's retries, so that each try waits its turn, and before the request is signed.
    middlewareStack.add(
      (next, context) => async (call) => {
        await this.#turn(api, callIn(context));
        if (++this.count % CALLS_A_REPORT === 0) this.progress(`  ${this.count} calls so far`);
        return next(call);
      },
      { step: 'finalizeRequest' },
    );
    return client;
  }

  #turn({ prefix, perSecond, apart = {} }: Api<object>, call: string): Promise<void> {
    const key = call in apart ? `${prefix}:${call}` : prefix;
    return this.#turns.waitFor(key, { limit: apart[call] ?? perSecond, interval: 1000 });
  }

  async #patiently<Result>(action: string, send: () => Promise<Result>): Promise<Result> {
    // At random, so that calls which were throttled together do not come back together.
    const pauses = THROTTLED_PAUSES_MS.map((longest) => Math.random() * longest);
    try {
      return await despiteThrottling(pauses, send);
    } catch (error) {
      const unread = new Unread(action, outcomeOf(error), error);
      if (unread.outcome !== 'absent' && !this.failures.has(action)) this.failures.set(action, unread);
      throw unread;
    }
  }
}

export const isUnread = (error: unknown): error is Unread => isNamed(error, 'Unread');

/** Gives nothing for what is not there or cannot be read. */
export function optional<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => (isUnread(error) || error instanceof Skip ? undefined : Promise.reject(error)));
}

/** Gives nothing for what cannot be read, since an alarm's dimensions are enough to watch it. */
export function unlessGone<Result>(label: string, work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => {
    if (!isUnread(error)) throw error;
    if (error.outcome === 'absent') throw gone(label);
    return undefined;
  });
}

/** The items of every page. */
export async function itemsOf<Page, Item>(
  pages: AsyncIterable<Page>,
  pick: (page: Page) => readonly Item[] | undefined,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages) items.push(...(pick(page) ?? []));
  return items;
}

/** For the calls that the SDK has no paginator for. */
export async function* pagesOf<Page extends { NextToken?: string }>(read: (NextToken?: string) => Promise<Page>) {
  let token: string | undefined;
  do {
    const page = await read(token);
    yield page;
    token = page.NextToken;
  } while (token);
}
