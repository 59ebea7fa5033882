import type { CauseTraits } from '../cause-traits.ts';

/** Causes that lie in the service itself. */
export const OWN_CAUSES = {
  'no-fault': {
    depth: 0,
    headline: (name) => `No fault found in ${name}`,
    nextCheck: 'Look at it directly.',
  },
  inconclusive: {
    depth: 0,
    headline: (name) => `No cause found for ${name}`,
    nextCheck: 'Look at it directly.',
  },
  'service-down': {
    depth: 70,
    headline: (name, is) => `${name} ${is} down`,
    nextCheck: 'See whether the process or its tasks are running, and why they last stopped.',
  },
  'service-slow': {
    depth: 20,
    headline: (name, is) => `${name} ${is} slow`,
    nextCheck: 'Time a real request, and see where it waits.',
  },
  'application-error': {
    depth: 40,
    headline: (name, is) => `${name} ${is} throwing errors`,
    nextCheck: 'Repeat a failing request, and read its stack trace.',
  },
  'bad-output': {
    depth: 30,
    headline: (name, is) => `${name} ${is} giving wrong answers`,
    nextCheck: 'Repeat the request, and read the answer.',
  },
  'bad-deploy': {
    depth: 140,
    headline: (name, is) => `${name} ${is} broken by a deployment`,
    nextCheck: 'Compare the errors of the new version with those of the one before.',
  },
  'out-of-memory': {
    depth: 130,
    headline: (name, is) => `${name} ${is} out of memory`,
    nextCheck: "Look at the process's memory and at why it last exited.",
  },
  'cpu-saturation': {
    depth: 60,
    headline: (name, is) => `${name} ${is} out of CPU`,
    nextCheck: 'Profile the process under its present load.',
  },
  'function-timeout': {
    depth: 50,
    headline: (name, is) => `${name} ${is} timing out`,
    nextCheck: "Compare the function's Duration with its timeout, and see what it waits for.",
  },
  'file-descriptors-exhausted': {
    refines: ['application-error', 'service-down'],
    depth: 195,
    headline: (name, is) => `${name} ${is} out of file descriptors`,
    nextCheck: "Count the process's open files and sockets, and compare that with its limit (ulimit -n).",
  },
  'configuration-error': {
    depth: 134,
    headline: (name, is) => `${name} ${is} misconfigured`,
    nextCheck: 'Compare the setting that the error names with what the service was started with.',
  },
  'missing-module': {
    depth: 136,
    headline: (name, is) => `${name} ${is} missing a module`,
    nextCheck: 'Look for the module in the build that is deployed.',
  },
  'crash-loop': {
    depth: 75,
    headline: (name, is) => `${name} ${is} crashing as it starts`,
    nextCheck: 'Read what it logs between starting and exiting.',
  },
  'workers-exhausted': {
    refines: ['service-slow', 'service-down'],
    depth: 55,
    headline: (name, is) => `${name} ${is} out of workers`,
    nextCheck: 'See what its workers are waiting for, and how many it may have.',
  },
  'access-denied': {
    depth: 110,
    headline: (name, is) => `Access ${is} denied for ${name}`,
    nextCheck: "Try the refused call with the service's own role or credentials.",
  },
  'pool-exhausted': {
    depth: 90,
    headline: (name, is) => `The connection pool of ${name} ${is} exhausted`,
    nextCheck: "Look at the pool's size, and at who holds its connections.",
  },
  'schema-mismatch': {
    depth: 100,
    headline: (name, is) => `The schema ${is} out of step in ${name}`,
    nextCheck: 'Look for the column or table in the database, and at the latest migrations.',
  },
  'job-missed': {
    depth: 25,
    headline: (name, is) => `A scheduled run of ${name} ${is} missing`,
    nextCheck: 'See whether the schedule is enabled, and when it last ran.',
  },
} satisfies Record<string, CauseTraits>;
