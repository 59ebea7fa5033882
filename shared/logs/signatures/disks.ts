import { DATABASE_WORDS } from '../stores.ts';
import { errno, sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

const NO_SPACE = [
  errno('28|122'),
  ...lines(`
    no space (left|available on|remaining)
    enospc
    edquot
    disk (full|quota exceeded)
    not enough (free |)(disk space|space on disk)
    (insufficient|out of|no free|no more) disk space
    file system full
    (no free|no more|out of) inodes
    (kind|error kind) storage full`),
];
const SPACE_RAN_OUT =
  '(disk|volume|partition|file system|storage|inodes|disk space) ~ (full|exhausted|ran out|run out)';

export const DISKS: readonly Signature[] = [
  {
    id: 'database-disk-full',
    cause: 'database-storage-full',
    shows: "the database's disk filling up",
    phrases: NO_SPACE,
    loose: [SPACE_RAN_OUT],
    near: [...DATABASE_WORDS, 'cannot extend', 'waiting for someone', /PANIC: {2}|ERROR: {2}could not write/],
    unless: ['saving db on disk'],
    also: [
      {
        phrases: [
          sqlState('53100'),
          /[Tt]he table \\?'.{1,200}' is full/,
          ...lines(`
            database or disk full
            sqlite full
            cannot extend ... in tablespace
            transaction log for database ... full
            cannot allocate (space for object|new page for database)
            database ... reached its size quota
            over your space quota
            database space exceeded
          (project|cluster) size limit ... exceeded
          ora (01653|01654|01652|19809)
            (ora 00257|mdb map full|filegroup is full|storage full state)
            free storage capacity for db instance`),
        ],
      },
    ],
  },
  {
    id: 'disk-full',
    cause: 'disk-full',
    shows: 'a full disk',
    phrases: [
      ...NO_SPACE,
      ...lines(`
        flood stage (disk |)watermark
        high disk watermark ... exceeded
        read only allow delete
        (disk resource limit alarm set|free disk space insufficient|low on disk|minimum free drive threshold|minimum free disk threshold)
        low on resource (ephemeral storage|nodefs|imagefs)
        ephemeral (local |)storage usage exceeds
        507 insufficient storage
        (disk|storage) (usage|space|capacity) ... (exceeded threshold|critically low|exhausted)
        not enough (storage|free) space
        cannot reserve ... not enough space
        out of space`),
    ],
    loose: [
      SPACE_RAN_OUT,
      'not enough (storage|space on|space to|space available|space left)',
      '(not enough|out of|no|low) (free|disk|storage|free disk) space',
      '(free|available) (disk |)space ... (below|less than|too low)',
      '(disk pressure|100 full)',
      '(disk|storage|volume) (usage|utilization|space) ... (over limit|above threshold|too high|is low|exceeded)',
    ],
  },
];
