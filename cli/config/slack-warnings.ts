import { botsIn, hasButtons } from '../../functions/slack/bots.ts';
import type { Config } from '../../shared/config/config.ts';

/** Why a team that has set up a Slack app could still not decide there. */
export function slackWarnings(config: Config): string[] {
  const anyoneListed = Object.values(config.people ?? {}).some(({ slack }) => slack);
  return botsIn(config).flatMap(({ name, channel }) => {
    if (hasButtons(channel)) {
      return anyoneListed ? [] : `Nobody under people has a slack member ID, so no press in ${name} will count.`;
    }
    if (!channel.signingSecret) return `${name} has no signingSecret, so its messages have no buttons.`;
    const why = "decideWithoutMfa is false, as it is by default where the console requires MFA or has a company's pool";
    return `The messages of ${name} have no buttons: ${why}.`;
  });
}
