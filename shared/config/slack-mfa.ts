import { valueAt } from '../value-at.ts';

export const NO_BUTTONS_WITH_MFA =
  "Messages in Slack will have no buttons: the console requires MFA or uses your company's pool, and a press in Slack " +
  'passes neither. To decide there all the same, set decideWithoutMfa: true on the channel.';

interface WithChannels {
  readonly notify?: readonly object[];
}

type SignIn = boolean | { readonly requireMfa?: boolean; readonly company?: unknown } | undefined;

/** Pizarra cannot see what a company's own pool asks for, so it is taken to ask for a second factor. */
const mayRequireMfa = (signIn: SignIn): boolean =>
  typeof signIn === 'object' && Boolean(signIn.requireMfa || signIn.company);

/**
 * A press in Slack passes no second factor of Pizarra's. So where the console requires one, this writes
 * `decideWithoutMfa: false` into each Slack channel of a configuration that does not say otherwise.
 */
export function heedingMfa<Written extends WithChannels & { readonly services?: Record<string, WithChannels> }>(
  written: Written,
  signIn: SignIn,
): Written {
  if (!mayRequireMfa(signIn)) return written;
  const services = Object.entries(written.services ?? {}).map(([name, service]) => [name, withButtonsOff(service)]);
  return { ...withButtonsOff(written), services: Object.fromEntries(services) };
}

/** Whether a channel, as written, has buttons unless the console requires MFA. */
const leavesButtonsToMfa = (channel: object): boolean =>
  valueAt(channel, 'signingSecret') !== undefined && valueAt(channel, 'decideWithoutMfa') === undefined;

function withButtonsOff<Owner extends WithChannels>(owner: Owner): Owner {
  const notify = owner.notify?.map((one) => (leavesButtonsToMfa(one) ? { ...one, decideWithoutMfa: false } : one));
  return notify ? { ...owner, notify } : owner;
}
