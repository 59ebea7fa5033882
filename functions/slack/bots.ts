import type { Channel, SlackChannel } from '../../shared/config/channels.ts';
import type { Config } from '../../shared/config/config.ts';
import { channelsFor, type Destination } from '../notices/destinations.ts';

/** A Slack channel with a bot token, as opposed to an incoming webhook. */
export type Bot = SlackChannel & { readonly channel: string };
export type SigningSecret = NonNullable<SlackChannel['signingSecret']>;

export const isBot = (channel: Channel): channel is Bot => channel.type === 'slack' && channel.channel !== undefined;

/** Where the console requires MFA, `decideWithoutMfa` has already been set to false unless the team wrote true. */
export const hasButtons = (bot: Bot): boolean => bot.signingSecret !== undefined && bot.decideWithoutMfa !== false;

export function botsIn(config: Config, services = Object.keys(config.services)): (Destination & { channel: Bot })[] {
  return channelsFor(services, config).flatMap(({ channel, ...rest }) => (isBot(channel) ? { ...rest, channel } : []));
}

/** Those with which a press of a button can be signed, each once. */
export function signingSecretsIn(config: Config): SigningSecret[] {
  const secrets = botsIn(config).flatMap(({ channel }) => (hasButtons(channel) && channel.signingSecret) || []);
  return [...new Map(secrets.map((secret) => [JSON.stringify(secret), secret])).values()];
}

/** The names or ARNs of those that are in Secrets Manager, as on AWS they all are. */
export const signingSecretNames = (config: Config): string[] =>
  signingSecretsIn(config).flatMap((given) => (typeof given === 'string' ? [] : given.secret));
