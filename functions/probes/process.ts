import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '../../shared/config/service.ts';
import { RUNS_ON_AWS } from '../../shared/config/sources.ts';
import type { DataOf, Observation } from '../../shared/evidence/evidence.ts';
import { span } from '../../shared/text.ts';
import { readTail } from './file-tail.ts';
import type { Probe } from './probe.ts';
import { sampleProcess } from './process-sample.ts';

const CPU_SAMPLE_MS = 200;
/** Room for a clock that was set since the process began. */
const CLOCK_SLACK_MS = 300_000;

export function processProbe(service: Service, pidFile: string): Probe {
  return {
    key: 'process',
    subject: service.name,
    needs: { localOnly: RUNS_ON_AWS },
    async look() {
      const { pid, writtenAt } = await readPidFile(pidFile);
      const before = await sampleProcess(pid);
      const started = performance.now();
      const after = before?.state === 'running' ? await sleep(CPU_SAMPLE_MS).then(() => sampleProcess(pid)) : before;
      if (!before || !after) return observe({ pid, state: 'gone' }, 'is gone');

      if (Date.now() - after.uptimeSeconds * 1000 > writtenAt.getTime() + CLOCK_SLACK_MS) {
        throw new Error(`process ${pid} began after ${pidFile} was written, so it may be another program`);
      }
      const { state, memoryBytes } = after;
      const uptimeSeconds = Math.round(after.uptimeSeconds);
      if (state === 'stopped') return observe({ pid, state, memoryBytes, uptimeSeconds }, 'is suspended by a signal');

      const sampledMs = performance.now() - started;
      const share = (from = 0, to = 0) => Math.round((100_000 * (to - from)) / sampledMs);
      const cpuPercent = share(before.cpuSeconds, after.cpuSeconds);
      const cpuWaitPercent = after.cpuWaitSeconds && share(before.cpuWaitSeconds, after.cpuWaitSeconds);
      const memory = `${Math.round(memoryBytes / 2 ** 20)} MiB`;
      return observe(
        { pid, state, cpuPercent, cpuWaitPercent, memoryBytes, uptimeSeconds },
        `is running: ${cpuPercent}% of a core, ${memory}, up ${span(uptimeSeconds * 1000)}`,
      );
    },
  };
}

/** The first line alone, as some servers add more. */
async function readPidFile(path: string) {
  const { text, modifiedAt } = await readTail(path, 4096);
  const digits = /^([1-9]\d{0,8})(\s|$)/.exec(text.trim())?.[1];
  if (!digits) throw new Error(`${path} does not hold a process id`);
  return { pid: Number(digits), writtenAt: modifiedAt };
}

function observe(figures: Omit<DataOf<'process'>, 'kind' | 'scope'>, words: string): Observation {
  return {
    status: 'found',
    summary: `process ${figures.pid} ${words}`,
    ok: figures.state === 'running',
    query: `ps -p ${figures.pid}`,
    data: { kind: 'process', scope: 'process', ...figures },
  };
}
