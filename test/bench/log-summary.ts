import { appendFileSync, createReadStream, mkdtempSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { linesOf } from '../../functions/probes/file-lines.ts';
import { createLogSummary } from '../../shared/logs/summary.ts';

const MB = 1024 * 1024;
const START = Date.UTC(2025, 0, 1);
const ROUNDS = 5;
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

function writeLog(path: string, megabytes: number, line: (n: number) => string) {
  for (let n = 0, bytes = 0; bytes < megabytes * MB; n += 2000) {
    const text = Array.from({ length: 2000 }, (_, index) => line(n + index)).join('');
    appendFileSync(path, text);
    bytes += text.length;
  }
}

async function plainRead(path: string) {
  let characters = 0;
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity }))
    characters += line.length;
  return characters;
}

/** All of the file, where the probe itself would stop at its last 64 MB. Returns the most that the heap held. */
async function summariseWhole(path: string) {
  const summary = createLogSummary({ source: path, since: new Date(START), now: new Date() });
  const file = await open(path);
  let [chunks, peak] = [0, 0];
  for await (const { lines } of linesOf(file, 0, statSync(path).size)) {
    for (const line of lines) summary.add(line);
    if (chunks++ % 16 === 0) peak = Math.max(peak, process.memoryUsage().heapUsed);
  }
  await file.close();
  summary.finish();
  return peak;
}

/** The best CPU time of each, in turns, so that a slow spell of the machine falls on all alike. */
async function best(...works: (() => Promise<number>)[]) {
  const bests = works.map(() => ({ ms: Infinity, result: Infinity }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [n, work] of works.entries()) {
      const before = process.cpuUsage();
      const result = await work();
      const { user, system } = process.cpuUsage(before);
      const ms = Math.round((user + system) / 1000);
      bests[n] = { ms: Math.min(ms, bests[n].ms), result: Math.min(result, bests[n].result) };
    }
  }
  return bests;
}

/** For each format: the summary beside `readline` on the same file, and beside itself on a tenth of it. */
export async function measureLogSummary(megabytes = 100) {
  const folder = mkdtempSync(join(tmpdir(), 'pizarra-bench-'));
  try {
    const results = [];
    for (const [format, line] of Object.entries(FORMATS)) {
      const [small, large] = [join(folder, 'small.log'), join(folder, 'large.log')];
      writeLog(small, megabytes / 10, line);
      writeLog(large, megabytes, line);
      const [tenth, whole, plain] = await best(
        () => summariseWhole(small),
        () => summariseWhole(large),
        () => plainRead(large),
      );
      for (const path of [small, large]) rmSync(path);
      results.push({
        format,
        summaryMs: whole.ms,
        plainReadMs: plain.ms,
        /** Target: at most 5. */
        ratio: whole.ms / plain.ms,
        /** Target: at most 12. */
        growth: whole.ms / tenth.ms,
        heapMb: Math.round(whole.result / MB),
        heapMbOfTenth: Math.round(tenth.result / MB),
      });
    }
    return results;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
