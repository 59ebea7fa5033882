import { expect } from 'vitest';
import { runProbes } from '../../../../functions/probes/run-probes.ts';
import { probesOf } from '../../../../functions/probes/tools/get-system-metrics.ts';
import { configSchema, findService } from '../../../../shared/config/config.ts';
import { observationSchema } from '../../../../shared/evidence/evidence.ts';

export const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);

/** The probes of a service named `shop`, but for that of this machine. */
export function probesIn(services) {
  const config = configSchema.parse({ services });
  return probesOf({ config, service: findService(config, 'shop'), deployed: false }).filter(
    ({ key }) => key !== 'host',
  );
}

export async function lookAt(services, context = {}) {
  const usual = { since: minutesAgo(15), now: new Date(), purpose: 'investigate' };
  const looks = await runProbes(probesIn(services), { ...usual, ...context });
  for (const look of looks) {
    observationSchema.parse(look);
    expect(JSON.stringify(look).length).toBeLessThan(24_000);
  }
  return looks;
}
