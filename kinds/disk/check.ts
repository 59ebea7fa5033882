import { statfs } from 'node:fs/promises';
import type { ProbesOf } from '../../functions/probes/probe.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { codeOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { size } from '../../shared/text.ts';
import type { Usage } from './evidence.ts';
import { percentUsed } from './evidence.ts';

/** A disk is full at 98%, unless it is so large that this much is still free. */
const FULL_PERCENT = 98;
const PLENTY = { bytes: 2 ** 30, inodes: 10_000 };

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'disk').map(([name, disk]) => ({
    key: `dependency:${name}`,
    subject: name,
    needs: { localOnly: "the CloudWatch agent's disk_used_percent, under metrics" },
    look: () => measure(disk),
  }));

async function measure({ path, maxPercent }: DependencyOf<'disk'>): Promise<Observation> {
  const { bsize, blocks, bfree, bavail, files, ffree } = await statfs(path).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new Error(`${path} does not exist. Is its disk mounted?`) : error;
  });
  if (blocks === 0) throw new Error(`${path} is on a file system that has no size`);
  const usage = (used: number, free: number, plenty: number): Usage => {
    const percent = percentUsed({ used, free });
    const overLimit = maxPercent && percent >= maxPercent ? maxPercent : undefined;
    return { used, free, full: percent >= FULL_PERCENT && free < plenty, overLimit };
  };
  const bytes = usage((blocks - bfree) * bsize, bavail * bsize, PLENTY.bytes);
  const inodes = files > 0 ? usage(files - ffree, ffree, PLENTY.inodes) : undefined;
  const ofInodes = inodes ? ` and ${percentUsed(inodes)}% of its inodes` : '';
  return {
    status: 'found',
    summary: `The disk of ${path} has used ${percentUsed(bytes)}% of its space${ofInodes}, and has ${size(bytes.free)} free`,
    ok: ![bytes, inodes].some((part) => part?.full || part?.overLimit),
    query: `df -h ${path}; df -i ${path}`,
    data: { kind: 'disk', path, bytes, inodes },
  };
}
