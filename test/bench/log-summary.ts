import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { logFileProbe } from '../../functions/probes/logs-file.ts';
import { inScratchFolder, row } from './measuring.ts';

const MB = 1024 * 1024;
const START = Date.UTC(2025, 0, 1);
/** The least and the most that the probe reads of a file. */
const [SMALL, LARGE] = [4, 64];
const ROUNDS = 3;
const ROUTES = ['orders', 'cart', 'search', 'users', 'health'];

const idOf = (n: number) => Math.imul(n, 0x9e3779b1).toString(16).slice(-7) + n.toString(36);

/** One line in twenty is an error. */
const FORMATS = {
  plain(n: number) {
    const at = new Date(START + n * 5).toISOString();
    if (n % 20)
      return `${at} INFO GET /${ROUTES[n % 5]}/${n % 9973} 200 ${n % 180}ms request=${idOf(n)} user=${n % 5000}\n`;
    return `${at} ERROR request=${idOf(n)} Error: connect ECONNREFUSED 10.0.${n % 4}.7:5432\n    at connect (node:net:1555:16)\n`;
  },
  json(n: number) {
    const line = { time: START + n * 5, pid: 17, reqId: idOf(n), method: 'GET', url: `/${ROUTES[n % 5]}/${n % 9973}` };
    const error = { type: 'Error', message: 'connect ECONNREFUSED 10.0.0.7:5432' };
    const rest = n % 20 ? { level: 30, status: 200, msg: 'request completed' } : { level: 50, status: 503, err: error };
    return `${JSON.stringify({ ...line, ...rest, responseTime: n % 180 })}\n`;
  },
  logfmt(n: number) {
    const rest =
      n % 20
        ? 'level=info msg="request completed" status=200'
        : 'level=error msg="query failed" err="connection refused"';
    return `time=${new Date(START + n * 5).toISOString()} ${rest} method=GET path=/${ROUTES[n % 5]}/${n % 9973} id=${idOf(n)}\n`;
  },
};

const wordOf = (n) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

const HOSTILE = {
  'one line': () => 'a'.repeat(4096),
  binary: (n) => Buffer.from(Array.from({ length: 4096 }, (_, index) => ((n + index) * 131) % 256)),
  'long runs': (n) => `ERROR ${wordOf(n)} ${['a', ' ', 'a.', 'a="\\"', 'GET /', '1:', '['][n % 7].repeat(9000)}\n`,
  'no two alike': (n) => `ERROR ${wordOf(n)} ${'could not be saved '.repeat(25)}\n`,
};

function writeLog(path, megabytes, line) {
  rmSync(path, { force: true });
  for (let n = 0, left = megabytes * MB; left > 0; n += 200) {
    const lines = Array.from({ length: 200 }, (_, index) => Buffer.from(line(n + index)));
    const bytes = Buffer.concat(lines).subarray(0, left);
    appendFileSync(path, bytes);
    left -= bytes.length;
  }
}

/** Runs the real probe. It asks between chunks whether to stop, which is when `between` runs. */
async function read(path, between = () => {}) {
  const signal = {
    get aborted() {
      between();
      return false;
    },
  };
  const probe = logFileProbe({ name: 'shop', logs: [] }, path);
  // The probe skips ahead after six seconds, which would hide a slow reader.
  performance.now = () => 0;
  await probe.look({ since: new Date(START), now: new Date(), signal }).finally(() => delete performance.now);
}

async function cpuMs(path) {
  const before = process.cpuUsage();
  await read(path);
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

function aliveMb() {
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / MB;
}

/** The most that is alive during a read, sampled sixteen times. */
async function peakMb(path, megabytes) {
  let [chunks, peak] = [0, 0];
  await read(path, () => {
    if (++chunks % megabytes === 0) peak = Math.max(peak, aliveMb());
  });
  return peak;
}

async function measure(path, megabytes, line) {
  writeLog(path, megabytes, line);
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await cpuMs(path));
  return { ms: Math.min(...times), mb: await peakMb(path, megabytes) };
}

/** Time must grow as the input does, and memory must not. */
export const measureLogSummary = () =>
  inScratchFolder(async (folder) => {
    const path = join(folder, 'api.log');
    const rows = [];
    for (const [name, line] of Object.entries({ ...FORMATS, ...HOSTILE })) {
      const [small, large] = [await measure(path, SMALL, line), await measure(path, LARGE, line)];
      const growth = large.ms / LARGE / (small.ms / SMALL);
      rows.push(
        row(`Time per MB, ${name}`, growth, 1.3, `${large.ms} ms for ${LARGE} MB, ${small.ms} ms for ${SMALL} MB`),
        row(
          `MB more held, ${name}`,
          large.mb - small.mb,
          name in FORMATS ? 2 : 32,
          `${large.mb.toFixed(1)} MB against ${small.mb.toFixed(1)} MB`,
        ),
      );
    }
    return rows;
  });
