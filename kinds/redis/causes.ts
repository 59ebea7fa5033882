import type { CauseTraits } from '../../shared/incident/cause-traits.ts';

export const causes = {
  'cache-memory-full': {
    place: 'dependency',
    depth: 165,
    headline: (name, is) => `Cache ${name} ${is} out of memory`,
    nextCheck: "Compare the cache's memory with its limit, and see whether its eviction policy can free any.",
  },
} satisfies Record<string, CauseTraits>;
