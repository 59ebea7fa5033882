import type { Level } from '../evidence/logs.ts';
import { requestTagIn } from './access.ts';
import { durationIn, type Form, formOf } from './form.ts';
import { ANSWER_SIGNATURES } from './http-status.ts';
import { worse } from './levels.ts';
import { portIn } from './ports.ts';
import { mask, maskedSignsIn, SHAPE_LENGTH, shapeOf } from './shape.ts';
import { isKnownCode } from './signatures.ts';
import type { LogRecord } from './structured.ts';
import { NOISE, type Verdict, verdictOn } from './verdict.ts';

export { portIn };

/** What kind of line a record is. Records with the same `key` make one pattern. */
export interface Kind {
  readonly key: string;
  readonly level: Level;
  readonly signature: string | undefined;
  readonly port: number | undefined;
  /** Where it is a line of an access log: `GET /orders/#`, with ids masked and no query, and how that was answered. */
  readonly request?: { readonly route: string; readonly status: number } | undefined;
  /** It shows the service at work. */
  readonly healthy: boolean;
  /** It says that a connection to something has been made. */
  readonly connected: boolean;
}

/** What is known of the lines of one shape. They have a verdict for each level and code that they came with. */
interface Known {
  readonly shape: string;
  readonly form: Form;
  verdicts?: Map<string, Verdict>;
}

const MAX_REMEMBERED = 20_000;
const MAX_OPEN = 1000;
/** A status and a duration are looked for in this much of a line. */
const HEAD = 2400;
const SLOW_MS = { 'slow-query': 1000, 'slow-request': 3000 };
const ROUTINE: Verdict = { level: 'info' };
const PID = /\bpid:? ?(\d{1,9})/;

export function createClassifier(): (record: LogRecord) => Kind {
  const byShape = new Map<string, Known>();
  let remembered = 0;
  const begun = new Map<string, string>();
  const timedOut = new Set<string>();
  let successesHaveRoutes: boolean | undefined;

  function know(head: string, hasStatus: boolean): Known {
    if (remembered >= MAX_REMEMBERED) byShape.clear();
    if (byShape.size === 0) remembered = 0;
    const shape = shapeOf(head);
    let known = byShape.get(shape);
    if (!known) {
      // A slice would keep alive the whole chunk of the file that it was cut from.
      known = { shape: structuredClone(shape), form: formOf(head, hasStatus) };
      byShape.set(known.shape, known);
      remembered++;
    }
    return known;
  }

  function judge({ text: whole, level }: LogRecord, known: Known): Verdict {
    const text = level === 'info' ? whole.slice(0, SHAPE_LENGTH) : whole;
    // Lines of one shape may hold different codes, and long ones may end quite differently.
    const alike = level === 'info' && !known.form.coded;
    const key = alike ? level : `${level} ${maskedSignsIn(text, isKnownCode)} ${mask(text.slice(SHAPE_LENGTH))}`;
    known.verdicts ??= new Map();
    let verdict = known.verdicts.get(key);
    if (!verdict) {
      verdict = verdictOn(withoutOwnStatus(text, known.form), level);
      known.verdicts.set(alike ? key : structuredClone(key), verdict);
      remembered += Math.ceil(key.length / 200);
    }
    return verdict;
  }

  /** gunicorn and uWSGI kill a worker that took too long, and then report the kill as they would one for memory. */
  function afterTimeouts(signature: string | undefined, text: string): string | undefined {
    if (signature !== 'worker-timeout' && signature !== 'worker-killed') return signature;
    const pid = PID.exec(text)?.[1];
    if (!pid) return signature;
    if (timedOut.size >= MAX_OPEN) timedOut.clear();
    if (signature === 'worker-timeout') timedOut.add(pid);
    return timedOut.has(pid) ? 'worker-timeout' : signature;
  }

  return (record) => {
    const head = record.text.slice(0, HEAD);
    const known = know(head, record.status !== undefined);
    const { form } = known;
    if (form.begins) {
      if (begun.size >= MAX_OPEN) begun.clear();
      begun.set(requestTagIn(head), form.begins);
    }
    const written = record.status === undefined ? form.status?.exec(head)?.groups : undefined;
    const status = record.status ?? Number(written?.status ?? 0);
    const isAccess = form.access !== undefined && status > 0;
    const route = isAccess ? (form.access.route ?? begun.get(requestTagIn(head))) : undefined;
    // Fastify names the route of a request that fails, but not of one that succeeds, which would make all seem to fail.
    if (status > 0 && status < 400) successesHaveRoutes ||= route !== undefined;
    const counted = route && !(record.status && successesHaveRoutes === false);

    // What a client asked for, such as /errors/out-of-memory, is no news of the server that answered it.
    let verdict = isAccess && status < 500 && (record.level ?? 'info') === 'info' ? ROUTINE : judge(record, known);
    if (isAccess && verdict.level === 'error' && !verdict.signature && (status === 404 || status === 499))
      verdict = NOISE;
    let level = status >= 500 ? worse(verdict.level, 'error') : verdict.level;
    let signature = afterTimeouts(verdict.signature?.id, head) ?? ANSWER_SIGNATURES[status];
    if (!signature && !verdict.harmless && (level === 'info' || level === 'warn')) {
      const ms = record.durationMs ?? (form.slowness && form.timed ? durationIn(head) : Number(written?.ms ?? 0));
      const slowness = form.slowness ?? (status ? 'slow-request' : undefined);
      if (slowness && ms >= SLOW_MS[slowness]) signature = slowness;
    }
    if (signature) level = worse(level, 'warn');

    const port = verdict.signature?.addressed ? portIn(record.text) : undefined;
    return {
      key: `${level} ${signature ?? verdict.harmless} ${port ?? status} ${known.shape}`,
      level,
      signature,
      port,
      request: counted ? { route, status } : undefined,
      healthy: level === 'info' && status < 400 && !verdict.harmless,
      connected: form.connected,
    };
  };
}

/** The service's own 503 must not be read as the answer to a call that it made. */
function withoutOwnStatus(text: string, { access }: Form): string {
  return access ? text.replace(access.pattern, (request) => request.replace(/\b[45]\d\d\b/g, '000')) : text;
}
