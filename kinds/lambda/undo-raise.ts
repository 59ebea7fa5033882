import type { Action, Done } from '../../functions/actions/action.ts';
import { awsUndo, demandAsLeft } from '../../functions/actions/aws-undo.ts';
import { whole } from '../../shared/text.ts';
import { describeReservation, readReservation, reserving } from './reservation.ts';
import type { LambdaTarget } from './target.ts';

export function undoRaise(target: LambdaTarget, needs: Action['needs'], done: Done): Action {
  const steps = reserving(target);
  return awsUndo(done, {
    ...steps,
    needs,

    async decide(signal) {
      const { from: to, to: from } = steps.parameters.parse(done.parameters);
      const { arn, reserved } = await readReservation(target, signal);
      const [left, before] = [describeReservation(from), describeReservation(to)];
      demandAsLeft(target.name, { before, left, now: describeReservation(reserved) });
      return {
        summary: `Lower the reserved concurrency of the Lambda function ${target.name} back from ${whole(from)} to ${whole(to)}`,
        target: arn,
        parameters: { from, to },
        before: left,
        after: before,
        details: [],
        sideEffects: [
          to === 0
            ? 'A reservation of 0 switches the function off: every call is throttled.'
            : `Calls beyond ${whole(to)} at once are throttled again, for every version and alias.`,
        ],
      };
    },
  });
}
