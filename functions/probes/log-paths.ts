import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { byName, isCompressed, namesOf, uncompressed } from './rotated-names.ts';

const MAX_MATCHES = 10_000;

const GLOB = /[*?[{]/;

const statOf = (path: string) => stat(path).catch(() => undefined);

/** The files that a pattern matches; nothing where the path is no pattern, or is the very name of a file. */
export async function matchesOf(path: string, signal: AbortSignal): Promise<string[] | undefined> {
  if (!GLOB.test(path) || (await statOf(path))) return undefined;
  // The folders that exist are no part of the pattern, whatever characters their names hold.
  let cwd = dirname(path);
  while (cwd !== dirname(cwd) && !(await statOf(cwd))) cwd = dirname(cwd);
  const pattern = relative(cwd, path).replaceAll(sep, '/');
  if (!GLOB.test(pattern)) return undefined;
  const { glob } = await import('tinyglobby');
  // As in a shell: `[!a]` is any character but `a`, and brackets and bars are only themselves.
  const escaped = pattern.replaceAll('[!', '[^').replace(/[()|!]/g, '\\$&');
  const find = (wanted: string) => glob(wanted, { cwd, signal, expandDirectories: false });
  const found = await find(escaped);
  if (found.length > MAX_MATCHES) throw new Error(`it matches over ${MAX_MATCHES.toLocaleString('en-US')} files`);
  // `*.log` must also find `app.log.1` where no new `app.log` has been made, as when its program has crashed.
  const extension = /\.[a-z]+$/.exec(pattern)?.[0];
  const live = new Set(found);
  const isOrphan = (match: string) => {
    const name = namesOf(match, live).findLast((each) => each.endsWith(extension ?? ''));
    return name !== undefined && !live.has(name);
  };
  const orphans = extension ? (await find(`${escaped}[._-]*`)).filter(isOrphan).slice(0, MAX_MATCHES) : [];
  return [...new Set([...found, ...orphans])].map((match) => join(cwd, match)).sort();
}

/**
 * Each log among the files, with the files that it was rotated into, newest first. The files `apart` are read on their
 * own, and so are not added.
 */
export async function withRotated(paths: readonly string[], apart: readonly string[]): Promise<string[][]> {
  const folders = new Map<string, { names: Set<string>; links: Set<string> }>();
  for (const path of paths) {
    // The kubelet's /var/log/containers holds links, and the rotated files are beside what they point to.
    const real = await realpath(path).catch(() => path);
    const folder = folders.get(dirname(real)) ?? { names: new Set(), links: new Set() };
    folders.set(dirname(real), folder);
    folder.names.add(basename(real));
    if (basename(real) !== basename(path)) folder.links.add(basename(real));
  }
  const excluded = await Promise.all(apart.map((path) => realpath(path).catch(() => path)));

  const logs: string[][] = [];
  for (const [folder, { names, links }] of folders) {
    const beside = new Set([...names, ...(await readdir(folder).catch(() => []))]);
    const liveName = (name: string) => namesOf(name, beside).at(-1) ?? name;
    const wanted = new Set([...names, ...[...links].map(liveName)]);
    const byLog = new Map<string, string[]>();
    for (const name of beside) {
      const added = namesOf(name, beside).some((each) => wanted.has(each)) && !excluded.includes(join(folder, name));
      // While a file is being compressed, both forms of it are there.
      const twice =
        isCompressed(name) && beside.has(uncompressed(name)) && !(names.has(name) && !names.has(uncompressed(name)));
      if (twice || !(added || names.has(name))) continue;
      const log = byLog.get(liveName(name)) ?? [];
      byLog.set(liveName(name), log);
      log.push(name);
    }
    for (const [live, log] of byLog) logs.push(log.sort(byName(live)).map((name) => join(folder, name)));
  }
  return logs;
}
