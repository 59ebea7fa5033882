import { availableParallelism, cpus } from 'node:os';
import { offlineEnvironment } from '../../scripts/offline-environment.ts';

Object.assign(process.env, offlineEnvironment);

const PARTS = {
  latency: async () => (await import('./latency.ts')).measureLatency(),
  bundles: async () => (await import('./bundles.ts')).measureBundles(),
  storm: async () => (await import('./storm.ts')).measureStorm(),
  crowd: async () => (await import('./crowd.ts')).measureCrowd(),
  logs: async () => (await import('./log-summary.ts')).measureLogSummary(),
  config: async () => (await import('./config.ts')).measureConfig(),
  listing: async () => (await import('./listing.ts')).measureListing(),
  stats: async () => (await import('./stats.ts')).measureStats(),
  memory: async () => (await import('./memory.ts')).measureMemory(),
  cost: async () => (await import('./cost.ts')).measureCost(),
};

const asked = process.argv.slice(2);
const unknown = asked.find((part) => !(part in PARTS));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
for (const part of asked.length > 0 ? asked : Object.keys(PARTS)) {
  for (const { what, value, target, holds, detail } of await PARTS[part]()) {
    const figure = `${value.toPrecision(3)} (target ${target})`;
    console.log(`${holds ? 'holds ' : 'MISSED'}  ${what.padEnd(30)}${figure.padEnd(24)}${detail}`);
  }
}
process.exit();
