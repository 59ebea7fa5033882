import { wasTurnedDown } from '../../functions/aws/errors.ts';
import type { Call, Gate } from '../../functions/aws/fence.ts';
import { despiteThrottling, isDenial, isThrottle, Turns } from '../aws-limits.ts';

const READS = /^(Describe|Get|List|Filter|Lookup)/;

const TRAIL = 'cloudtrail:LookupEvents';
/** The calls that ask about a time, and how many a second. Each is below AWS's quota, which the account's tools share. */
const RATES: Record<string, number> = {
  [TRAIL]: 1.8,
  'logs:FilterLogEvents': 4.5,
  'cloudwatch:DescribeAlarmHistory': 15,
  'cloudwatch:GetMetricData': 40,
};
/** For all other calls to one service together. The lowest of their quotas is 9. */
const USUAL_RATE = 8;

/** The pauses after a throttled call. The SDK has tried three times before each, and all fit within a probe's 20 s. */
const THROTTLED_PAUSES_MS = [250, 500, 1000, 2000];
const TRAIL_TRIES = 3;

/** The right that a call takes, which is mostly its own name. */
function actionOf({ service, operation }: Call): string {
  if (service === 'apigateway' && operation.startsWith('Get')) return 'apigateway:GET';
  return `${service === 'monitoring' ? 'cloudwatch' : service}:${operation}`;
}

/** How one action has fared in one Region. */
interface Standing {
  hasAnswered: boolean;
  readonly faults: unknown[];
  /** It was still throttled after the last pause. Until a call gets through, the next ones are tried only once. */
  isChoked: boolean;
}

/** Ends early once another call has found that waiting does not help. */
function* pausesOf(standing: Standing) {
  for (const pause of THROTTLED_PAUSES_MS) if (!standing.isChoked) yield pause;
}

/** The gate for a backtest's calls to AWS. It lets only reads through, paces them, and notes those that leave gaps. */
export class Reads {
  readonly denied = new Set<string>();
  /** The actions that failed for another reason than a missing right or a missing resource. */
  readonly failed = new Set<string>();
  readonly #turns = new Turns();
  readonly #standings = new Map<string, Standing>();
  readonly #replies = new Map<string, unknown>();

  readonly gate: Gate = async <Reply>(call: Call, send: () => Promise<Reply>) => {
    const action = actionOf(call);
    if (!READS.test(call.operation)) throw new Error(`A backtest only reads, so ${action} was not called`);
    if (action in RATES) return this.#read(action, call, send);
    // Each incident of a service asks for the same lists, such as its deployments.
    const key = JSON.stringify(call);
    if (!this.#replies.has(key)) this.#replies.set(key, await this.#read(action, call, send));
    return this.#replies.get(key) as Reply;
  };

  async #read<Reply>(action: string, call: Call, send: () => Promise<Reply>): Promise<Reply> {
    const standing = this.#standingOf(action, call);
    // CloudTrail sets the pace of a run, and what it refuses for one incident it refuses for all.
    if (action === TRAIL && !standing.hasAnswered && standing.faults.length >= TRAIL_TRIES) throw standing.faults[0];

    try {
      const reply = await despiteThrottling(pausesOf(standing), async () => {
        await this.#turn(action, call);
        return send();
      });
      Object.assign(standing, { hasAnswered: true, isChoked: false });
      return reply;
    } catch (error) {
      if (isThrottle(error)) {
        standing.isChoked = true;
        this.failed.add(action);
        // Under another name, or the probes that wait out a throttle would begin to wait again.
        throw new Error(`AWS kept throttling ${action}`, { cause: error });
      }
      standing.faults.push(error);
      if (isDenial(error)) this.denied.add(action);
      else if (!wasTurnedDown(error)) this.failed.add(action);
      throw error;
    }
  }

  #standingOf(action: string, { region }: Call): Standing {
    const key = `${action} ${region}`;
    const standing = this.#standings.get(key) ?? { hasAnswered: false, faults: [], isChoked: false };
    this.#standings.set(key, standing);
    return standing;
  }

  #turn(action: string, { service, region }: Call): Promise<void> {
    const key = `${action in RATES ? action : service} ${region}`;
    return this.#turns.waitFor(key, { limit: 1, interval: 1000 / (RATES[action] ?? USUAL_RATE) });
  }
}
