import { commandLine, type Whereabouts } from '../commands.ts';
import { type Config, findService } from '../config/config.ts';
import type { Incident } from '../contract/incident.ts';
import type { Notice } from '../contract/notice.ts';
import { clip } from '../text.ts';
import { confidenceWithAuthor, summaryWithAuthor, whatWasChecked } from '../views/model-words.ts';
import { overruledAt, wasReadAsQuiet } from './alarm-readings.ts';
import { alarmNames, SUMMARY_KEY } from './alerts.ts';
import { ANY_ONE, progressText } from './approval.ts';
import type { IncidentLog } from './board.ts';
import { chainIdOf, reasonNotToUndo } from './chain.ts';
import { nameOfFix } from './follow-up.ts';
import { isHealthy, type NoticeKind } from './records.ts';
import { termsOf } from './terms.ts';
import { holdOf, onlyObserves, urgencyOf } from './urgency.ts';
import { incidentOf } from './view.ts';

const MOST_STEPS_TOLD = 3;

interface Place extends Whereabouts {
  readonly account?: string;
  readonly consoleUrl?: string;
}

interface Setting {
  readonly config: Config;
  readonly deployment: Place;
  now(): Date;
}

interface Extras {
  readonly remark?: string;
  /** The incidents that it follows up, oldest first. */
  readonly earlier?: readonly IncidentLog[];
}

/** `background` is the notice's lines without the request, for a channel that shows the proposal in its own way. */
export function composeNotice(
  kind: NoticeKind,
  log: IncidentLog,
  services: readonly string[],
  { config, deployment: place, now }: Setting,
  { remark, earlier = [] }: Extras = {},
): { notice: Notice; background: string[] } {
  const incident = incidentOf(log);
  const { id, service, status, diagnosis, proposal, alerts, ending } = incident;
  const urgency = urgencyOf(kind, log, config);
  const held = !isHealthy(status) && holdOf(log.state);
  const last = log.entries.at(-1);
  const head = kind === 'closed' && last ? { seq: last.seq, hash: last.hash } : undefined;
  const opening = present([
    ending?.reason,
    ...storySoFar(earlier),
    urgency === 'info' && 'In observe mode, this pages nobody.',
    held &&
      urgency === 'settled' &&
      `Nobody is paged for this while ${held.by} holds it, until ${held.until} at the latest.`,
    diagnosis !== null && summaryWithAuthor(diagnosis),
    ...(urgency === 'settled' ? [] : findings(incident)),
  ]);
  const asking = present([
    ...(kind === 'closed' ? [] : request(incident, place, now())),
    services.length > 1 && `Services that depend on it: ${services.join(', ')}.`,
  ]);
  const closing = present([
    !isHealthy(status) && undoHint([...earlier, log], place),
    kind === 'closed' && urgency === 'page' && pickHint(config, service, place),
    ...alarms(log, isHealthy(status)),
    incident.investigation?.end?.guard && `A guard stopped the model: ${incident.investigation.end.reason}`,
    remark,
    head && `The blackboard of incident ${id} stands at #${head.seq}, ${head.hash}.`,
  ]);
  const standing = held ? `${held.by} is handling this` : urgency === 'info' ? 'observed' : status;
  const notice = {
    kind,
    thread: id,
    chain: chainIdOf(log),
    replaces: earlier.length > 0 ? earlier.map((one) => one.id) : undefined,
    urgency,
    title: titleOf(kind, incident, standing, earlier.at(-1)),
    lines: [...opening, ...asking, ...closing],
    services,
    account: place.account ?? alerts[0]?.account,
    region: place.region ?? alerts[0]?.region,
    link: place.consoleUrl && `${place.consoleUrl.replace(/\/$/, '')}/#/incidents/${id}`,
    incident: { id, service, status, diagnosis, proposal },
    head,
  };
  return { notice, background: [...opening, ...closing] };
}

const present = (lines: (string | false | undefined)[]) => lines.filter((line) => typeof line === 'string');

function titleOf(kind: NoticeKind, incident: Incident, standing: string, before?: IncidentLog): string {
  const { service, diagnosis, proposal, runbook, purpose } = incident;
  const cause = diagnosis ? `${diagnosis.cause} (${confidenceWithAuthor(diagnosis)})` : 'no diagnosis';
  const would = runbook?.wouldPropose ? `. Would have proposed ${runbook.wouldPropose.action}` : '';
  if (kind === 'closed') return `${service}: ${standing}, ${cause}${would}`;
  const failed = purpose?.kind === 'next-fix' ? ` ${before?.state.proposal?.action ?? 'A fix'} did not help.` : '';
  return `${kind === 'reminder' ? 'Still waiting. ' : ''}${service}: ${cause}.${failed} Approve ${proposal && nameOfFix(proposal)}?`;
}

/** An incident that has a follow-up sends no notice of its end, so the follow-up tells of it. */
function storySoFar(earlier: readonly IncidentLog[]): string[] {
  const told = earlier.filter((log) => log.state.actionStarted || log === earlier.at(-1));
  return told
    .slice(-MOST_STEPS_TOLD)
    .map(({ id, state }) => `Earlier, in incident ${id}: ${clip(state.ending?.reason ?? '', 500)}`);
}

/** Only the last action that ran can be undone. */
function undoHint(chain: readonly IncidentLog[], place: Place): string | undefined {
  const last = chain.findLast(({ state }) => state.actionStarted && state.actionEnded?.result !== 'refused');
  if (!last || reasonNotToUndo(last.state) || chain.at(-1)?.state.opened?.purpose?.kind === 'undo') return undefined;
  return `To undo ${last.state.proposal?.action}: ${commandLine(`undo ${last.id}`, place)}`;
}

function pickHint(config: Config, service: string, place: Place): string | undefined {
  const actions = Object.keys(findService(config, service)?.actions ?? {});
  if (actions.length === 0 || onlyObserves(config, service)) return undefined;
  const command = commandLine(`investigate ${service} --action NAME`, place);
  return `To propose one of its actions (${clip(actions.join(', '), 300)}): ${command}`;
}

function alarms(log: IncidentLog, healthy: boolean): string[] {
  const list = (names: string[]) => clip([...new Set(names)].join(', '), 1000);
  const evidence = log.all('evidence');
  const red = log.all('alert').filter((alert) => alert.state === 'firing' && !wasReadAsQuiet(alert, evidence));
  const overruled = red.filter(({ name }) => overruledAt(log, name));
  const firing = red.filter((alert) => !overruled.includes(alert));
  const summary = log.state[`alert:${SUMMARY_KEY}`];
  return [
    log.all('alert').length > 0 && `Alarms: ${list(alarmNames(log))}.`,
    summary && `There are ${summary.name} than the incident lists: ${summary.reason}.`,
    healthy &&
      firing.length > 0 &&
      `Yet to clear: ${list(firing.map(({ name }) => name))}. An alarm that goes on firing gets an incident of its own.`,
    healthy &&
      overruled.length > 0 &&
      `Still in ALARM, with no new breach: ${list(overruled.map(({ name }) => name))}. A breach will open a new incident.`,
  ].filter((line) => typeof line === 'string');
}

function findings({ diagnosis, evidence, runbook }: Incident): string[] {
  const cited = new Set(diagnosis?.citations.map((citation) => citation.evidence));
  const key = evidence.filter((item) => cited.has(item.id)).slice(0, 4);
  return [
    ...key.map((item) => `Evidence: ${item.summary}`),
    ...(diagnosis?.by === 'model' ? [whatWasChecked(diagnosis, evidence)] : []),
    ...(diagnosis?.gaps.slice(0, 3).map((gap) => `Not seen: ${gap.reason} Next: ${gap.nextCheck}`) ?? []),
    ...(runbook?.notes.map((note) => `Runbook: ${note}`) ?? []),
  ];
}

/** All that an approval covers, so that whoever decides from the notice has seen what the console shows. */
function request({ id, proposal, approvals }: Incident, place: Place, now: Date): string[] {
  if (!proposal) return [];
  const { summary, target, before, after, details, sideEffects, approval = ANY_ONE, expiresAt } = proposal;
  return present([
    `Proposed: ${summary}`,
    `Target: ${target}`,
    before && `Before: ${before}`,
    after && `After: ${after}`,
    ...details,
    ...sideEffects.map((effect) => `Side effect: ${effect}`),
    ...termsOf(proposal, now),
    approvals.length > 0 &&
      `Approved by ${approvals.map(({ by }) => by).join(', ')}: ${progressText(approval, approvals)}`,
    `It expires at ${expiresAt}. Decide in the console, or with: ${commandLine(`approve ${id}`, place)}`,
  ]);
}
