import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { StateMachine } from 'aws-local-stepfunctions';
import * as z from 'zod';
import { messageOf } from '../../shared/errors.ts';
import type { Checkpoint, Checkpoints } from './checkpoints.ts';
import { type Definition, tasksIn, waitsForToken } from './definition.ts';
import { withoutWaits } from './skip-waits.ts';

type Machine = ConstructorParameters<typeof StateMachine>[0];
type Json = Checkpoint['input'];

const MAX_PAYLOAD_BYTES = 262_144;
const callbackSchema = z.object({ Payload: z.looseObject({ token: z.string() }) });

// The interpreter is written for Node 22.
(Promise as { withResolvers?: unknown }).withResolvers ??= () => {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
};

export interface ExecutionsProps {
  readonly definition: Definition;
  readonly checkpoints: Checkpoints;
  readonly invoke: (functionName: string, event: unknown) => Promise<unknown>;
  /** Stands in for EventBridge's event about a failed execution. */
  readonly onFailure: (name: string, why: string) => Promise<unknown>;
  readonly onStorageError: (error: unknown) => void;
  /** Hears of every state entered, nested ones too. */
  readonly onState?: (name: string, state: string) => void;
  readonly skipWaits?: boolean;
}

interface Running {
  abort(): void;
  /** Set while a task waits for its callback. */
  callback?: { readonly token: string; readonly wake: () => void };
}

/** Runs the state machine's executions in this process, and keeps on disk where each one is. */
export class Executions {
  readonly #props: ExecutionsProps;
  readonly #running = new Map<string, Running>();
  readonly #finished = new Set<string>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #calls = 0;
  #stopped = false;

  constructor(props: ExecutionsProps) {
    this.#props = props;
  }

  /** One that is on disk counts: it goes on when it is resumed. */
  isRunning(name: string): boolean {
    return this.#running.has(name) || this.#props.checkpoints.read(name) !== undefined;
  }

  /** Returns false if there is or was an execution of that name. */
  start(name: string, input: Json): boolean {
    if (this.#finished.has(name) || this.resume(name)) return false;
    const checkpoint = { state: this.#props.definition.StartAt, input };
    this.#props.checkpoints.save(name, checkpoint);
    void this.#run(name, checkpoint);
    return true;
  }

  /** Goes on with an execution that an earlier process left. Returns whether it is running. */
  resume(name: string): boolean {
    if (this.#running.has(name)) return true;
    const checkpoint = this.#props.checkpoints.read(name);
    if (!checkpoint) return false;
    const { States, StartAt } = this.#props.definition;
    const state = States[checkpoint.state];
    // Its token and timer went with the old process, so it wakes. A state that this version lacks starts over.
    const next = waitsForToken(state) ? state?.Next : state && checkpoint.state;
    void this.#run(
      name,
      next ? { ...checkpoint, state: next } : { state: StartAt, input: { incident: name, round: 'first' } },
    );
    return true;
  }

  /** Returns false if no task waits for that token. */
  callBack(token: string): boolean {
    const [name = ''] = token.split('/');
    const running = this.#running.get(name);
    if (!running) return this.resume(name);
    if (running.callback?.token !== token) return false;
    running.callback.wake();
    return true;
  }

  /** Resolves once every execution has ended or waits for a callback. */
  async settled(): Promise<void> {
    const busy = () => this.#calls > 0 || [...this.#running.values()].some((running) => !running.callback);
    while (busy() && !this.#stopped) await once(this.#changes, 'change');
  }

  /** Leaves every execution where it is on disk. */
  stop(): void {
    this.#stopped = true;
    for (const running of this.#running.values()) {
      running.abort();
      running.callback?.wake();
    }
    this.#changes.emit('change');
  }

  async #run(name: string, { state, input }: Checkpoint): Promise<void> {
    if (this.#stopped) return;
    const { definition, checkpoints, skipWaits } = this.#props;
    const running: Running = { abort: () => execution.abort() };
    this.#running.set(name, running);
    const tasks = tasksIn(definition).map((task) => {
      const call = (event: unknown) => this.#invoke(task.functionName, event);
      return [
        task.name,
        waitsForToken(task.state) ? (event: unknown) => this.#awaitCallback(running, call, event) : call,
      ];
    });
    const machine = new StateMachine({ ...definition, StartAt: state } as Machine, {
      validationOptions: { noValidate: true },
    });
    const execution = machine.run(input, {
      overrides: { taskResourceLocalHandlers: Object.fromEntries(tasks), ...(skipWaits && withoutWaits(definition)) },
      context: {
        Task: {
          get Token() {
            return `${name}/${randomUUID()}`;
          },
        },
      },
    });
    const failure = execution.result.then(() => undefined, messageOf);

    let statesEntered = 0;
    try {
      for await (const event of execution.eventLogs) {
        if (event.type !== 'StateEntered' || this.#stopped) continue;
        this.#props.onState?.(name, event.state.name);
        const type = definition.States[event.state.name]?.Type;
        if (!type || type === 'Choice') continue;
        // A task that timed out leaves its callback behind.
        if (!waitsForToken(definition.States[event.state.name])) running.callback = undefined;
        // What is on disk already leads to the first state.
        if (statesEntered++ > 0) checkpoints.save(name, { state: event.state.name, input: event.state.input as Json });
      }
      const why = await failure;
      if (why !== undefined && !this.#stopped) await this.#props.onFailure(name, why).catch(() => {});
      if (this.#stopped) return;
      checkpoints.remove(name);
      // A failed one may start again, in case its incident could not be closed either.
      if (why === undefined) this.#finished.add(name);
    } catch (error) {
      this.#props.onStorageError(error);
    } finally {
      if (!this.#stopped) this.#running.delete(name);
      this.#changes.emit('change');
    }
  }

  async #invoke(functionName: string, event: unknown): Promise<unknown> {
    if (this.#stopped) throw new Error('The engine has stopped.');
    this.#calls++;
    try {
      return withinLimit(await this.#props.invoke(functionName, withinLimit(event)));
    } finally {
      this.#calls--;
      this.#changes.emit('change');
    }
  }

  #awaitCallback(running: Running, call: (event: unknown) => Promise<unknown>, event: unknown): Promise<unknown> {
    const { Payload } = callbackSchema.parse(event);
    return new Promise((resolve, reject) => {
      const settle = (how: () => void) => {
        if (running.callback?.token === Payload.token) running.callback = undefined;
        how();
      };
      running.callback = { token: Payload.token, wake: () => settle(() => resolve({})) };
      call(Payload).catch((error: unknown) => settle(() => reject(error)));
    });
  }
}

/** Passes a value as Step Functions would: as JSON, and no more than 256 KiB of it, which the interpreter ignores. */
function withinLimit(value: unknown): unknown {
  const json = JSON.stringify(value ?? null);
  if (Buffer.byteLength(json) <= MAX_PAYLOAD_BYTES) return JSON.parse(json);
  throw Object.assign(new Error('A state passed more than 256 KiB.'), { name: 'States.DataLimitExceeded' });
}
