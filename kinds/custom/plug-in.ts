import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { codeOf } from '../../shared/errors.ts';
import { size } from '../../shared/text.ts';
import type { Reply } from './reply.ts';
import { MAX_REPLY_BYTES } from './reply.ts';

const RESULTS = ['pass', 'warn', 'fail'] as const;
/** A child that the command left behind can hold its pipes open, so they get only this long after its exit. */
const DRAIN_MS = 200;
const CANNOT_START: Record<string, string> = {
  ENOENT: 'was not found: install it, or give its full path',
  EACCES: 'may not be run: check its permissions',
};

interface Run {
  readonly status: number | null;
  readonly signal: string | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a command in the monitoring plug-in convention. It throws where the command gave no verdict. */
export async function askPlugIn(
  command: readonly string[],
  cwd: string | undefined,
  deadline: AbortSignal,
): Promise<Reply> {
  if (cwd && !existsSync(cwd)) throw new Error(`its folder, ${cwd}, does not exist`);
  const { status, signal, stdout, stderr } = await run(command, cwd, deadline);
  const result = RESULTS[status ?? -1];
  const [first = ''] = stdout.split('\n');
  // Python exits with 1 on an exception, and a shell with 2 on a syntax error, but they say why on standard error.
  const crashed = status !== 0 && stderr && !/\b(?:WARNING|CRITICAL)\b/.test(first);
  if (result && !crashed) return { result, ...readOutput(stdout) };
  const words = [first, ...stderr.split('\n').slice(-3)].join(' ').trim();
  throw new Error(`it ${signal ? `was ended by ${signal}` : `exited with status ${status}`}${words && `: ${words}`}`);
}

/** The first line is the summary. Measurements follow a `|` there, and another in the later lines. */
export function readOutput(output: string): Pick<Reply, 'said' | 'facts' | 'details'> {
  const [first = '', ...rest] = output.split(/\r?\n/);
  const [said = '', ...measured] = first.split('|');
  const [details = '', ...moreMeasured] = rest.join('\n').split('|');
  // Each is LABEL=VALUE;WARN;CRITICAL;MIN;MAX, and a label with a space is in single quotes.
  const pairs = [...measured, ...moreMeasured].join(' ').matchAll(/(?<!\S)(?:'([^']{1,200})'|([^\s=']+))=([^\s;]+)/g);
  const facts = [...pairs].map(([, quoted, bare = '', value = '']) => ({ name: quoted ?? bare, value }));
  // A bar with no measurement after it is only text.
  if (facts.length === 0) return { said: first.trim(), facts, details: rest.join('\n').trim() || undefined };
  return { said: said.trim(), facts, details: details.trim() || undefined };
}

function run([program = '', ...args]: readonly string[], cwd: string | undefined, deadline: AbortSignal): Promise<Run> {
  // In a process group of its own, so that whatever it starts ends with it.
  const child = spawn(program, args, { cwd, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const release = child.pid ? endGroupLater(child.pid) : undefined;
  const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const textOf = (stream: keyof typeof chunks) => Buffer.concat(chunks[stream]).toString().trim();
  let bytes = 0;

  return new Promise<Run>((resolve, reject) => {
    const finish = (status: number | null, signal: string | null) =>
      resolve({ status, signal, stdout: textOf('stdout'), stderr: textOf('stderr') });
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].on('data', (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > MAX_REPLY_BYTES) reject(new Error(`it printed more than ${size(MAX_REPLY_BYTES)}`));
        else chunks[stream].push(chunk);
      });
    }
    child.on('error', (error) => reject(new Error(`${program} ${CANNOT_START[codeOf(error) ?? ''] ?? error.message}`)));
    child.on('exit', (status, signal) => setTimeout(finish, DRAIN_MS, status, signal).unref()).on('close', finish);
    deadline.addEventListener('abort', reject, { once: true });
  }).finally(() => {
    release?.();
    child.stdout.destroy();
    child.stderr.destroy();
  });
}

/** Kills a process group when the function that it returns is called, or when this process ends, however it ends. */
function endGroupLater(pid: number): () => void {
  const script = 'read never; kill -s KILL -- "-$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.on('error', () => undefined).unref();
  return () => watcher.stdin.destroy();
}
