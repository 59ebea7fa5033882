import { setTimeout as sleep } from 'node:timers/promises';
import type { Needs } from '../../shared/aws/needs.ts';
import type { Channel } from '../../shared/config/channels.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Notice } from '../../shared/contract/notice.ts';
import { isNamed, messageOf } from '../../shared/errors.ts';
import type { Receipt } from '../../shared/incident/records.ts';
import { clip, oneLine } from '../../shared/text.ts';
import { secretNeeds } from '../aws/secrets.ts';
import { NoticeRefused, type Source } from './channel.ts';
import { channelsFor, type Destination } from './destinations.ts';
import { sendPagerDuty } from './pagerduty.ts';
import { sendSlack } from './slack.ts';
import { sendSns } from './sns.ts';
import { sendWebhook } from './webhook.ts';

interface Patience {
  readonly tryMs: number;
  readonly totalMs: number;
  /** The pause before each further try. */
  readonly pausesMs: readonly number[];
}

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

export function noticeNeeds(config: Config): Needs[] {
  return channelsFor(Object.keys(config.services), config).map(({ channel }) =>
    channel.type === 'sns'
      ? { rights: [{ actions: ['sns:Publish'], resources: [channel.topic] }] }
      : { internet: true, ...(channel.secret && secretNeeds(channel.secret)) },
  );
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

async function persist(attempt: (signal: AbortSignal) => Promise<void>, patience: Patience) {
  const deadline = performance.now() + patience.totalMs;
  for (let tries = 1; ; tries++) {
    try {
      await within(Math.min(patience.tryMs, deadline - performance.now()), attempt);
      return { ok: true };
    } catch (error) {
      const asked = error instanceof NoticeRefused ? error.retryAfterMs : 0;
      const pause = Math.max(asked ?? Infinity, patience.pausesMs[tries - 1] ?? Infinity);
      if (performance.now() + pause >= deadline) {
        return { ok: false, detail: `${describe(error)}${tries > 1 ? `, after ${tries} tries` : ''}` };
      }
      await sleep(pause);
    }
  }
}

/** Reading a secret takes no signal, so the deadline is raced as well as passed on. */
function within(ms: number, attempt: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const signal = AbortSignal.timeout(Math.max(1, Math.ceil(ms)));
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    attempt(signal).then(resolve, reject);
  });
}

function describe(error: unknown): string {
  if (isNamed(error, 'TimeoutError', 'AbortError')) return 'no answer in time';
  // `fetch` says only "fetch failed", and keeps the reason in the cause.
  return clip(oneLine(messageOf(error instanceof TypeError && error.cause ? error.cause : error)), 300);
}
