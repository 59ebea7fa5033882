import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { access } from 'node:fs/promises';
import { join } from 'node:path';
import { programNamed } from '../../../local/lab/find-program.ts';
import type { Workshop } from '../../../local/lab/workshop.ts';
import { codeOf } from '../../../shared/errors.ts';

const MOUNT = 'mount -t tmpfs -o size=2m,nr_inodes=200 lab "$0" && : >"$0/mounted" && exec sleep infinity';

/**
 * A real file system of 2 MiB and 200 inodes, on Linux. It is mounted in the namespace of a process of its own, so it
 * needs no root and goes when that process does.
 */
export async function smallDisk(workshop: Workshop) {
  const mountPoint = workshop.path('disk');
  mkdirSync(mountPoint);
  const holder = workshop.run(programNamed('unshare'), ['-Urm', 'sh', '-c', MOUNT, mountPoint], { log: 'disk.log' });
  const path = `/proc/${holder.pid}/root${mountPoint}`;
  await holder.ready(() => access(join(path, 'mounted')));

  return {
    path,
    /** Writes this many files of this size, or as many as fit. */
    fill(bytes: number, files = Number.POSITIVE_INFINITY): void {
      try {
        for (let file = 0; file < files; file++) writeFileSync(join(path, `export-${file}`), Buffer.alloc(bytes));
      } catch (error) {
        if (codeOf(error) !== 'ENOSPC') throw error;
      }
    },
    clear(): void {
      for (const name of readdirSync(path)) if (name.startsWith('export-')) rmSync(join(path, name));
    },
  };
}
