import * as z from 'zod';
import type { Action } from '../../functions/actions/action.ts';
import { awsAction, demand } from '../../functions/actions/aws-action.ts';
import { canUndo } from '../../functions/actions/undo.ts';
import type { Service } from '../../shared/config/service.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { plural } from '../../shared/text.ts';
import { consumersFail, whoSwitchedOff } from './consumers.ts';
import type { OwnFunction } from './function.ts';
import { changeMapping, followMapping, MAPPING_TIMEOUT_MS, mappingNeeds, ownMapping } from './own-mapping.ts';
import type { QueueConfig } from './target.ts';
import { undoEnable } from './undo-mapping.ts';

export function enableConsumerAction(service: Service, subject: string, config: QueueConfig, own: OwnFunction): Action {
  const needs = mappingNeeds(config, own);
  const action = awsAction({
    needs,
    timeoutMs: MAPPING_TIMEOUT_MS,
    parameters: z.object({ mapping: z.string(), function: z.string() }),

    async decide(signal) {
      const { queue, mapping, target, label, others } = await ownMapping(config, own, signal);
      demand(mapping.state === 'Disabled', `There is nothing to enable: ${label} is ${mapping.state}.`);
      const reader = others.find(({ isOn }) => isOn);
      demand(!reader, `${queue.name} is read by ${reader?.invokes.label} now, which may have taken over.`);
      return {
        summary: `Enable ${label}`,
        target,
        parameters: { mapping: mapping.id, function: mapping.invokes.label },
        before: `Disabled, with ${plural(queue.depth, 'message')} waiting`,
        after: 'Enabled',
        details: [],
        undo: canUndo('Disable the mapping again. Messages that were handled meanwhile stay handled.'),
        sideEffects: [
          'Someone may have disabled it on purpose, such as to stop bad writes or for maintenance. Ask before approving.',
          'The function starts on the whole backlog at once, and so loads what it depends on.',
          'If its stack says that it is disabled, a later deployment may disable it again.',
        ],
      };
    },

    act: ({ mapping }, { signal }) => changeMapping({ UUID: mapping, Enabled: true }, own, signal),
    follow: ({ mapping }, context) => followMapping(mapping, own, context, ({ state }) => state === 'Enabled'),
    reverse: (done) => undoEnable(config, own, needs, done),
  });
  return {
    ...action,
    // Only the incident's evidence knows who disabled it, and what came before.
    async plan(context) {
      const plan = await action.plan(context);
      const { evidence } = context;
      const queue = ofKind(evidence, 'queue').find((check) => check.subject === subject)?.data;
      if ('declined' in plan || !queue) return plan;
      const failed = consumersFail(service.name, queue, evidence);
      const details = [
        whoSwitchedOff(queue, evidence),
        failed && 'The function was failing, which may be why. If it still fails, the messages become dead letters.',
      ];
      return { ...plan, details: details.filter((line) => typeof line === 'string') };
    },
  };
}
