import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { createApi } from '../../functions/api/app.ts';
import type { Caller } from '../../functions/api/caller.ts';
import { TOOL_FUNCTIONS } from '../../functions/catalogue.ts';
import { createRuntime, type Log, type Runtime } from '../../functions/runtime.ts';
import type { Config } from '../../shared/config/config.ts';
import { InputError, messageOf, Refusal } from '../../shared/errors.ts';
import { FIRST_ROUND } from '../../shared/incident/rounds.ts';
import { Checkpoints } from './checkpoints.ts';
import { openDataFolder, storageFailure } from './data-folder.ts';
import { LOCAL_TABLES, openDatabase } from './database.ts';
import { forInterpreter, readDefinition } from './definition.ts';
import { directClient } from './direct-client.ts';
import { Executions } from './executions.ts';
import { loadFunction } from './functions.ts';
import { type Answer, type Call, clientOptionsFor, gatewayTo, type Reply } from './gateway.ts';
import { recover } from './recover.ts';
import { LOCAL_STATE_MACHINE_ARN, stepFunctionsApi } from './step-functions.ts';

/** Lets a test or a benchmark stand between the engine's parts, to count calls or to make them fail. */
export interface Taps {
  readonly onState?: (incident: string, state: string) => void;
  readonly aroundFunction?: (
    name: string,
    event: unknown,
    call: (own?: Runtime) => Promise<unknown>,
  ) => Promise<unknown>;
  /** Carries every call to the tables and to Step Functions. */
  readonly aroundCall?: (call: Call, send: () => Promise<Reply>) => Promise<Reply>;
}

export interface EngineProps {
  readonly config: Config;
  readonly dataFolder: string;
  readonly log: Log;
  readonly consoleUrl?: string;
  readonly now?: () => Date;
  readonly taps?: Taps;
  /** For tests: does not sleep between rounds of verification, polls of an action or retries. */
  readonly skipWaits?: boolean;
}

export interface Engine {
  readonly runtime: Runtime;
  /** The API, as this caller. */
  fetch(request: Request, caller: Caller | undefined): Promise<Response>;
  /** The incidents that an earlier process left unfinished. None goes on until it is resumed or woken. */
  unfinished(): string[];
  resume(incident: string): void;
  sweep(): Promise<void>;
  /** Resolves once every execution has ended or waits for a person. */
  settled(): Promise<void>;
  /** Resolves if the data can no longer be written, by when the engine has stopped its executions. */
  readonly broken: Promise<Refusal>;
  stop(): Promise<void>;
}

/** Runs the synthesized state machine and the Lambda handlers in this process, on a data folder that it locks. */
export async function startEngine(props: EngineProps): Promise<Engine> {
  const { config, dataFolder, log, consoleUrl, now = () => new Date(), taps = {} } = props;
  const explain = (error: unknown) => {
    throw error instanceof Refusal || error instanceof InputError ? error : storageFailure(dataFolder, error);
  };
  let stopped = false;
  let reportBroken = (_why: Refusal) => {};
  const broken = new Promise<Refusal>((resolve) => {
    reportBroken = resolve;
  });
  let executions: Executions | undefined;
  const onStorageError = (error: unknown) => {
    executions?.stop();
    reportBroken(storageFailure(dataFolder, error));
  };

  const folder = await openDataFolder(dataFolder, log).catch(explain);
  const database = await openDatabase(folder.database, onStorageError).catch(async (error: unknown) => {
    await folder.release();
    return explain(error);
  });
  folder.noteLogLength();

  async function invoke(name: string, event: unknown): Promise<unknown> {
    const call = async (own = runtime) => (await loadFunction(name))(event, own);
    try {
      return await (taps.aroundFunction?.(name, event, call) ?? call());
    } catch (error) {
      if (!stopped) runtime.log.error(`The ${name} function failed.`, { error: messageOf(error) });
      throw error;
    }
  }
  const checkpoints = new Checkpoints(folder.executions, (incident) => runtime.boards.lastSeen(incident).head.seq);
  const definition = forInterpreter(readDefinition());
  const workflow = new Executions({
    definition,
    checkpoints,
    invoke,
    onFailure: (name, error) => {
      runtime.log.error('An execution failed.', { incident: name, error });
      return invoke('sweeper', { detail: { name, status: 'FAILED' } });
    },
    onStorageError,
    onState: taps.onState,
    skipWaits: props.skipWaits,
  });
  executions = workflow;

  const gateway = gatewayTo({
    DynamoDB_20120810: database.operate,
    AWSStepFunctions: stepFunctionsApi(workflow),
  });
  const answer: Answer = (call) => (stopped ? Promise.reject(new Error('The engine has stopped.')) : gateway(call));
  const clientOptions = clientOptionsFor((call) => taps.aroundCall?.(call, () => answer(call)) ?? answer(call));
  const deployment = {
    deployed: false,
    consoleUrl,
    workFolder: folder.actions,
    stateMachineArn: LOCAL_STATE_MACHINE_ARN,
    clientOptions,
  };
  const parts = { config, deployment, tables: LOCAL_TABLES, log, now };
  const untapped = createRuntime({ ...parts, client: directClient(answer) });
  // A tap stands in for the network, so the SDK's own retries must meet it.
  const runtime = taps.aroundCall ? createRuntime({ ...parts, client: new DynamoDBClient(clientOptions) }) : untapped;
  const api = createApi({ runtime, invokeTool: (tool, event) => invoke(TOOL_FUNCTIONS[tool], event) });

  async function stop(): Promise<void> {
    if (stopped) return;
    stopped = true;
    workflow.stop();
    await database.close();
    folder.noteLogLength();
    await folder.release();
  }

  // A tap may fail any call, and is meant for the handlers' alone.
  await recover(untapped, folder, checkpoints, definition.StartAt).catch(async (error: unknown) => {
    await stop();
    explain(error);
  });

  return {
    runtime,
    broken,
    fetch: async (request, caller) => api.fetch(request, { caller }),
    unfinished: () => checkpoints.names(),
    resume(incident) {
      const { opened, closed } = runtime.boards.lastSeen(incident).state;
      // A command has no sweeper to start an incident whose checkpoint is gone, and would wait for it for ever.
      if (!workflow.resume(incident) && opened && !closed) workflow.start(incident, { incident, round: FIRST_ROUND });
    },
    settled: () => workflow.settled(),
    // A failure is logged, and the next sweep tries again.
    sweep: () => invoke('sweeper', {}).then(noop, noop),
    stop,
  };
}

function noop(): void {}
