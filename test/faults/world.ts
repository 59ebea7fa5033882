import { createClient } from '../../shared/contract/client.ts';
import { fieldsOf } from '../support/aws-tap.ts';
import { APPROVER, runEngine } from '../support/engine.ts';

/** The engine under the chaos, with clients that outlive a restart. `opened` has each id that an opening was sent for. */
export async function startWorld(services, town, chaos) {
  const opened = new Set();
  const aroundCall = (call, send) => {
    if (fieldsOf(call).includes('opened')) opened.add(openingIn(call).id);
    return chaos.taps.aroundCall(call, send);
  };
  // The stories' alarms and decisions land in the workflow's pauses.
  const props = { taps: { ...chaos.taps, aroundCall }, now: chaos.now, skipWaits: false };
  const world = { town, chaos, opened, restarts: 0 };

  async function start(dataFolder) {
    const run = await runEngine({ services }, { ...props, dataFolder });
    world.engine = run.engine;
    chaos.runtime = run.engine.runtime;
    for (const incident of run.engine.unfinished()) run.engine.resume(incident);
    return run;
  }
  let running = start();
  await running;

  /** Cuts off whatever is under way, and goes on from what is on disk. */
  world.restart = () => {
    world.restarts++;
    running = running.then(({ engine, dataFolder }) => engine.stop().then(() => start(dataFolder)));
    return running;
  };
  /** Does the work again if a restart came between. */
  world.acrossRestarts = async (work) => {
    const asked = running;
    const attempt = work((await asked).engine);
    await attempt.catch(() => {});
    return asked === running ? attempt : world.acrossRestarts(work);
  };
  async function fetchAs(caller, url, init) {
    const send = (engine) => engine.fetch(new Request(url, init), caller);
    // Whether a change is asked for again is up to the story.
    return init.method === 'GET' ? world.acrossRestarts(send) : send((await running).engine);
  }
  world.as = (caller) => createClient({ url: 'http://127.0.0.1', fetch: (url, init) => fetchAs(caller, url, init) });
  world.api = world.as(APPROVER);
  return world;
}

const openingIn = ({ input }) => JSON.parse(input.Parameters.at(-1).S).find(({ field }) => field === 'opened').value;
