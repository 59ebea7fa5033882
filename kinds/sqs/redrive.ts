import * as z from 'zod';
import type { Action, Progress, RunContext } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import { named } from '../../shared/aws/names.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import type { Service } from '../../shared/config/service.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { clockTime, list } from '../../shared/rules/wording.ts';
import { clip, plural, span, whole } from '../../shared/text.ts';
import { finishesWork, isPoisoned, tellLetters } from './letters.ts';
import { lookAtQueue, type QueueLook } from './look.ts';
import { whyLettersWouldReturn } from './objections.ts';
import { redriveNeeds } from './redrive-needs.ts';
import { namedQueue, type QueueConfig, sharersOf } from './target.ts';

const WINDOW_MS = 15 * 60_000;
const FOLLOWED_MS = 3_600_000;
const UNDER_WAY = ['RUNNING', 'CANCELLING'];

type Config = ActionConfigOf<'sqs-redrive'>;

/** `after` is when the redrive before it began, or 0. The first that begins later is this one, whatever the clocks say. */
const parameters = z.object({ from: z.string(), to: z.array(z.string()), after: z.number() });

export function redriveAction(service: Service, queue: QueueConfig, config: Config): Action {
  // The queues that letters may go back to: only of these can the consumers be checked, and the rights be granted.
  const listed = (queue.deadLetterQueue ? sharersOf(service, queue) : dependenciesOfType(service, 'sqs')).map(
    ([, one]) => one,
  );
  const look = (one: QueueConfig, signal: AbortSignal) => {
    const window = { since: new Date(Date.now() - WINDOW_MS), now: new Date(), purpose: 'recheck' as const };
    return lookAtQueue({ service, config: one, deployed: false }, { ...window, signal });
  };
  return awsAction({
    needs: redriveNeeds(service, queue, listed, config),
    timeoutMs: FOLLOWED_MS,
    parameters,

    async decide(signal) {
      const sqs = await import('./client.ts');
      const own = await look(queue, signal);
      const dead = ownDeadLetterQueue(own);
      const [to, earlier] = await Promise.all([sqs.sourcesOf(dead, signal), sqs.redrivesOf(dead.arn, signal)]);
      const last = earlier.at(-1);
      demand(!UNDER_WAY.includes(last?.Status ?? ''), `A redrive of ${dead.name} is under way already.`);
      demand(own.data.deadLetters, `${dead.name} holds no dead letters.`);
      const nameOf = (one: QueueConfig) => namedQueue(one.queue).name;
      const unlisted = to.filter((name) => !listed.map(nameOf).includes(name));
      demand(
        unlisted.length === 0,
        `${dead.name} also takes the letters of ${list(unlisted)}, and SQS would send back all of them. To have every consumer checked first, list each such queue under ${service.name} with that deadLetterQueue.`,
      );
      const others = listed.filter((one) => one !== queue && to.includes(nameOf(one)));
      const looks = [own, ...(await Promise.all(others.map((one) => look(one, signal))))];
      for (const { data, partial } of looks) {
        demand(!partial, `Nothing shows that the consumer of ${data.name} is well. ${partial}.`);
        const reason = whyLettersWouldReturn(data);
        demand(!reason, `It is too soon: ${reason}.`);
      }
      const queues = to.length > 1 ? `the queues that they came from (${list(to)})` : own.state.name;
      return {
        summary: `Send the dead letters in ${dead.name} back to ${queues}`,
        target: dead.arn,
        parameters: { from: dead.arn, to, after: last?.startedAt ?? 0 },
        before: `${plural(own.data.deadLetters, 'dead letter')}${last ? `, last redriven at ${clockTime(last.startedAt)}` : ''}`,
        after: 'none, with each tried again',
        details: detailsOf(own, looks, config),
        undo: cannotUndo('Letters that were sent back mix with the other messages, and may be handled at once.'),
        sideEffects: [
          'Every letter is moved, however old, and so is any that arrives before the start.',
          'Each gets a new message id and comes out of its order. Work that failed half done is done again.',
        ],
      };
    },

    async act({ from }, { signal }) {
      const handle = await (await import('./client.ts')).startRedrive(from, config.perSecond, signal);
      return { result: 'running', handle };
    },

    follow,
  });
}

function ownDeadLetterQueue({ data, state, dead, partial }: QueueLook) {
  const [source] = data.letters?.sources ?? [];
  demand(
    !data.holdsLetters || !source,
    `${state.name} is the dead-letter queue of ${source}. List that queue, and give the action its name.`,
  );
  demand(
    state.deadLetterArn && !data.holdsLetters,
    `${state.name} has no redrive policy. SQS sends back only a queue's own dead letters, and not a function's or a topic's.`,
  );
  const own = named(state.deadLetterArn).name;
  demand(dead, partial ? `${partial}.` : `${own} could not be read.`);
  demand(dead.arn === state.deadLetterArn, `The dead-letter queue of ${state.name} is ${own}, not ${dead.name}.`);
  return dead;
}

function detailsOf(own: QueueLook, looks: readonly QueueLook[], { perSecond, keys }: Config): string[] {
  const { data, dead } = own;
  const untried = looks.filter((look) => !finishesWork(look.data)).map(({ state }) => state.name);
  const key = [dead, ...looks.map(({ state }) => state)].find((one) => one?.customerKey);
  const takes = perSecond && ((data.deadLetters ?? 0) / perSecond) * 1000;
  const lines = [
    `${tellLetters(data)}.`,
    untried.length > 0
      ? `The consumer of ${list(untried)} has not been seen to finish a message lately, so it is not known to work.`
      : `The consumer has finished ${plural(data.lately?.deleted ?? 0, 'message')} lately.`,
    isPoisoned(data) && 'Other messages were finished while these failed, so they may well come back.',
    takes
      ? `At ${perSecond} a second it takes about ${span(Math.max(takes, 1000))}${takes > FOLLOWED_MS ? ', which is longer than Pizarra follows it' : ''}.`
      : 'SQS sets the pace, up to 500 a second. Set perSecond to spare what is behind the consumer.',
    key && !keys?.length && `${key.name} has a KMS key of its own. Where Pizarra is deployed, give its ARN under keys.`,
  ];
  return lines.filter((line) => typeof line === 'string');
}

async function follow(
  { from, after }: z.infer<typeof parameters>,
  context: RunContext & { readonly handle?: string },
): Promise<Progress> {
  const tasks = await (await import('./client.ts')).redrivesOf(from, context.signal);
  const task = tasks.find(({ startedAt }) => startedAt > after);
  const running = { result: 'running', handle: context.handle } as const;
  if (!task) {
    if (isEarly(context)) return running;
    return context.handle
      ? { result: 'unknown', detail: 'SQS took the redrive, and does not list it.' }
      : { result: 'failed', detail: 'SQS lists no new redrive, so the call did not land.' };
  }
  const { Status = 'RUNNING', FailureReason, ApproximateNumberOfMessagesMoved: moved = 0 } = task;
  if (UNDER_WAY.includes(Status)) return running;
  if (Status === 'COMPLETED') return { result: 'succeeded', detail: `SQS sent back ${plural(moved, 'letter')}.` };
  const why = FailureReason ? ` (${clip(FailureReason, 300)})` : '';
  const ended = Status === 'CANCELLED' ? 'was cancelled' : `stopped${why}`;
  return {
    result: 'failed',
    detail: `The redrive ${ended} after moving ${whole(moved)}. The rest stay where they are.`,
  };
}
