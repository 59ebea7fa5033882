import type { Needs } from '../../shared/aws/needs.ts';
import type { Channel } from '../../shared/config/channels.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Notice } from '../../shared/contract/notice.ts';
import type { Receipt } from '../../shared/incident/records.ts';
import { secretNeeds } from '../aws/secrets.ts';
import type { Source } from './channel.ts';
import { channelsFor, type Destination } from './destinations.ts';
import { sendPagerDuty } from './pagerduty.ts';
import { type Patience, persist } from './persist.ts';
import { sendSlack } from './slack.ts';
import { sendSns } from './sns.ts';
import { sendWebhook } from './webhook.ts';

const PATIENCE: Patience = { tryMs: 6000, totalMs: 24_000, pausesMs: [250, 1000, 2500] };

/** For a notice that is tried again at the next sweep anyway. */
export const ONE_TRY: Patience = { ...PATIENCE, pausesMs: [] };

/** Tells every channel that the notice concerns. */
export function deliverNotice(notice: Notice, config: Config, patience = PATIENCE): Promise<Receipt[]> {
  return deliverTo(channelsFor(notice.services, config), notice, patience);
}

/** Tells them all at once, and returns their receipts in the same order. Never throws. */
export function deliverTo(
  to: readonly Destination[],
  notice: Notice,
  patience = PATIENCE,
  source?: Source,
): Promise<Receipt[]> {
  return Promise.all(
    to.map(async ({ name, channel }) => ({
      channel: name,
      ...(await persist((signal) => send(channel, notice, signal, source), patience)),
    })),
  );
}

export const noticeNeeds = (config: Config): Needs[] =>
  channelsFor(Object.keys(config.services), config).map(({ channel }) => channelNeeds(channel));

export function channelNeeds(channel: Channel): Needs {
  return channel.type === 'sns'
    ? { rights: [{ actions: ['sns:Publish'], resources: [channel.topic] }] }
    : { internet: true, ...(channel.secret && secretNeeds(channel.secret)) };
}

function send(channel: Channel, notice: Notice, signal: AbortSignal, source?: Source): Promise<void> {
  switch (channel.type) {
    case 'webhook':
      return sendWebhook(channel, notice, signal);
    case 'slack':
      return sendSlack(channel, notice, signal, source);
    case 'pagerduty':
      return sendPagerDuty(channel, notice, signal);
    case 'sns':
      return sendSns(channel, notice, signal);
  }
}
