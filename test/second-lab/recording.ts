import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Alert } from '../../shared/alarms/alert.ts';
import type { LogFile } from './clock.ts';
import type { Listing, Urls } from './configuration.ts';
import type { Served } from './customers.ts';

export const RECORDINGS = fileURLToPath(new URL('recordings/', import.meta.url));
/** Stands for the shop's temporary folder. */
export const HOME = '/srv/shop';

const URL_PASSWORD = /(?<=:\/\/[^\s/:@"]*:)[^\s/@"]+(?=@)/g;
/** Paths under /usr are Debian's, the same on every machine, and part of what a stack trace looks like. */
const MACHINE_PATH = /(?<![\w.-])\/(?:tmp|home|root|Users)\/[^\s"]*/g;
const STAND_IN = 'PASSWORD';

/** One staged fault: the logs as the servers wrote them, and what every other probe saw. */
export interface Recording {
  readonly since: string;
  readonly now: string;
  /** How customers fared after the fault. */
  readonly served: Served;
  readonly urls: Urls;
  readonly alerts: readonly Alert[];
  /** What is the same however the stores are listed. */
  readonly evidence: readonly unknown[];
  readonly dependencies: Record<Listing, readonly unknown[]>;
  readonly logs: Record<string, LogFile>;
}

export function scrub(recording: Recording, folder: string): Recording {
  return JSON.parse(JSON.stringify(recording).replaceAll(folder, HOME).replace(URL_PASSWORD, STAND_IN));
}

/** The paths and passwords that must not be in a recording, and are. */
export function leaksIn(recording: Recording): string[] {
  const json = JSON.stringify(recording);
  const passwords = (json.match(URL_PASSWORD) ?? []).filter((password) => password !== STAND_IN);
  return [...(json.match(MACHINE_PATH) ?? []), ...passwords.map(() => 'a password in a URL')];
}

/** The logs are compressed, since one stack trace of several kilobytes repeats for every failed request. */
export function save(name: string, recording: Recording): void {
  const leaks = leaksIn(recording);
  if (leaks.length > 0) throw new Error(`the recording would give away ${leaks.join(', ')}`);
  const folder = join(RECORDINGS, name);
  mkdirSync(folder, { recursive: true });
  const logs = Object.entries(recording.logs);
  for (const [log, { text }] of logs) writeFileSync(join(folder, `${log}.gz`), gzipSync(text, { level: 9 }));
  const input = JSON.stringify({
    ...recording,
    logs: Object.fromEntries(logs.map(([log, file]) => [log, file.modifiedAt])),
  });
  writeFileSync(
    join(folder, 'evidence.json'),
    execFileSync('npx', ['biome', 'format', '--stdin-file-path=a.json'], { input }),
  );
}

export function load(name: string): Recording {
  const read = (file: string) => readFileSync(join(RECORDINGS, name, file));
  const saved: Omit<Recording, 'logs'> & { logs: Record<string, string> } = JSON.parse(String(read('evidence.json')));
  const logs = Object.entries(saved.logs).map(([log, modifiedAt]) => [
    log,
    { text: String(gunzipSync(read(`${log}.gz`))), modifiedAt },
  ]);
  return { ...saved, logs: Object.fromEntries(logs) };
}
