import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand } from '../../functions/actions/aws-action.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import { reasonOf } from '../../functions/aws/errors.ts';
import type { Right } from '../../shared/aws/needs.ts';
import { type Evidence, ofKind } from '../../shared/evidence/evidence.ts';
import { alongside, totalOf } from '../../shared/metrics/totals.ts';
import { whole } from '../../shared/text.ts';
import { describeReservation, readReservation, reserving } from './reservation.ts';
import { type LambdaTarget, onFunction } from './target.ts';
import { undoRaise } from './undo-raise.ts';

/** Lambda refuses a reservation that leaves the account less than this. */
const UNRESERVED_FLOOR = 100;
const MARGIN = 1.5;
const RECENT_POINTS = 10;

/** The newest points of one of the function's counts, where the incident read it. */
function recent(evidence: readonly Evidence[], service: string, name: string) {
  return ofKind(evidence, 'metrics')
    .flatMap(({ data }) => data.series)
    .find(
      (one) =>
        one.component === service && one.namespace === 'AWS/Lambda' && one.name === name && one.statistic === 'Sum',
    )
    ?.points.slice(-RECENT_POINTS);
}

/** If `from` serves one call in four, all of them need four times as much. With no call served, nothing says how much. */
function enough(from: number, evidence: readonly Evidence[], service: string): number {
  const throttles = recent(evidence, service, 'Throttles') ?? [];
  const served = alongside(recent(evidence, service, 'Invocations') ?? [], throttles).filter(([, calls]) => calls > 0);
  if (from === 0 || served.length === 0) return Number.POSITIVE_INFINITY;
  const demands = served.map((point) => 1 + totalOf(alongside(throttles, [point])) / point[1]);
  return Math.ceil(from * Math.max(2, MARGIN * Math.max(...demands)));
}

/** The size is worked out once, from the incident's metrics. At the start, only the limits are checked again. */
export function raiseConcurrencyAction(service: string, target: LambdaTarget, max: number): Action {
  const raise = (wanted: (from: number) => number) =>
    raiseTo(service, { ...target, qualifier: undefined, label: target.name }, max, wanted);
  return {
    ...raise(() => max),
    plan: (context) => raise((from) => enough(from, context.evidence, service)).plan(context),
    start: (plan, context) => raise(() => Number(plan.parameters.to)).start(plan, context),
  };
}

function raiseTo(service: string, target: LambdaTarget, max: number, wanted: (from: number) => number): Action {
  const { name } = target;
  const reads: Right[] = [
    onFunction(target, 'lambda:GetFunctionConfiguration', 'lambda:GetFunctionConcurrency'),
    { actions: ['lambda:GetAccountSettings'], resources: ['*'] },
  ];
  const needs = {
    plan: { rights: reads },
    run: { rights: [...reads, onFunction(target, 'lambda:PutFunctionConcurrency')] },
  };
  return awsAction({
    needs,
    ...reserving(target),
    reverse: (done) => undoRaise(target, needs, done),

    async decide(signal) {
      const lambda = await import('./client.ts');
      const { arn, reserved: from } = await readReservation(target, signal);
      demand(
        from !== undefined,
        `${name} reserves no concurrency, so the limit that it meets is the account's. A reservation would only cap it.`,
      );
      demand(from < max, `${name} already reserves ${whole(from)}, and the action's max is ${whole(max)}.`);
      // Lambda keeps to the floor itself, so not knowing it risks only a refusal.
      const account = await lambda.accountConcurrency(target, signal).catch(reasonOf);
      const spare = typeof account === 'string' ? max : account.unreserved - UNRESERVED_FLOOR;
      demand(
        spare > 0,
        `The account's limit leaves no concurrency to reserve: ${UNRESERVED_FLOOR} must stay unreserved. Ask for more in Service Quotas.`,
      );
      const needed = wanted(from);
      const to = Math.min(needed, max, from + spare);
      const bound =
        to === max ? "the action's max" : `all that the account can spare, as ${UNRESERVED_FLOOR} must stay unreserved`;
      return {
        summary: `Raise the reserved concurrency of the Lambda function ${name} from ${whole(from)} to ${whole(to)}`,
        target: arn,
        parameters: { from, to },
        before: describeReservation(from),
        after: describeReservation(to),
        details: [
          to === needed
            ? 'That covers the calls that were throttled, with room to spare.'
            : `That is ${bound}.${Number.isFinite(needed) ? ` The calls that were throttled suggest ${whole(needed)}, so some may still be.` : ''}`,
          typeof account === 'string'
            ? `The account's limit could not be read (${account}). Lambda refuses if fewer than ${UNRESERVED_FLOOR} would stay unreserved.`
            : `The account's other functions are left ${whole(account.unreserved - (to - from))} to share, of ${whole(account.unreserved)} now.`,
        ],
        undo: canUndo(`Set the reserved concurrency back to ${whole(from)}.`),
        sideEffects: [
          ...(from === 0
            ? [
                'A reservation of 0 is how a function is switched off, so someone may have meant it. Ask before you approve.',
              ]
            : []),
          'Whatever the function calls gets more load at once. The reservation may have been set to protect it.',
          'It applies to every version and alias. A deployment that changes the reservation overrides it.',
        ],
      };
    },

    vet({ from }, { evidence }) {
      const throttles = recent(evidence, service, 'Throttles');
      demand(
        from === 0 || !throttles || totalOf(throttles) > 0,
        `Lambda is not throttling ${name}, so more concurrency would not help.`,
      );
    },
  });
}
