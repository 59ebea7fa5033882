import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { SCENARIOS } from '../../local/lab/scenarios/catalogue.ts';
import type { Scenario } from '../../local/lab/scenarios/scenario.ts';
import { offlineEnvironment } from '../../scripts/offline-environment.ts';
import { investigate, lackedBy, score } from '../bench/lab-scenarios.ts';
import { missesOf } from '../bench/misses.ts';
import { type Recording, recordingFile, replay, verdictFile } from './recording.ts';
import { leaksIn, scrub } from './scrub.ts';
import { verdictOf } from './verdict.ts';

// npm run record [NAME...]: stages scenarios in the lab, and rewrites their recordings and verdicts.

/** On a busy machine a healthy check can time out, so a miss gets further chances. */
const ATTEMPTS = 3;

/** Stages the scenario once. Throws, and writes nothing, unless both the live run and its replay are as expected. */
async function record(scenario: Scenario): Promise<void> {
  const { incident, written, diagnosedAt, folder } = await investigate(scenario);
  const live = score(scenario, incident);
  refuse(`the engine said ${live.cause}, ${live.confidence} ("${live.summary}")`, live.misses);

  const { service, since, alerts, evidence } = incident;
  const recording: Recording = { service, since, now: diagnosedAt.toISOString(), config: written, alerts, evidence };
  const json = scrub(JSON.stringify(recording), folder);
  refuse('it holds what test/recorded/scrub.ts must take out', leaksIn(json));
  const replayed = replay(JSON.parse(json));
  refuse('its replay differs from the live run', missesOf(scenario.expected, replayed));

  writeFileSync(recordingFile(scenario.name), formatted(json));
  writeFileSync(verdictFile(scenario.name), verdictOf(replayed));
}

function refuse(why: string, problems: readonly string[]): void {
  if (problems.length > 0) throw new Error(`${why}: ${problems.join('; ')}`);
}

/** As the linter wants it, which keeps on one line whatever fits. */
function formatted(json: string): string {
  return execFileSync('npx', ['biome', 'format', '--stdin-file-path=recording.json'], {
    input: json,
    encoding: 'utf8',
  });
}

async function recordPatiently(scenario: Scenario): Promise<boolean> {
  const lacking = lackedBy(scenario);
  if (lacking) {
    console.error(`${scenario.name} needs ${lacking}.`);
    return false;
  }
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      await record(scenario);
      console.log(`recorded ${scenario.name}`);
      return true;
    } catch (error) {
      console.error(`${scenario.name}, attempt ${attempt} of ${ATTEMPTS}: ${error}`);
    }
  }
  return false;
}

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !SCENARIOS.some((scenario) => scenario.name === name));
if (unknown.length > 0) {
  console.error(`No scenario is named ${unknown.join(' or ')}. docs/demo.md lists their names.`);
  process.exit(2);
}

Object.assign(process.env, offlineEnvironment);
const failed: string[] = [];
for (const scenario of SCENARIOS.filter(({ name }) => asked.length === 0 || asked.includes(name))) {
  if (!(await recordPatiently(scenario))) failed.push(scenario.name);
}
if (failed.length > 0) {
  console.error(`Nothing was written for these. To try again: npm run record ${failed.join(' ')}`);
  process.exitCode = 1;
}
