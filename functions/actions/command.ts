import { existsSync } from 'node:fs';
import { mkdir, readFile, truncate, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { codeOf } from '../../shared/errors.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';
import { printable, span } from '../../shared/text.ts';
import { onDeadline } from '../probes/deadline.ts';
import { readAnyTail } from '../probes/file-tail.ts';
import { sampleProcess } from '../probes/process-sample.ts';
import type { Action, Done, Progress, RunContext } from './action.ts';
import { commandPlan } from './command-plan.ts';
import { KILL_GRACE_MS, RUN_FILES, supervise } from './command-supervisor.ts';
import { OF_AN_UNDO } from './undo.ts';

/** `start` waits this long, so that a quick command needs no polling. */
const QUICK_MS = 5000;
/** A supervisor that has not claimed its run by now is taken never to have started. */
const CLAIM_WITHIN_MS = 15_000;
const ABANDONED = 'abandoned';
const RUNNING: Progress = { result: 'running' };

const endSchema = z.object({
  code: z.number().nullish(),
  signal: z.string().nullish(),
  error: z.string().optional(),
  timedOut: z.boolean(),
});

type CommandConfig = ActionConfigOf<'command'>;

export function commandAction(config: CommandConfig): Action {
  const { command, undo, cwd, timeout } = config;
  const needs = { localOnly: 'a lambda-invoke action, or the action of an AWS resource' };
  return {
    needs: { plan: needs, run: needs },
    timeoutMs: timeout + KILL_GRACE_MS + CLAIM_WITHIN_MS,

    // Each argument is redacted by itself first. In the whole line, `PGPASSWORD=x` could hide the program that follows.
    plan: async () => commandPlan(config, createRedactor().text),

    // The stored plan has been redacted, so the command comes from the configuration.
    async start(_plan, context) {
      if (cwd && !existsSync(cwd)) return { result: 'failed', detail: `its working folder, ${cwd}, does not exist` };
      const folder = folderOf(context);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const { exited } = await supervise({ command, cwd, timeoutMs: timeout, folder });
      await new Promise<void>((done) => {
        const cancel = onDeadline(QUICK_MS, context.signal, done);
        exited.then(cancel).then(done);
      });
      return progressOf(config, context);
    },

    poll: (_plan, context) => progressOf(config, context),

    reverse: undo && ((done) => undoAction(config, undo, done)),
  };
}

/** An undo is an incident of its own, so its files are apart from those of the first run. */
function undoAction(config: CommandConfig, undo: string[], done: Done): Action {
  const undoing = { ...config, command: undo, undo: undefined };
  return {
    ...commandAction(undoing),
    async plan() {
      const plan = commandPlan(undoing, createRedactor().text);
      return {
        ...plan,
        details: [`Undoes ${done.target}`, ...plan.details],
        sideEffects: [...plan.sideEffects, 'Pizarra cannot tell whether someone has changed the same things since'],
        undo: OF_AN_UNDO,
      };
    },
  };
}

/** Found by the incident alone, as a `start` that was cut short returned no handle. */
function folderOf({ workFolder, incident }: RunContext): string {
  if (!workFolder) throw new Error('a command action runs only in local mode');
  return resolve(workFolder, `command-${incident}`);
}

async function progressOf(config: CommandConfig, context: RunContext): Promise<Progress> {
  const folder = folderOf(context);
  const claim = await readIfThere(join(folder, RUN_FILES.claim));
  if (claim === undefined) {
    if (context.now.getTime() - context.startedAt.getTime() < CLAIM_WITHIN_MS) return RUNNING;
    await abandon(folder);
    return progressOf(config, context);
  }
  if (claim === ABANDONED) return { result: 'refused', detail: 'Pizarra was interrupted before the command began' };

  // In this order: a supervisor writes the end before it exits, so one that is gone has written all that it will.
  const supervised = claim === '' || (await isAlive(claim));
  const end = await readIfThere(join(folder, RUN_FILES.end));
  if (end) return outcomeOf(config, endSchema.parse(JSON.parse(end)), await takeOutput(folder));
  if (supervised || (await isAlive(await readIfThere(join(folder, RUN_FILES.child))))) return RUNNING;
  return { result: 'unknown', detail: `the command ended with nobody to record how${await takeOutput(folder)}` };
}

/** Takes the claim, so that a supervisor which is merely late can no longer run the command. */
async function abandon(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, RUN_FILES.claim), ABANDONED, { flag: 'wx' }).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
}

function outcomeOf({ command, timeout }: CommandConfig, end: z.infer<typeof endSchema>, output: string): Progress {
  const failed = (words: string): Progress => ({ result: 'failed', detail: `${command[0]} ${words}${output}` });
  if (end.error === 'ENOENT') return failed('was not found: install it, or give its full path');
  if (end.error === 'EACCES') return failed('may not be run: check its permissions');
  if (end.error) return failed(`could not be started (${end.error})`);
  if (end.timedOut) return failed(`was stopped at its timeout of ${span(timeout)}`);
  if (end.signal) return failed(`was ended by ${end.signal}`);
  if (end.code !== 0) return failed(`exited with status ${end.code}`);
  return { result: 'succeeded', detail: `the command exited with status 0${output}` };
}

/** The last lines, for the record. The file is then emptied, as nothing has redacted it. */
async function takeOutput(folder: string): Promise<string> {
  const path = join(folder, RUN_FILES.output);
  if (!existsSync(path)) return '';
  const { text, cut } = await readAnyTail(path, 1500);
  await truncate(path);
  const lines = printable(text).trim();
  if (cut) return `; its output ends: …${lines}`;
  return lines && `: ${lines}`;
}

async function isAlive(pid: string | undefined): Promise<boolean> {
  // A process that exists but cannot be read, such as one run through sudo, is alive.
  return Boolean(pid) && sampleProcess(Number(pid)).then(Boolean, () => true);
}

function readIfThere(path: string): Promise<string | undefined> {
  return readFile(path, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  });
}
