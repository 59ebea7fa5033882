import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { logFileProbe } from '../../functions/probes/logs-file.ts';
import { serviceSchema } from '../../shared/config/service.ts';
import { InputError } from '../../shared/errors.ts';
import type { Evidence } from '../../shared/evidence/evidence.ts';
import { diagnose } from '../../shared/rules/diagnose.ts';

const expectedSchema = z.record(z.string(), z.array(z.string()).min(1));
const NO_FAULT = ['inconclusive', 'no-fault'];

function expectedFor(folder: string) {
  const places = [join(folder, 'expected.json'), join(dirname(folder), `${basename(folder)}-expected.json`)];
  const path = places.find((place) => existsSync(place));
  if (!path) throw new InputError(`The accepted causes are in neither ${places.join(' nor ')}.`);
  try {
    return expectedSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    throw new InputError(`${path} must be JSON that gives each file's accepted causes: {"a.log": ["disk-full"]}.`);
  }
}

/** The diagnosis of a service with this one log, all of which belongs to the incident. */
export async function diagnoseLog(file: string) {
  const [since, now] = [new Date(0), new Date()];
  const service = { ...serviceSchema.parse({ logs: [{ file }] }), name: 'service' };
  const probe = logFileProbe(service, file);
  const seen = await probe.look({ since, now, purpose: 'investigate', signal: new AbortController().signal });
  const { key, subject } = probe;
  const look = { id: key, probe: key, subject, tool: 'read_logs', round: 'first', at: now.toISOString() } as const;
  const evidence: Evidence[] = [{ ...look, ...seen }];
  return diagnose({ service, evidence, alerts: [], since, now });
}

/** Naming no cause is not wrong, but on a log that shows no fault, `application-error` is. */
function outcomeOf(cause: string, accepted: readonly string[]) {
  if (accepted.includes(cause)) return 'right';
  const isNoise = accepted.every((one) => NO_FAULT.includes(one));
  return NO_FAULT.includes(cause) || (cause === 'application-error' && !isNoise) ? 'unnamed' : 'wrong';
}

/** Every log that `expected.json` in the folder, or `NAME-expected.json` beside it, lists accepted causes for. */
export async function scoreLogs(folder: string) {
  const results = [];
  for (const [name, accepted] of Object.entries(expectedFor(folder))) {
    if (!existsSync(join(folder, name))) throw new InputError(`${name} has accepted causes, but is not in ${folder}.`);
    const { cause } = await diagnoseLog(join(folder, name));
    results.push({ name, accepted, cause, outcome: outcomeOf(cause, accepted) });
  }
  const count = (outcome: string) => results.filter((result) => result.outcome === outcome).length;
  return {
    counts: { cases: results.length, right: count('right'), wrong: count('wrong'), unnamed: count('unnamed') },
    results,
  };
}
