import type { CauseTraits } from '../../shared/incident/cause-traits.ts';

export const causes = {
  'disk-full': {
    place: 'outside',
    // A full disk stops a database that lives on it, so it leads database-down.
    depth: 265,
    headline: (name, is) => `Disk ${name} ${is} full`,
    nextCheck: 'Run df -h and df -i on it, and see what has grown.',
  },
} satisfies Record<string, CauseTraits>;
