import fc from 'fast-check';

const pause = fc.integer({ min: 0, max: 1500 });
const moves = (...choices) =>
  fc.array(fc.record({ pause, move: fc.constantFrom(...choices) }), { minLength: 1, maxLength: 3 });
export const seldom = (value, usual, times) => fc.constantFrom(value, ...Array(times).fill(usual));

const usual = {
  services: fc.constantFrom(1, 1, 1, 2),
  sender: fc.constantFrom('cloudwatch', 'alertmanager'),
  copies: fc.integer({ min: 1, max: 3 }),
  shortExpiry: seldom(true, false, 2),
  hasRunbook: fc.constant(true),
  fixWorks: seldom(false, true, 4),
  /** The channel answers 500 until every incident has closed. */
  channelFails: seldom(true, false, 4),
  /** What happened before this outage. */
  past: fc.constantFrom('nothing', 'nothing', 'nothing', 'lapsed', 'sender ahead', 'clock ahead'),
  /** A second alarm joins the incident, and the fix does nothing for it. */
  strayAlarm: seldom(true, false, 3),
  /** These race, each after its own pause, once there is a proposal. */
  moves: moves('approve', 'approve', 'approve', 'approve', 'reject', 'clear', 'forge', 'note', 'resend', 'hold'),
  /** Another alarm, timed to meet the incident's end. */
  lateAlarm: seldom(true, false, 2),
  /** Its sender gives up at the first error, which leaves only the sweeper to finish its work. */
  impatient: seldom(true, false, 2),
};

const variant = (weight, fixed, drawn = {}) => ({
  weight,
  arbitrary: fc.record({ ...usual, ...drawn }).map((story) => ({ ...story, ...fixed })),
});

/** What happens around one backend's outage. Chance alone would seldom put together the last three kinds. */
export const stories = fc.oneof(
  variant(9, {}),
  variant(2, { services: 3, hasRunbook: false, past: 'nothing' }, { channelFails: fc.boolean() }),
  variant(
    2,
    {
      services: 2,
      shortExpiry: false,
      moves: [
        { pause: 0, move: 'hold' },
        { pause: 1500, move: 'approve' },
      ],
    },
    { released: fc.boolean() },
  ),
  variant(1, {
    past: 'flapped',
    channelFails: false,
    shortExpiry: true,
    strayAlarm: true,
    impatient: false,
    lateAlarm: false,
    moves: [],
  }),
);

export function servicesOf(story, town) {
  const service = (name) =>
    town.service({
      backend: story.backend,
      alarms: [`${name}/*`],
      notify: [town.channel(story.backend)],
      ...(story.fixWorks ? {} : { fix: 'true' }),
      ...(story.hasRunbook ? {} : { runbook: [] }),
      approval: { expiresAfter: `${expirySeconds(story)}s` },
      verify: { passes: 1, every: '1s', within: '1s' },
    });
  return namesOf(story).map((name) => [name, service(name)]);
}

export const expirySeconds = (story) => (story.shortExpiry ? 2 : 90);

export const namesOf = (story) => Array.from({ length: story.services }, (_, n) => `${story.backend}-${n}`);

export async function incidentsOf(story, api) {
  return (await Promise.all(namesOf(story).map((service) => api.list({ service })))).flatMap((page) => page.incidents);
}
