import { expect, it } from 'vitest';
import { slackWarnings } from '../../../cli/config/slack-warnings.ts';
import { channelsFor } from '../../../functions/notices/destinations.ts';
import { configSchema } from '../../../shared/config/config.ts';
import { configProblems } from '../../../shared/config/problems.ts';

const BOT = { type: 'slack', token: 'xoxb-for-tests-0123456789', channel: 'C0ONCALL', apiUrl: 'http://127.0.0.1:9' };
const BUTTONS = { signingSecret: 'signs4tests0f1e2d3c4b5a', team: 'T0TEAM' };
const idOf = (channel) => channelsFor([], configSchema.parse({ notify: [channel] }))[0].id;

it.each([
  [{ channel: undefined }, 'needs the channel'],
  [{ token: undefined }, 'needs a token, or a secret'],
  [{ secret: 'slack/bot' }, 'has both token and secret'],
  [{ token: undefined, secret: BOT.token }, 'A bot token goes in token'],
  [{ url: 'http://127.0.0.1:9/hook' }, 'has both the url of a webhook'],
  [{ ...BUTTONS, team: undefined }, 'needs team'],
  [{ ...BUTTONS, team: 'acme' }, "the workspace's ID"],
  [{ ...BUTTONS, signingSecret: 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:s' }, 'write { secret: ARN }'],
  [{ ...BUTTONS, token: undefined, secret: 'slack', signingSecret: { secret: 'slack' } }, 'a secret of its own'],
  [{ decideWithoutMfa: true }, 'needs a signingSecret'],
])('says what is wrong with %j', (keys, problem) => {
  const problems = configProblems(JSON.parse(JSON.stringify({ notify: [{ ...BOT, ...keys }] })));
  expect(problems).toMatchObject([{ message: expect.stringContaining(problem) }]);
});

it('keeps the id that the release gave an incoming webhook', () => {
  expect(idOf({ type: 'slack', secret: 'pizarra/slack' })).toBe('2bf1c7bdd485');
});

it("keeps a bot's id when its token is changed or its buttons are switched", () => {
  const variants = [{ token: 'xoxb-another-9876543210' }, BUTTONS, { ...BUTTONS, decideWithoutMfa: false }];
  expect(variants.map((keys) => idOf({ ...BOT, ...keys }))).toEqual(variants.map(() => idOf(BOT)));
  expect(idOf({ ...BOT, channel: 'C0OTHER' })).not.toBe(idOf(BOT));
});

it.each([
  [{}, undefined, [/has no signingSecret/]],
  [BUTTONS, { 'ana@example.com': {} }, [/Nobody under people/]],
  [{ ...BUTTONS, decideWithoutMfa: false }, undefined, [/no buttons: decideWithoutMfa/]],
  [BUTTONS, { 'ana@example.com': { slack: 'U0ANA' } }, []],
])('warns if nobody could decide with %j and the people %j', (keys, people, warnings) => {
  const config = configSchema.parse({ notify: [{ ...BOT, ...keys }], people });
  expect(slackWarnings(config)).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
});
