import { parseArgs } from 'node:util';
import { offlineEnvironment } from '../../scripts/offline-environment.ts';
import { messageOf } from '../../shared/errors.ts';
import { verdictOf } from '../recorded/verdict.ts';
import { SCENARIOS } from './catalogue.ts';
import { LISTINGS } from './configuration.ts';
import { judge, missesOf, type Result } from './judge.ts';
import { missingPackages } from './packages.ts';
import { load, type Recording, save } from './recording.ts';
import type { Scenario } from './scenario.ts';
import { stage } from './stage.ts';
import { Stores } from './stores.ts';

// npm run bench:second-lab [-- NAME...] [--replay | --record] [--json]. docs/second-lab.md explains it.

/** On a busy machine a healthy request can time out. Only the staging is tried again, never the diagnosis. */
const ATTEMPTS = 3;

const flag = { type: 'boolean' } as const;
const { values: flags, positionals: names } = parseArgs({
  options: { replay: flag, record: flag, json: flag },
  allowPositionals: true,
});
const isNamed = ({ name }: Scenario, asked: string) => name === asked || name.startsWith(`${asked}-`);
const chosen = SCENARIOS.filter((scenario) => names.length === 0 || names.some((name) => isNamed(scenario, name)));
const unknown = names.filter((name) => !SCENARIOS.some((scenario) => isNamed(scenario, name)));
const missing = flags.replay ? [] : missingPackages(chosen);
if (unknown.length > 0) refuse(`No scenario is named ${unknown.join(' or ')}. --replay with no name lists them all.`);
if (flags.replay && flags.record) refuse('--record stages the faults anew, so it cannot go with --replay.');
if (missing.length > 0) refuse(`Install these Debian packages first, or use --replay: ${missing.join(' ')}`);

// Some of the logs name no zone, and the servers wrote them in UTC.
Object.assign(process.env, offlineEnvironment, { TZ: 'UTC' });
const stores = flags.replay ? undefined : await Stores.start();
const results: Result[] = [];
try {
  for (const scenario of chosen) {
    const recording = stores ? await stagePatiently(scenario, stores) : load(scenario.name);
    if (!recording) continue;
    if (flags.record) save(scenario.name, recording);
    for (const result of await judge(scenario, recording)) {
      results.push(result);
      if (!flags.json) console.log(rowOf(result));
      if (!flags.json && names.includes(scenario.name)) console.log(detailsOf(scenario, recording, result));
    }
  }
} finally {
  await stores?.stop();
}

const totals = LISTINGS.map((listing) => {
  const listed = results.filter((result) => result.listing === listing);
  const count = (test: (result: Result) => unknown) => listed.filter(test).length;
  return {
    listing,
    scenarios: listed.length,
    right: count(({ right }) => right),
    proposals: count(({ proposed }) => proposed),
    wrongProposals: count(({ wrongProposal }) => wrongProposal),
    wrongAllClears: count(({ wrongAllClear }) => wrongAllClear),
  };
});
if (flags.json) console.log(JSON.stringify({ totals, results }, null, 2));
else console.table(totals);

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

async function stagePatiently(scenario: Scenario, stores: Stores): Promise<Recording | undefined> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    try {
      return await stage(scenario, stores);
    } catch (error) {
      console.error(`${scenario.name}, attempt ${attempt} of ${ATTEMPTS}: ${messageOf(error)}`);
    }
  }
  process.exitCode = 1;
  return undefined;
}

function rowOf(result: Result): string {
  const { name, listing, diagnosis, proposed } = result;
  const misses = missesOf(result);
  const said = `${diagnosis.cause} of ${diagnosis.subject}, ${diagnosis.confidence}${proposed ? ` -> ${proposed}` : ''}`;
  const row = `${misses.length > 0 ? 'MISS' : 'ok  '} ${name.padEnd(34)} ${listing.padEnd(5)} ${said}`;
  return misses.length > 0 ? `${row}  (${misses.join('; ')})` : row;
}

function detailsOf({ story }: Scenario, { served }: Recording, result: Result): string {
  const lines = [
    `${story} ${served.failures} of ${served.requests} requests failed.`,
    ...result.evidence.map(({ id, summary }) => `saw ${id}: ${summary}`),
    verdictOf(result),
  ];
  return lines.join('\n').replace(/^(?=.)/gm, '     ');
}
