import { statfs } from 'node:fs/promises';
import { availableParallelism, freemem, loadavg, totalmem } from 'node:os';
import type { Service } from '../../shared/config/service.ts';
import { RUNS_ON_AWS } from '../../shared/config/sources.ts';
import { plural } from '../../shared/text.ts';
import type { Probe } from './probe.ts';

/** The machine that Pizarra runs on. It is background, never a check of the service's health, so it sets no `ok`. */
export function hostProbe(service: Service): Probe {
  return {
    key: 'host',
    subject: service.name,
    needs: { localOnly: RUNS_ON_AWS },
    async look() {
      const cores = availableParallelism();
      const loadAverage = Math.round((loadavg()[0] ?? 0) * 100) / 100;
      const memoryPercent = Math.round(100 * (1 - freemem() / totalmem()));
      const diskPercent = await diskInUse();
      const disk = diskPercent === undefined ? '' : `, disk ${diskPercent}%`;
      return {
        status: 'found',
        summary: `the whole host: load ${loadAverage} on ${plural(cores, 'core')}, memory ${memoryPercent}%${disk}`,
        data: { kind: 'host', scope: 'host', cores, loadAverage, memoryPercent, diskPercent },
      };
    },
  };
}

/** Of the working folder's disk, counted as `df` counts it: without the blocks reserved for root. */
async function diskInUse(): Promise<number | undefined> {
  const disk = await statfs('.').catch(() => undefined);
  if (!disk?.blocks) return undefined;
  const used = disk.blocks - disk.bfree;
  return Math.round((100 * used) / (used + disk.bavail));
}
