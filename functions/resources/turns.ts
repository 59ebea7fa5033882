import { randomInt, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRecent } from '../../shared/clock.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Probe } from '../probes/probe.ts';
import type { Runtime } from '../runtime.ts';
import { probeTurns } from '../storage/partitions.ts';
import { resourceOf, usersOf } from './identity.ts';

const AT_ONCE = 2;
/** Longer than a look takes, so a turn that is older belongs to a function that crashed. */
const TURN_MS = 10_000;
/** A probe has 20 s. Those that run out of patience look anyway, at different moments: a gap would be worse. */
const PATIENCE_MS = [8000, 13_000] as const;
const LONGEST_PAUSE_MS = 500;

/** Makes the probe of a dependency wait for its turn, where more services share that than may look at once. */
export function inTurn(runtime: Runtime, service: Service, probe: Probe): Probe {
  const resource = resourceOf(runtime, service, probe.subject);
  if (usersOf(runtime, resource).length <= AT_ONCE) return probe;
  return {
    ...probe,
    async look(context) {
      const endTurn = await takeTurn(runtime, resource.id).catch(() => undefined);
      try {
        return await probe.look(context);
      } finally {
        await endTurn?.().catch(() => {});
      }
    },
  };
}

async function takeTurn({ control, now }: Runtime, resource: string) {
  const turns = probeTurns(control);
  const taker = randomUUID();
  const deadline = performance.now() + randomInt(...PATIENCE_MS);
  const first = randomInt(AT_ONCE);
  for (let tries = 0; performance.now() < deadline; tries++) {
    const key = `${resource} ${(first + tries) % AT_ONCE}`;
    const turn = await turns.update(key, (other) =>
      other && isRecent(other.at, now(), TURN_MS) ? undefined : { taker, at: now().toISOString() },
    );
    if (turn?.taker === taker) return () => turns.update(key, (row) => (row?.taker === taker ? null : undefined));
    await sleep(Math.random() * Math.min(30 * 2 ** tries, LONGEST_PAUSE_MS));
  }
  return undefined;
}
