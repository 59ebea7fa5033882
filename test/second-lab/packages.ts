import { spawnSync } from 'node:child_process';
import type { Scenario } from './scenario.ts';

const STORES = ['postgresql', 'mariadb-server', 'redis-server'];

/** The Debian packages that these scenarios need and this machine does not have. */
export function missingPackages(scenarios: readonly Scenario[]): string[] {
  const needed = new Set([...STORES, ...scenarios.flatMap(({ stack }) => stack.packages)]);
  const statusOf = (name: string) => spawnSync('dpkg-query', ['--status', name], { encoding: 'utf8' }).stdout ?? '';
  return [...needed].filter((name) => !statusOf(name).includes('ok installed'));
}
