import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tellAgain } from '../../functions/notices/tell-again.ts';
import { updateAllPosts } from '../../functions/slack/keep-current.ts';
import { FolderInUseError } from '../../local/engine/data-folder.ts';
import { type Engine, startEngine } from '../../local/engine/engine.ts';
import { machineUser } from '../../local/engine/local-callers.ts';
import { findServer } from '../../local/engine/server-file.ts';
import type { Config } from '../../shared/config/config.ts';
import type { Connection } from '../../shared/contract/client.ts';
import { expiryFields } from '../../shared/incident/endings.ts';
import { statusOf } from '../../shared/incident/view.ts';
import { say, terminalLog } from '../terminal.ts';

const WAIT_FOR_FOLDER_MS = 120_000;
const TELLING_MS = 1000;

interface OwnEngineProps {
  readonly config: Config;
  /** Without one, a temporary folder. */
  readonly dataFolder: string | undefined;
  readonly closesOverdue: boolean;
}

type Run<Result> = (connection: Connection, attend?: (incident: string) => Promise<void>) => Promise<Result>;

/** Runs the engine for one command. If another command has the folder, this one waits its turn. */
export async function withOwnEngine<Result>(props: OwnEngineProps, run: Run<Result>): Promise<Result> {
  if (props.dataFolder === undefined) {
    const scratch = mkdtempSync(join(tmpdir(), 'pizarra-'));
    return withOwnEngine({ ...props, dataFolder: scratch }, run).finally(() => rmSync(scratch, { recursive: true }));
  }
  const { config, dataFolder } = props;
  const deadline = Date.now() + WAIT_FOR_FOLDER_MS;
  for (let tries = 0; ; tries++) {
    const engine = await startEngine({ config, dataFolder, log: terminalLog }).catch((error: unknown) => {
      if (!(error instanceof FolderInUseError) || Date.now() > deadline) throw error;
    });
    if (engine) return runOn(engine, props, run);
    const server = await findServer(dataFolder);
    if (server) return run(server);
    if (tries === 10) say(`Waiting for another pizarra command to finish with ${dataFolder}.`);
    await sleep(100 + Math.random() * 100);
  }
}

async function runOn<Result>(engine: Engine, { closesOverdue }: OwnEngineProps, run: Run<Result>): Promise<Result> {
  const caller = machineUser(engine.runtime.config);
  const connection: Connection = {
    url: 'http://127.0.0.1',
    fetch: (url, init) => engine.fetch(new Request(url, init), caller),
  };
  const work = async () => {
    if (closesOverdue) await catchUp(engine);
    const attend = (incident: string) => {
      engine.resume(incident);
      return engine.settled();
    };
    // A refused decision can still have woken its incident.
    const result = await run(connection, attend).finally(engine.settled);
    await pointOutInterrupted(engine);
    return result;
  };
  try {
    return await Promise.race([work(), engine.broken.then((why) => Promise.reject(why))]);
  } finally {
    await engine.stop();
  }
}

/** No timer runs between commands, so each first closes what has expired meanwhile and retries what was not delivered. */
async function catchUp(engine: Engine): Promise<void> {
  for (const incident of engine.unfinished()) {
    const { state } = await engine.runtime.boards.open(incident);
    if (state.ending || expiryFields(state, engine.runtime.now())) engine.resume(incident);
  }
  await engine.settled();
  await tellAgain(engine.runtime, TELLING_MS);
  await updateAllPosts(engine.runtime, TELLING_MS);
}

/** Such an incident looks busy, though nothing is running it. */
async function pointOutInterrupted(engine: Engine): Promise<void> {
  for (const incident of engine.unfinished()) {
    const { state } = await engine.runtime.boards.open(incident);
    const status = statusOf(state);
    const waits = status === 'awaiting-approval' || (status === 'investigating' && state.follows);
    if (waits || state.ending || !state.opened) continue;
    // One with a question takes no later command in.
    const byHand = state.opened.question ? '' : ` or "pizarra investigate ${state.opened.service}"`;
    say(`Incident ${incident} was interrupted while ${status}. It goes on with "pizarra serve"${byHand}.`);
  }
}
