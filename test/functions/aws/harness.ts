import { afterAll, beforeAll, beforeEach, expect, vi } from 'vitest';
import { actionFor } from '../../../functions/actions/catalogue.ts';
import { probesOf as dependencyProbes } from '../../../functions/probes/tools/check-dependency.ts';
import { probesOf as metricsProbes } from '../../../functions/probes/tools/get-system-metrics.ts';
import { probesOf as changeProbes } from '../../../functions/probes/tools/list-changes.ts';
import { probesOf as logProbes } from '../../../functions/probes/tools/read-logs.ts';
import { configSchema, findService } from '../../../shared/config/config.ts';
import { observationSchema } from '../../../shared/evidence/evidence.ts';
import { planSchema } from '../../../shared/incident/proposal.ts';
import { startFront } from '../../support/aws-front.ts';
import { accountOn } from './account.ts';
import { RightsLedger } from './rights.ts';

const MINUTE = 60_000;
const stored = (value) => JSON.parse(JSON.stringify(value));
export const minutesAgo = (minutes) => new Date(Date.now() - minutes * MINUTE);

/** The scope of a service named `shop`. */
export function scopeOf(shop, { others = {}, deployed = true } = {}) {
  const config = configSchema.parse({ services: { shop: { readAlarms: true, ...shop }, ...others } });
  return { config, service: findService(config, 'shop'), deployed };
}

export const probesIn = (scope) =>
  [logProbes, metricsProbes, dependencyProbes, changeProbes].flatMap((of) => of(scope));

/** Runs probes and actions against moto, and fails any whose calls go beyond the rights that it states. */
export function useAws(moto, resources) {
  const ledger = new RightsLedger(resources);
  const aws = { ledger, within, look, lookBack, action };
  beforeAll(async () => {
    Object.assign(aws, await startFront(moto.url), accountOn(moto.url));
    vi.stubEnv('AWS_ENDPOINT_URL', aws.url);
  });
  beforeEach(() => aws.reset());
  afterAll(() => aws.stop());

  async function within(needs, work) {
    const before = aws.calls.length;
    try {
      return await work();
    } finally {
      expect(ledger.denied(needs, aws.calls.slice(before)), 'calls beyond the stated needs').toEqual([]);
    }
  }

  async function look(key, shop, { others, ...context } = {}) {
    const probe = probesIn(scopeOf(shop, { others })).find((item) => item.key === key);
    const usual = { since: minutesAgo(15), now: new Date(Date.now() + 1000), purpose: 'investigate' };
    const rights = [probe.needs, context.past && probe.pastNeeds].flatMap((needs) => needs?.rights ?? []);
    const seen = await within({ ...probe.needs, rights }, () =>
      probe[context.past ? 'lookBack' : 'look']({ ...usual, signal: AbortSignal.timeout(60_000), ...context }),
    );
    for (const part of [seen].flat()) {
      observationSchema.parse(part);
      expect(Buffer.byteLength(JSON.stringify(part))).toBeLessThan(24_000);
      if (part.status !== 'failed') {
        expect(part).toMatchObject({
          query: expect.any(String),
          link: expect.stringMatching(/^https:\/\/[\w-]+\.console\.aws/),
        });
      }
    }
    return seen;
  }

  /** As a backtest looks. Give `since` and `now`. */
  function lookBack(key, shop, context) {
    return look(key, shop, { ...context, past: true });
  }

  function action(shop, config) {
    const made = actionFor(scopeOf({ ...shop, actions: { fix: config } }).service, 'fix');
    return held(made, made.needs);
  }

  /** A reverse has only the rights that were granted for its action. */
  function held(made, needs) {
    const signal = AbortSignal.timeout(60_000);
    const run = ({ minutesLater = 0, ...more } = {}) => ({
      incident: 'inc-1',
      startedAt: minutesAgo(minutesLater),
      now: new Date(),
      signal,
      ...more,
    });
    return {
      needs,
      async plan(evidence = [], context = {}) {
        const plan = await within(needs.plan, () => made.plan({ evidence, signal, ...context }));
        if ('declined' in plan) return plan;
        expect(plan.undo).toEqual({
          possible: made.reverse ? expect.any(Boolean) : false,
          summary: expect.stringMatching(/\w.*\.$/),
        });
        return planSchema.parse(stored(plan));
      },
      reverse: (plan, { changed } = {}) => held(made.reverse(stored({ ...plan, changed })), needs),
      start: (plan, context) => within(needs.run, () => made.start(plan, run(context))),
      poll: (plan, context) => within(needs.run, () => made.poll(plan, run(context))),
    };
  }

  return aws;
}
