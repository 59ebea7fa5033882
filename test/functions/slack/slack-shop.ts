import { localSlackEndpoint } from '../../../functions/slack/local-endpoint.ts';
import { SLACK_PATH } from '../../../shared/contract/gateway.ts';
import { eventually } from '../../support/pizarra.ts';
import { runShop, skippingClock } from '../../support/shop.ts';
import { pressOf, signed, startSlack, wordsOf } from './slack-server.ts';

export const PEOPLE = { 'ana@example.com': { slack: 'U0ANA' }, 'ben@example.com': { slack: 'U0BEN' } };

/** The shop, with a request for approval waiting in Slack. `message` is that post, as Slack now has it. */
export async function askInSlack({ service, bot, slack: given, config } = {}) {
  const slack = given ?? (await startSlack());
  const clock = skippingClock();
  const shop = await runShop({
    service: { verify: { passes: 1, every: '1s' }, ...service },
    config: { notify: [{ ...slack.bot, ...bot }], people: PEOPLE, ...config },
    now: clock.now,
  });
  const incident = await shop.propose();
  const [message] = slack.messages;
  const endpoint = localSlackEndpoint(shop.engine.runtime);
  const send = (init) => endpoint.request(SLACK_PATH, init);
  const value = `${incident.id} ${incident.proposal.digest}`;
  const bodyOf = (decision, member, more) => pressOf(message, decision, member, { value, ...more });
  return {
    ...shop,
    slack,
    clock,
    incident,
    message,
    send,
    bodyOf,
    press: (...press) => send(signed(bodyOf(...press), { at: clock.now().getTime() })),
    current: () => shop.api.incident(incident.id),
    shows: (words, post = message) =>
      eventually(() => {
        if (!wordsOf(post).includes(words)) throw new Error(`"${words}" is not in:\n${wordsOf(post)}`);
      }, 20_000),
    /** The one thing that the presser was told since the last call. */
    whispered: () =>
      eventually(() => {
        if (slack.whispers.length !== 1) throw new Error(`There are ${slack.whispers.length} private messages.`);
        return slack.whispers.pop();
      }, 20_000),
  };
}
