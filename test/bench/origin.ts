import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../shared/errors.ts';
import { diagnoseCase } from './diagnosis-petshop.ts';
import { largestZScore } from './largest-z-score.ts';
import { busyComponents, cutWindows, FAULTS, stage } from './origin-staging.ts';
import { type Case, readCases, timesOf } from './petshop-data.ts';

/** Faults are staged in this many quiet windows, at every busy component. */
const STAGES = 5;

/** The same numbers on every run (Park and Miller's generator). */
function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function faultRow(name: string, cases: readonly Case[]) {
  const results = cases.map((each) => ({ ...diagnoseCase(each), z: largestZScore(each), expected: each.expected }));
  const first = results.filter(({ ranked, expected }) => ranked[0] === expected);
  return {
    name,
    cases: cases.length,
    'ranked first': first.length,
    'and as the lead': first.filter(({ lead }) => lead).length,
    'largest z-score': results.filter(({ z, expected }) => z === expected).length,
  };
}

/** Holds the search for the origin against the largest z-score: on a folder's faults, its quiet windows and staged faults. */
function measure(folder: string) {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${folder} is not a folder.`);
  const all = readCases(folder);
  if (all.length === 0) throw new InputError(`There are no cases in ${folder}.`);
  const faults = all.filter(({ expected }) => expected !== null);
  const given = all.filter(({ expected }) => expected === null);
  const applications = all.filter((each) => each === all.find(({ baseline }) => baseline === each.baseline));
  const quiet =
    given.length > 0 ? given : applications.flatMap((each) => cutWindows(each, timesOf(each.columns).length));

  const random = seeded(1);
  const stages = quiet.filter((_each, index) => index % Math.ceil(quiet.length / STAGES) === 0);
  const hasResources = stages.some(({ columns }) => columns.some(({ metric }) => metric === 'cpu'));
  const staged = FAULTS.filter((fault) => hasResources || (fault !== 'memory' && fault !== 'load')).map((fault) => {
    const cases = stages.flatMap((each) => busyComponents(each).map((at) => stage(each, at, fault, random)));
    return faultRow(`staged: ${fault}`, cases);
  });
  console.table([faultRow('recorded', faults), ...staged]);
  console.log(`A lead in ${quiet.filter((each) => diagnoseCase(each).lead).length} of ${quiet.length} quiet windows`);
}

try {
  const [folder] = process.argv.slice(2);
  if (!folder) throw new InputError('Name a folder that is laid out as the PetShop data set.');
  measure(resolve(folder));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
