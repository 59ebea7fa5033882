import { newIncidentId } from '../../shared/incident/id.ts';

const PLAN = { summary: 'Restart it.', target: 'backend', parameters: {}, state: {}, details: [], sideEffects: [] };

/** The fields that each way of ending adds, and the status that it ends with. */
const STORIES = {
  escalated: () => ['escalated', {}],
  recovered: () => ['recovered', {}],
  observed: ({ action }) => ['escalated', { runbook: { notes: [], wouldPropose: { ...PLAN, action } } }],
  followed: ({ at }) => ['resolved', { watching: { since: at, at, fixedBy: 'another' } }],
  expired: (given) => ['expired', decided(given, 'expired')],
  rejected: (given) => ['rejected', decided(given, 'rejected')],
  refused: (given) => ['escalated', acted(given, 'refused')],
  failed: (given) => ['escalated', acted(given, 'failed')],
  resolved: (given) => ['resolved', acted(given, 'succeeded')],
};
export const ENDS = Object.keys(STORIES);

function decided({ action, at }, result) {
  const proposal = { ...PLAN, action, type: 'command', definition: 'd', resource: 'r', expiresAt: at, digest: 'x' };
  return { proposal, outcome: { result, at } };
}

function acted(given, result) {
  const { at } = given;
  return { ...decided(given, 'approved'), actionStarted: { at }, actionEnded: { result, detail: '', at } };
}

/** Writes the blackboard of an incident that opened at `ms` and has ended, and files it nowhere. */
export async function writeEndedIncident({ boards }, given) {
  const { ms, service = 'shop', cause = 'dependency-down', action = 'restart', alarms = [], end = 'escalated' } = given;
  const id = newIncidentId(new Date(ms));
  const at = new Date(ms).toISOString();
  const [status, fields] = STORIES[end]({ action, at });
  const lists = { citations: [], alternatives: [], ruledOut: [], gaps: [] };
  const alert = (name, key) => [`alert:${key}`, { key: String(key), source: 'cloudwatch', name, state: 'firing', at }];
  const board = boards.unread(id);
  await board.write('test', {
    opened: { id, service, at, since: at, ...given.opened },
    ...Object.fromEntries(alarms.map(alert)),
    diagnosis: { cause, subject: 'backend', confidence: 'confirmed', summary: 'It is down.', by: 'rules', ...lists },
    ...fields,
    ending: { status, reason: 'So it went.', at: new Date(ms + (given.lastsMs ?? 60_000)).toISOString() },
    closed: { at },
  });
  return board;
}
