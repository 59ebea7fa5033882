import { claims, openIncidents } from '../../functions/storage/partitions.ts';
import { expirySeconds, incidentsOf, namesOf } from './story.ts';

const WRITTEN_ONCE =
  /^(opened|investigation|proposal|outcome|actionStarted|actionEnded|ending|next|cleared|replacedBy|closed|(evidence|turn|verification|note|notice):.*)$/;

export async function inspectLog(api, id) {
  const log = await api.log(id);
  const fields = log.map((entry) => entry.field);
  const whole = log.every((entry, index) => entry.seq === index + 1) && (await api.audit(id)).ok;
  const twice = fields.filter((field, index) => WRITTEN_ONCE.test(field) && fields.indexOf(field) !== index);
  const faults = new Set(twice.map((field) => `${field.split(':')[0]} written twice`));
  return { log, faults: [...(whole ? [] : ['a gap in a log']), ...faults] };
}

/** The story's incidents in full, each with its `log` and the `faults` of that. */
export async function readIncidents(story, api) {
  const read = async ({ id }) => ({ ...(await api.incident(id)), ...(await inspectLog(api, id)) });
  return Promise.all((await incidentsOf(story, api)).map(read));
}

/** What must hold after a story, whatever went wrong during it. Returns what does not, and how its incidents ended. */
export async function judge(story, promised, world) {
  const incidents = await readIncidents(story, world.api);
  const broken = await brokenInAnyStory(story, promised, incidents, world);
  const check = (holds, what) => holds || broken.push(what);

  for (const { id, action, status, follows } of incidents) {
    check(!action || promised.approvals.has(id), 'an action without approval');
    check(
      status !== 'resolved' || story.fixWorks || story.moves.some(({ move }) => move === 'clear'),
      'resolved though not fixed',
    );
    const startedAt = action && Date.parse(action.startedAt);
    const held = promised.holds.some(({ from, until = Infinity }) => from < startedAt && startedAt < until);
    check(!held || promised.past.has(id), 'an action on a held resource');
    check(promised.past.has(id) || !promised.past.has(follows), 'a new outage followed a finished one');
  }
  check(world.town.runs(story.backend) <= incidents.filter(({ action }) => action).length, 'an action run twice');
  check(promised.decisions.length <= 1, 'two decisions counted');
  return { broken, seen: incidents.map((incident) => incident.status) };
}

/** The promises that do not depend on the kind of story. */
export async function brokenInAnyStory(story, promised, incidents, { engine, town }) {
  const broken = [];
  const check = (holds, what) => holds || broken.push(what);
  const taken = new Set();

  for (const { id, action, closed, status, alerts, proposal, log, faults } of incidents) {
    const fields = log.map(({ field }) => field);
    broken.push(...faults);
    check(closed, `an incident left open as ${status}`);
    check(!action || fields.indexOf('outcome') < fields.indexOf('actionStarted'), 'an action before its approval');
    const told = town.notices.some((notice) => notice.thread === id) || fields.includes('notice:closed');
    check(!closed || told, 'an ending in silence');
    for (const alert of alerts)
      if (fields.indexOf(`alert:${alert.key}`) < fields.indexOf('ending')) taken.add(alert.name);

    const leaders = log.filter(({ field }) => field === 'follows').map(({ value }) => value.incident);
    const nextOf = (leader) => incidents.find((one) => one.id === leader)?.next;
    check(
      leaders.slice(1).every((leader, n) => leader === nextOf(leaders[n])),
      "a follower that left its leader's chain",
    );

    const overlaps = (other) =>
      other.id !== id &&
      other.proposal &&
      proposedAt(other) <= proposedAt({ proposal }) &&
      proposedAt({ proposal }) < Date.parse(other.ending?.at);
    const proposedAt = (one) => Date.parse(one.proposal.expiresAt) - expirySeconds(story) * 1000;
    check(!proposal || !incidents.some(overlaps), 'two proposals at once on one resource');
  }

  check(
    [...promised.sender.accepted].every((name) => taken.has(name)),
    'an alarm dropped',
  );
  for (const name of unheardAlarms(story, promised, incidents, town)) check(false, `an alarm in silence: ${name}`);
  for (const service of namesOf(story)) {
    const claim = await claims(engine.runtime.control).get(service);
    const stuck = claim && incidents.some((one) => one.id === claim.incident && !one.ending);
    check(!stuck, 'a service stuck');
  }
  return broken;
}

/** The alarms that still fire, though they are in no open incident and the channel has taken no notice of them. */
function unheardAlarms(story, { sender, holds }, incidents, town) {
  const heard = town.delivered.filter(({ channel }) => channel === story.backend);
  const statusOf = ({ thread }) => incidents.find(({ id }) => id === thread)?.status;
  const stillHeld = holds.some(({ until }) => !until);

  /** Whether the notice leaves a person knowing that the alarm needs them, or knowing and having decided. */
  function tellsOf(notice, name, since) {
    const text = notice.lines.join('\n');
    const service = name.split('/')[0];
    const ofItsCause = notice.services.includes(service) && notice.incident.diagnosis?.cause === 'dependency-down';
    if (text.includes(name) && text.includes('flapping')) return true;
    // An earlier notice of the service's outage says nothing of an alarm that has since been raised on the side.
    const sharedOutage = ofItsCause && notice.services.length > 1 && notice.kind === 'closed';
    if (!text.includes(name) && !(sharedOutage && (notice.receivedAt >= since || story.past !== 'flapped')))
      return false;
    const status = statusOf(notice);
    if (status === 'resolved' || status === 'recovered') return stillHeld;
    if (notice.urgency === 'page') return notice.receivedAt >= since || sharedOutage;
    return notice.receivedAt >= since && (status === 'rejected' || stillHeld);
  }
  const isOpen = (name) => incidents.some(({ ending, alerts }) => !ending && alerts.some((one) => one.name === name));
  return [...sender.firing]
    .filter(([name, { since }]) => !isOpen(name) && !heard.some((notice) => tellsOf(notice, name, since)))
    .map(([name]) => name);
}

/** How many incidents have been opened and not yet closed. */
export async function stillOpen({ control, boards }) {
  const rows = await openIncidents(control).list();
  return (await Promise.all(rows.map((row) => boards.open(row.id)))).filter((board) => board.state.opened).length;
}
