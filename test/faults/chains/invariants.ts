import { QueryCommand } from '@aws-sdk/client-dynamodb';
import { LONGEST_CHAIN, nameOfFix } from '../../../shared/incident/follow-up.ts';
import { brokenInAnyStory, readIncidents } from '../invariants.ts';
import { personBehind } from './people.ts';
import { journalOf } from './story.ts';

/** What must hold after a story of follow-ups. Returns what does not, and which of the things worth testing it had. */
export async function judge(story, done, world) {
  const { api, engine, town } = world;
  const incidents = await readIncidents(story, api);
  const journal = journalOf(story, town);
  const steps = incidents
    .filter(({ action }) => action)
    .sort((a, b) => a.action.startedAt.localeCompare(b.action.startedAt));
  const heard = town.delivered.filter(({ channel }) => channel === story.backend);
  const broken = [
    ...(await brokenInAnyStory(story, { sender: done.sender, holds: [] }, incidents, world)),
    ...brokenInRuns(journal, steps),
    ...(await brokenInApprovals(story, done, incidents, engine.runtime)),
    ...brokenInLinks(incidents, done),
    ...brokenInProposals(story, incidents),
    ...brokenInPages(story, incidents, heard),
    ...brokenInClearing(incidents, done.sender),
  ];
  return { broken, seen: incidents.flatMap((incident) => seenIn(story, incident)) };
}

const nameOfRun = ({ proposal }) => `${proposal.undoes ? 'undo ' : ''}${proposal.action}`;
const hasRun = ({ action }) => action && action.end?.result !== 'refused';
const writtenAt = ({ log }, name) => log.find(({ field }) => field === name)?.at;

function* brokenInRuns(journal, steps) {
  const begun = journal.filter((line) => line.startsWith('begin ')).map((line) => line.slice('begin '.length));
  if (String(journal) !== String(begun.flatMap((name) => [`begin ${name}`, `end ${name}`])))
    yield `two actions at once: ${journal}`;

  // Each run needs a step of its own, in the same order. Only a step with an unknown outcome may have had none.
  const left = [...begun];
  for (const step of steps.filter(hasRun)) {
    if (left[0] === nameOfRun(step)) left.shift();
    else if (step.action.end?.result !== 'unknown') yield `a step that never ran: ${step.id}`;
  }
  if (left.length > 0) yield `a step run twice: ${left}`;

  const inForce = [];
  for (const name of begun) {
    if (!name.startsWith('undo ')) inForce.push(name);
    else if (`undo ${inForce.pop()}` !== name) yield `an undo of what was not there: ${begun}`;
  }
  for (const undo of steps.filter((step) => step.proposal.undoes && hasRun(step))) {
    const before = steps.slice(0, steps.indexOf(undo)).filter(hasRun);
    const original = before.find(({ id }) => id === undo.proposal.undoes);
    if (!['succeeded', 'failed'].includes(original?.action.end?.result))
      yield `an undo before its original: ${undo.id}`;
    if (before.some(({ proposal }) => proposal.undoes === undo.proposal.undoes)) yield `an undo run twice: ${undo.id}`;
  }
}

async function brokenInApprovals(story, done, incidents, { approvals: { client, table } }) {
  const broken = [];
  for (const { id, proposal, action, log } of incidents) {
    const { Items } = await client.send(
      new QueryCommand({
        TableName: table,
        KeyConditionExpression: 'incident = :id',
        ExpressionAttributeValues: { ':id': { S: id } },
      }),
    );
    const rows = Items.map(({ approval, by, at }) => ({ digest: approval.S.split('#')[0], by: by.S, at: at.S }));
    if (rows.some(({ digest, by }) => !done.approvals.has(`${id} ${digest} ${by}`)))
      broken.push(`an approval that nobody gave: ${id}`);
    if (!action) continue;
    const startedAt = writtenAt({ log }, 'actionStarted');
    const given = rows.filter(({ digest, at }) => digest === proposal.digest && at <= startedAt);
    if (new Set(given.map(({ by }) => personBehind(by))).size < story.approvers)
      broken.push(`an action with too few approvers: ${id}`);
  }
  return broken;
}

function* brokenInLinks(incidents, { followUps }) {
  const find = (id) => incidents.find((one) => one.id === id);
  for (const { id, service, after, next, ending } of incidents) {
    if (next && (find(next)?.after !== id || find(next).service !== service)) yield `a link to nowhere: ${id}`;
    if (after && find(after)?.next !== id) yield `a chain that forks: ${id}`;
    if (next && !ending) yield `a follow-up of an open incident: ${id}`;
  }
  for (const first of incidents.filter(({ after }) => !after)) {
    const line = [];
    for (let one = first; one && !line.includes(one); one = find(one.next)) line.push(one);
    const ids = line.length > 1 ? line.map(({ id }) => id) : [];
    if (line.length > LONGEST_CHAIN) yield `a chain without an end: ${first.id}`;
    else if (line.some(({ chain }) => String(chain.map(({ id }) => id)) !== String(ids)))
      yield `a chain shown in part: ${first.id}`;
  }
  if (!followUps.every(find)) yield 'a follow-up lost';
}

function* brokenInProposals(story, incidents) {
  const before = (at) =>
    incidents.filter(({ ending }) => ending && ending.at < at).sort((a, b) => a.ending.at.localeCompare(b.ending.at));
  const wasTried = (one) => (one.proposal?.undoes ? one.action?.end?.result === 'succeeded' : isSettled(one));
  const isSettled = (one) => hasRun(one) || one.outcome?.result === 'rejected';

  for (const incident of incidents) {
    const { id, proposal, openedBy, next, status, action } = incident;
    if (!proposal) continue;
    if (!openedBy) {
      const last = before(writtenAt(incident, 'proposal')).findLast(
        (one) => one.proposal?.action === proposal.action && wasTried(one),
      );
      if (last && (last.status !== 'resolved' || last.proposal.undoes))
        yield `a fix proposed again unasked: ${nameOfFix(proposal)} in ${id}, after ${last.id}`;
    }
    const inChain = incident.chain.map((step) => incidents.find((one) => one.id === step.id)).filter(Boolean);
    const tried = [incident, ...inChain].filter((one) => one.action || isSettled(one));
    const hasUntried = story.fixes.some((_, n) => !tried.some((one) => one.proposal.action === `fix-${n}`));
    const didNotHelp = status === 'escalated' && !proposal.undoes && /succeeded|failed/.test(action?.end?.result);
    const isOutage = incident.diagnosis.cause === 'dependency-down';
    if (didNotHelp && isOutage && hasUntried && !next && inChain.length < LONGEST_CHAIN)
      yield `a further entry not offered: ${id}`;
  }
}

/** A crash may repeat a notice, and receivers drop repeats by thread and kind. So pages are counted that way. */
function* brokenInPages(story, incidents, heard) {
  const pages = heard.filter(({ urgency, kind }) => urgency === 'page' && kind !== 'reminder');
  for (const { id, after, purpose, next } of incidents) {
    if (purpose?.kind !== 'next-fix') continue;
    if (pages.some(({ thread, kind }) => thread === after && kind === 'closed'))
      yield `two pages for a failed fix: ${after}`;
    if (!story.channelFails && !next && !heard.some(({ thread }) => thread === id))
      yield `a failed fix in silence: ${after}`;
  }
}

function* brokenInClearing(incidents, { firing }) {
  for (const { id, alerts, needsPerson } of incidents) {
    const uncleared = alerts.filter(({ state }) => state !== 'resolved');
    if (needsPerson && uncleared.length > 0 && !uncleared.some(({ name }) => firing.has(name)))
      yield `a late clearing missed: ${id}`;
  }
}

function seenIn(story, incident) {
  const { purpose, action, log, clearedAt, judgement, chain, next, ending, after } = incident;
  return [
    'incident',
    purpose?.kind,
    hasRun(incident) && `${purpose?.kind ?? 'first fix'} ran`,
    action && story.approvers > 1 && 'approved by two',
    log.filter(({ field }) => field === 'follows').length > 1 && 'followed a follow-up',
    ending?.reason.includes('not proposed again') && 'a fix held back',
    clearedAt && 'cleared late',
    judgement && 'judged',
    after && !next && chain.length === LONGEST_CHAIN && 'a full chain',
  ].filter(Boolean);
}
