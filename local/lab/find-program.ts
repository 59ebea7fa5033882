import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Debian puts servers and monitoring plug-ins where a user's PATH does not look. */
const BEYOND_PATH = ['/usr/sbin', '/usr/lib/nagios/plugins'];

export function findProgram(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...BEYOND_PATH];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

export function programNamed(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`the lab needs the program ${name}, which is not installed`);
  return path;
}
