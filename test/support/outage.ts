import { alarmEvent } from './alarm-event.ts';
import { runEngine } from './engine.ts';
import { skippingClock } from './shop.ts';
import { startTown } from './town.ts';

/** The engine watching services that share one dead backend. `serviceOf(town, name)` adds to each one's configuration. */
export async function runOutage(names, serviceOf = () => ({}), { config, ...props } = {}) {
  const town = await startTown();
  const clock = skippingClock();
  const service = (name) =>
    town.service({ alarms: [`${name}*`], verify: { passes: 1, every: '1s' }, ...serviceOf(town, name) });
  const input = {
    services: Object.fromEntries(names.map((name) => [name, service(name)])),
    notify: town.notify,
    ...config,
  };
  const run = await runEngine(input, { now: clock.now, ...props });
  return {
    ...run,
    town,
    clock,
    input,
    /** Delivers an alarm, and gives its incident once that has ended or waits. */
    async raise(name, state = 'ALARM') {
      const [{ incident }] = (await run.api.deliverAlarm(alarmEvent(name, state, clock.now()))).alerts;
      await run.engine.settled();
      return incident && run.api.incident(incident);
    },
    async sweep() {
      await run.engine.sweep();
      await run.engine.settled();
    },
    async approve({ id, proposal }) {
      await run.api.decide(id, { decision: 'approve', digest: proposal.digest });
      return run.closed(id);
    },
    /** What the channel has taken, as `KIND URGENCY`. */
    heard: () => town.delivered.map(({ kind, urgency }) => `${kind} ${urgency}`),
  };
}
