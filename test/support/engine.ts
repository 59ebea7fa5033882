import { onTestFinished } from 'vitest';
import { startEngine } from '../../local/engine/engine.ts';
import { configSchema } from '../../shared/config/config.ts';
import { createClient } from '../../shared/contract/client.ts';
import { eventually, scratchFolder } from './pizarra.ts';

export const APPROVER = { name: 'approver@example.com', may: new Set(['read', 'decide', 'alarm', 'report']) };

/**
 * The real engine in this process, until the test ends. `input` is a configuration as a user would write it.
 * A test that needs time to pass between two steps, or to catch an incident on its way, gives `skipWaits: false`.
 */
export async function runEngine(input, { dataFolder = scratchFolder(), ...props } = {}) {
  const errors = [];
  const log = { info() {}, error: (message, fields) => errors.push({ message, ...fields }), count() {} };
  const engine = await startEngine({ config: configSchema.parse(input), dataFolder, log, skipWaits: true, ...props });
  onTestFinished(() => engine.stop());
  const as = (caller) =>
    createClient({ url: 'http://127.0.0.1', fetch: (url, init) => engine.fetch(new Request(url, init), caller) });
  const api = as(APPROVER);
  const until = (id, done) =>
    eventually(async () => {
      const incident = await api.incident(id);
      if (!done(incident))
        throw new Error(`${id} is ${incident.status}: ${incident.ending?.reason} ${JSON.stringify(errors)}`);
      return incident;
    });
  return {
    engine,
    dataFolder,
    errors,
    api,
    as,
    until,
    proposed: (id) => until(id, (incident) => incident.status === 'awaiting-approval'),
    closed: (id) => until(id, (incident) => incident.closed),
  };
}
