import * as z from 'zod';
import { type Action, type Actions, required } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import type { Named } from '../../shared/aws/names.ts';
import { BEYOND_A_REBOOT, describeStatus, faultIn, passesChecks } from './faults.ts';
import { instanceOf, onInstance, READ_STATUS } from './target.ts';

const EFFECTS = {
  reboot: [
    'Whatever runs on it is down for some minutes, and comes back only if it starts at boot.',
    'If it has not shut down after four minutes, EC2 resets it, and what it had not written is lost.',
  ],
  start: ['Someone may have stopped it on purpose.', 'It gets a new public address, unless that is an Elastic IP.'],
};

const NO_UNDO = {
  reboot: 'A reboot changes no setting to put back, and what was in memory is gone.',
  start: 'Stopping the instance again would be an outage, so that is left to a person.',
};

function rebootAction(instance: Named): Action {
  const { name } = instance;
  return awsAction({
    needs: {
      plan: { rights: [READ_STATUS] },
      run: { rights: [READ_STATUS, onInstance(instance, 'ec2:RebootInstances', 'ec2:StartInstances')] },
    },
    timeoutMs: 15 * 60_000,
    parameters: z.object({ call: z.enum(['reboot', 'start']) }),

    async decide(signal) {
      const status = await (await import('./client.ts')).readStatus(instance, signal);
      const before = `${name} ${describeStatus(status)}`;
      const fault = faultIn(status);
      const instead = fault && BEYOND_A_REBOOT[fault.of];
      demand(!instead, `${before}. ${instead}`);
      demand(['running', 'stopped'].includes(status.state), `${before}, so it can be neither rebooted nor started.`);
      const call = status.state === 'stopped' ? ('start' as const) : ('reboot' as const);
      return {
        summary: `${call === 'start' ? 'Start' : 'Reboot'} the EC2 instance ${name}`,
        target: instance.id,
        parameters: { call },
        before,
        after: `${name} runs and passes its status checks`,
        details: [],
        undo: cannotUndo(NO_UNDO[call]),
        sideEffects: EFFECTS[call],
      };
    },

    async act({ call }, { signal }) {
      await (await import('./client.ts'))[call](instance, signal);
      return { result: 'running', handle: 'accepted' };
    },

    async follow({ call }, context) {
      const { handle, signal } = context;
      const status = await (await import('./client.ts')).readStatus(instance, signal);
      const detail = `${name} ${describeStatus(status)}.`;
      if (call === 'start' && passesChecks(status)) return { result: 'succeeded', detail };
      if (isEarly(context)) return { result: 'running', handle };
      if (faultIn(status)?.of === 'state') return { result: 'failed', detail };
      if (!passesChecks(status)) return { result: 'running', handle };
      // A reboot leaves no trace in the status, so without EC2's answer nothing shows that there was one.
      return { result: handle ? 'succeeded' : 'unknown', detail };
    },
  });
}

export const actions = {
  'ec2-reboot': (_config, service) => rebootAction(required(instanceOf(service), 'runsOn.instance')),
} satisfies Actions;
