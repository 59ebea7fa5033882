import * as z from 'zod';
import { nameOfFix } from '../../shared/incident/follow-up.ts';
import { INCIDENT_ID } from '../../shared/incident/id.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { valueAt } from '../../shared/value-at.ts';
import { plainText } from './blocks.ts';

const REASON = 'reason';
const MAX_REASON = 500;

/** The field for a reason, and the buttons. Their ids never change, so that an update keeps what someone has typed. */
export function buttons(incident: string, proposal: Proposal, mayApprove: boolean): object[] {
  const value = `${incident} ${proposal.digest}`;
  const approve = {
    type: 'button',
    action_id: 'approve',
    text: plainText('Approve'),
    style: 'primary',
    value,
    // A thumb that scrolls a phone must not restart a database.
    confirm: {
      title: plainText('Approve this plan?'),
      text: plainText(`Pizarra runs ${nameOfFix(proposal)} once it has all its approvals.`),
      confirm: plainText('Approve'),
      deny: plainText('Cancel'),
    },
  };
  const reject = { type: 'button', action_id: 'reject', text: plainText('Reject'), style: 'danger', value };
  return [
    {
      type: 'input',
      block_id: REASON,
      optional: true,
      label: plainText('Reason'),
      hint: plainText('If you reject, later proposals show why.'),
      element: { type: 'plain_text_input', action_id: REASON, max_length: MAX_REASON },
    },
    { type: 'actions', block_id: 'decision', elements: mayApprove ? [approve, reject] : [reject] },
  ];
}

const id = z.string().max(100);

const payloadSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id, team_id: id.nullish() }),
  team: z.object({ id }).nullish(),
  channel: z.object({ id }).nullish(),
  message: z.object({ ts: id }).nullish(),
  actions: z.tuple([z.object({ action_id: z.enum(['approve', 'reject']), value: z.string() })]),
  state: z.unknown().optional(),
});

export type Press = NonNullable<ReturnType<typeof pressIn>>;

/** The press that a request's body reports. Nothing if it is about anything but those two buttons. */
export function pressIn(body: Buffer) {
  const payload = payloadSchema.safeParse(jsonIn(new URLSearchParams(body.toString()).get('payload'))).data;
  if (!payload) return undefined;
  const [{ action_id: decision, value }] = payload.actions;
  const [incident = '', digest = ''] = value.split(' ');
  const reason = valueAt(payload.state, ['values', REASON, REASON, 'value']);
  return {
    user: payload.user.id,
    /** In a channel that two workspaces share, the presser's may not be the message's. */
    teams: [payload.team?.id, payload.user.team_id ?? payload.team?.id],
    channel: payload.channel?.id,
    ts: payload.message?.ts,
    incident: INCIDENT_ID.test(incident) ? incident : undefined,
    request: { decision, digest, reason: typeof reason === 'string' ? reason.slice(0, MAX_REASON) : undefined },
  };
}

function jsonIn(text: string | null): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
