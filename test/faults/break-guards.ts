import { spawnSync } from 'node:child_process';
import { GUARDS } from './guards.ts';

// Shows that the simulation can fail: with any one guard broken, it must find what that guard prevents.

/** A seed does not fix the timing, so a race that one run misses gets further chances. */
const SEEDS = [1, 2, 3];

function simulate(name, { finds, test = 'simulation', runs = 12 }, seed) {
  const env = { ...process.env, BREAK_GUARD: name, FAULT_RUNS: String(runs), FAULT_SEED: String(seed), NO_COLOR: '1' };
  const { status, stdout, stderr } = spawnSync('npx', ['vitest', 'run', `test/faults/${test}`], {
    env,
    encoding: 'utf8',
  });
  return { caught: status !== 0 && new RegExp(`"b\\d+: .*${finds}`).test(stdout + stderr), output: stdout + stderr };
}

const asked = process.argv.slice(2);
for (const [name, guard] of Object.entries(GUARDS).filter(([name]) => asked.length === 0 || asked.includes(name))) {
  let last = {};
  const seed = SEEDS.find((one) => {
    last = simulate(name, guard, one);
    return last.caught;
  });
  console.log(`${seed ? `caught with seed ${seed}` : 'MISSED'}  ${name}: ${guard.finds}`);
  if (seed) continue;
  console.log(last.output);
  process.exitCode = 1;
}
