import * as z from 'zod';
import { crossCheck } from './cross-check.ts';
import { either } from './either.ts';
import { httpUrl, isDeployTimeValue, name, text } from './values.ts';

const services = z.array(name).min(1).optional().describe('Only notices about these services; by default, all.');

const secretName = text
  .refine(
    (value) => !value.includes('://'),
    'must be the name or ARN of a secret in Secrets Manager. A URL goes in url',
  )
  .refine(
    (value) => !/^xox[a-z][-.]/.test(value),
    'must be the name or ARN of a secret in Secrets Manager. A bot token goes in token',
  );

const secret = secretName
  .optional()
  .describe('The name or ARN of a Secrets Manager secret that holds the URL, the routing key or the bot token.');

const topic = text.refine((value) => isDeployTimeValue(value) || /^arn:[\w-]+:sns:[\w-]+:\d+:[\w.-]+$/.test(value), {
  error: "must be the topic's ARN, such as arn:aws:sns:us-east-1:123456789012:on-call",
});

function eitherSecretOr(key: 'url' | 'routingKey') {
  return crossCheck<{ url?: string; routingKey?: string; secret?: string }>([key, 'secret'], (channel, complain) => {
    if (channel[key] && channel.secret) complain([], `has both ${key} and secret. Keep one of them`);
    if (!channel[key] && !channel.secret) complain([], `needs a ${key}, or a secret that holds it`);
  });
}

// An ARN is no secret, and whoever knew it could sign requests with it.
const inlineSigningSecret = text.refine(
  (value) => !value.startsWith('arn:'),
  'must be the signing secret itself. For one in Secrets Manager, write { secret: ARN }',
);

const slackFields = z.strictObject({
  type: z.literal('slack'),
  url: httpUrl.optional().describe('An incoming webhook. Its messages have no buttons, and are never updated.'),
  token: text.optional().describe("The app's bot token, which begins with xoxb-."),
  secret,
  channel: text.optional().describe('Where the bot posts: the ID of a channel, such as C012AB3CD.'),
  signingSecret: either(inlineSigningSecret, z.strictObject({ secret: secretName }))
    .optional()
    .describe("The app's signing secret, or { secret: NAME } for one in Secrets Manager. It brings the buttons."),
  team: text
    .refine((value) => isDeployTimeValue(value) || /^T[A-Z0-9]+$/.test(value), {
      error: "must be the workspace's ID, such as T012AB3CD, and not its name",
    })
    .optional()
    .describe('The ID of the workspace whose members may press the buttons.'),
  decideWithoutMfa: z
    .boolean()
    .optional()
    .describe(
      "Whether the buttons are on. By default they are, unless the console requires MFA or has a company's pool.",
    ),
  apiUrl: httpUrl.optional().describe("The address of Slack's Web API; https://slack.com/api unless given."),
  services,
});

export type SlackChannel = z.infer<typeof slackFields>;

const BOT_KEYS = ['token', 'signingSecret', 'team', 'decideWithoutMfa', 'apiUrl'] as const;

const isWebhookOrBot = crossCheck<SlackChannel>(['url', 'secret', 'channel', ...BOT_KEYS], (slack, complain) => {
  const { url, token, secret, channel, signingSecret, team, decideWithoutMfa } = slack;
  const botKey = BOT_KEYS.find((key) => slack[key] !== undefined);
  if (url && (channel || botKey)) {
    return complain([], `has both the url of a webhook and a bot's ${botKey ?? 'channel'}. Keep one of them`);
  }
  if (!channel && botKey) return complain([], 'needs the channel that the bot posts in, such as C012AB3CD');
  const [key, inline] = channel ? ['token', token] : ['url', url];
  if (inline && secret) complain([], `has both ${key} and secret. Keep one of them`);
  if (!inline && !secret) complain([], `needs a ${key}, or a secret that holds it`);
  if (signingSecret && !team) complain([], "needs team beside signingSecret: the workspace's ID, such as T012AB3CD");
  if (!signingSecret && decideWithoutMfa) complain([], 'needs a signingSecret before anyone can decide in Slack');
  if (typeof signingSecret === 'object' && signingSecret.secret === secret) {
    complain(['signingSecret'], 'must be a secret of its own. Every function that posts can read that of the token');
  }
});

export const channelSchema = z.discriminatedUnion('type', [
  z
    .strictObject({ type: z.literal('webhook'), url: httpUrl.optional(), secret, services })
    .check(eitherSecretOr('url')),
  slackFields.check(isWebhookOrBot),
  z
    .strictObject({
      type: z.literal('pagerduty'),
      routingKey: text.optional().describe('The integration key of an Events API v2 integration.'),
      url: httpUrl.default('https://events.pagerduty.com/v2/enqueue'),
      secret,
      services,
    })
    .check(eitherSecretOr('routingKey')),
  z.strictObject({ type: z.literal('sns'), topic, services }),
]);

export type Channel = z.infer<typeof channelSchema>;
