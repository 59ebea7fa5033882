import type { Lab } from '../../../local/lab/lab.ts';
import type { Scenario } from '../../../local/lab/scenarios/scenario.ts';
import { smallDisk } from './small-disk.ts';

const programs = ['unshare'];
const full = { cause: 'disk-full', subject: 'spool', confidence: 'confirmed', proposal: 'clear-exports' } as const;

async function addDisk(lab: Lab) {
  const disk = await smallDisk(lab.workshop);
  const action = lab.addFix('clear-exports', async () => {
    disk.clear();
    return 'old exports removed';
  });
  lab.configuration.runbook.push({ cause: 'disk-full', action });
  await lab.use('spool', { type: 'disk', path: disk.path }, disk.path);
  return disk;
}

export const scenarios: Scenario[] = [
  {
    name: 'disk-out-of-space',
    story: 'Old exports fill the disk on which each order spools its receipt.',
    expected: full,
    programs,
    stage: async (lab) => (await addDisk(lab)).fill(2 ** 20),
  },
  {
    name: 'disk-out-of-inodes',
    story: 'Empty files use up the inodes of that disk, while nearly all of its space is free.',
    expected: full,
    programs,
    stage: async (lab) => (await addDisk(lab)).fill(0),
  },
  {
    name: 'disk-nearly-full',
    story: 'That disk is 93% full and works. The database is shut down.',
    expected: { cause: 'database-down', subject: 'db', confidence: 'confirmed', proposal: 'restart-db' },
    trap: true,
    programs,
    async stage(lab) {
      (await addDisk(lab)).fill(1_950_000, 1);
      await lab.database.stop();
    },
  },
];
