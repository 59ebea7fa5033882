import { setTimeout as sleep } from 'node:timers/promises';
import type { RedisData } from './evidence.ts';
import { insideOf, needsSecondSample, parseInfo } from './info.ts';
import type { Login } from './login.ts';
import type { Answer, Ask } from './session.ts';

const BETWEEN_SAMPLES_MS = 750;

/** By the reply's first word, as the rest differs between versions and products. */
const REFUSALS: readonly (readonly [RegExp, RedisData['result']])[] = [
  [/^BUSY /, 'busy'],
  [/^LOADING /, 'loading'],
  [/^MASTERDOWN /, 'primary-lost'],
  [/^CLUSTERDOWN /, 'cluster-down'],
  [/^MISCONF /, 'cannot-save'],
  [/^ERR max number of clients/, 'clients-full'],
  [/^(?:WRONGPASS|NOAUTH|DENIED) /, 'login-refused'],
];

export type Examination = Pick<RedisData, 'result' | 'reply' | 'latencyMs' | 'inside'> & {
  /** The commands that the server would not run for the probe, each with its reply. */
  readonly withheld?: { readonly PING?: string; readonly INFO?: string };
};

/** Logs in, then sends PING and INFO, and stops at the first answer that tells of a fault. */
export async function examine(ask: Ask, { user, password }: Login): Promise<Examination> {
  if (password) {
    const auth = await ask('AUTH', ...(user ? [user] : []), password);
    if (!('text' in auth)) return faultIn(auth) ?? { result: 'login-refused', reply: refusalIn(auth) };
  }

  const started = performance.now();
  const ping = await ask('PING');
  const latencyMs = Math.round(performance.now() - started);
  const fault = faultIn(ping);
  if (fault) return fault;

  const first = await ask('INFO');
  const answered = {
    result: 'answered',
    latencyMs,
    withheld: { PING: refusalIn(ping), INFO: refusalIn(first) },
  } as const;
  if (!('text' in first)) return faultIn(first) ?? answered;
  const info = parseInfo(first.text);
  if (info.get('loading') === '1') return { result: 'loading' };
  if (!needsSecondSample(info)) return { ...answered, inside: insideOf(info) };

  await sleep(BETWEEN_SAMPLES_MS);
  const second = await ask('INFO');
  if ('text' in second) return { ...answered, inside: insideOf(parseInfo(second.text), info) };
  return faultIn(second) ?? { ...answered, inside: insideOf(info) };
}

const refusalIn = (answer: Answer) => ('refusal' in answer ? answer.refusal : undefined);

function faultIn(answer: Answer): Examination | undefined {
  if ('silent' in answer) return { result: 'silent' };
  const reply = refusalIn(answer);
  const result = REFUSALS.find(([wording]) => wording.test(reply ?? ''))?.[1];
  return result && { result, reply };
}
