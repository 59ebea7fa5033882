import type { Wait } from './row-locks.ts';

export interface MetadataLock {
  readonly pid: number;
  /** Equal for the locks on one thing. */
  readonly object: string;
  readonly mode: string;
  readonly granted: boolean;
}

const [IX, S, SH, X] = ['INTENTION_EXCLUSIVE', 'SHARED', 'SHARED_HIGH_PRIO', 'EXCLUSIVE'];
const [SR, SW, SWLP, SU] = ['SHARED_READ', 'SHARED_WRITE', 'SHARED_WRITE_LOW_PRIO', 'SHARED_UPGRADABLE'];
const [SRO, SNW, SNRW] = ['SHARED_READ_ONLY', 'SHARED_NO_WRITE', 'SHARED_NO_READ_WRITE'];

/** For each mode that is asked for: the granted modes that it waits for, and the pending ones that it queues behind. */
const WAITS_FOR: Record<string, readonly [granted: string[], pending: string[]]> = {
  [IX]: [
    [S, X],
    [S, X],
  ],
  [S]: [[IX, X], [X]],
  [SH]: [[X], []],
  [SR]: [
    [SNRW, X],
    [SNRW, X],
  ],
  [SW]: [
    [SRO, SNW, SNRW, X],
    [SNW, SNRW, X],
  ],
  [SWLP]: [
    [SRO, SNW, SNRW, X],
    [SRO, SNW, SNRW, X],
  ],
  [SU]: [[SU, SNW, SNRW, X], [X]],
  [SRO]: [
    [SW, SWLP, SNRW, X],
    [SW, SNRW, X],
  ],
  [SNW]: [[SW, SWLP, SU, SNW, SNRW, X], [X]],
  [SNRW]: [[SR, SW, SWLP, SU, SRO, SNW, SNRW, X], [X]],
  [X]: [[IX, S, SH, SR, SW, SWLP, SU, SRO, SNW, SNRW, X], []],
};

function holdsBack(other: MetadataLock, wanted: MetadataLock): boolean {
  if (other.pid === wanted.pid || other.object !== wanted.object) return false;
  // MariaDB's FLUSH TABLES WITH READ LOCK, which has modes of its own.
  if (wanted.mode.startsWith('BACKUP_')) return other.granted && other.mode.startsWith('BACKUP_FTWRL');
  return WAITS_FOR[wanted.mode]?.[other.granted ? 0 : 1].includes(other.mode) ?? false;
}

/** Who waits for whom. Sharing a table is not enough: a reader beside LOCK TABLES ... READ holds up no writer. */
export function waitsAmong(locks: readonly MetadataLock[]): Wait[] {
  return locks
    .filter(({ granted }) => !granted)
    .flatMap((wanted) => locks.filter((other) => holdsBack(other, wanted)).map(({ pid }): Wait => [wanted.pid, pid]));
}

/** Only DDL takes these. */
export const isSchemaChange = ({ mode, granted }: MetadataLock) => granted && [SU, SNW, X].includes(mode);
