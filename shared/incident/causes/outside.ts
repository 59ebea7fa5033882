import type { CauseTraits } from '../cause-traits.ts';

/** Causes that come upon a service from outside, and are no one dependency's fault. */
export const OUTSIDE_CAUSES = {
  throttling: {
    place: 'outside',
    depth: 120,
    headline: (name, is) => `${name} ${is} being throttled`,
    nextCheck: 'Find which limit the error names, and how much of it is used.',
  },
  'quota-exceeded': {
    place: 'outside',
    refines: ['throttling'],
    depth: 125,
    headline: (name, is) => `${name} ${is} over a quota`,
    nextCheck: 'Compare the quota that the error names with how much of it is used.',
  },
  'credentials-expired': {
    place: 'outside',
    refines: ['access-denied'],
    depth: 115,
    headline: (name, is) => `A credential of ${name} ${is} out of date`,
    nextCheck: 'Look at when the token or key expires, and at what should renew it.',
  },
  'payload-too-large': {
    place: 'outside',
    depth: 85,
    headline: (name, is) => `A payload ${is} too large for ${name}`,
    nextCheck: 'Compare the size of what was sent with the limit that the error names.',
  },
  'traffic-surge': {
    place: 'outside',
    refines: ['service-slow', 'cpu-saturation'],
    depth: 95,
    headline: (name, is) => `${name} ${is} flooded with requests`,
    nextCheck: 'See who sends the extra requests, and to which route.',
  },
  'stale-connections': {
    place: 'outside',
    depth: 150,
    headline: (name, is) => `${name} ${is} holding stale connections`,
    nextCheck: "See whether the service's connections are older than the database's last restart or failover.",
  },
  'instance-unhealthy': {
    place: 'outside',
    refines: ['service-down'],
    depth: 78,
    headline: (name, is) => `An instance of ${name} ${is} unhealthy`,
    nextCheck: "Look at the instance's status checks, and at its health in the load balancer.",
  },
} satisfies Record<string, CauseTraits>;
