// Stops and restarts. For the past there is no status, so events and calls must tell whether the database was down.
// For the present the status tells, and events only show a restart that is already over.
import { databaseChecks } from '../../shared/evidence/across-kinds.ts';
import { type Evidence, type EvidenceOf, ofKind } from '../../shared/evidence/evidence.ts';
import { cite } from '../../shared/rules/citations.ts';
import { currentErrors, isDuring } from '../../shared/rules/facts.ts';
import type { Candidate } from '../../shared/rules/kind-rules.ts';
import { clockTime, quote, told } from '../../shared/rules/wording.ts';
import type { RdsSign } from './readings.ts';

/** RDS-EVENT-0004, 0006, 0087, 0088, 0150 and 0151. */
const TURN = /^(?:The )?DB (?:instance|cluster) (shutdown|restarted|stopped|started)\b/i;
const CALL = /^(Stop|Start)DB(?:Instance|Cluster) on /;

/** Each time that RDS reported the database going down or coming up, newest first. */
function reportedTurns(rds: EvidenceOf<'rds'>) {
  return rds.data.events.flatMap(({ at, message, member }, index) => {
    const turn = TURN.exec(message)?.[1]?.toLowerCase();
    const citations = cite(rds, `data.events.${index}.message`, 'what RDS reports');
    return turn ? { at, turn, member, told: `RDS reported ${quote(message)}`, citations } : [];
  });
}

/** The newest restart of a database that RDS says is up now. */
const finishedRestart = (rds?: EvidenceOf<'rds'>) =>
  rds?.ok ? reportedTurns(rds).find(({ turn }) => turn === 'restarted') : undefined;

/** In a look at the past: the last time that the database went down or came up. */
function lastTurnOf(subject: string, evidence: readonly Evidence[]) {
  const rds = ofKind(evidence, 'rds').find((item) => item.subject === subject);
  if (!rds || rds.data.status !== undefined) return undefined;
  // RDS reports a stop only once it is complete, minutes after the database has closed its connections.
  const called = ofKind(evidence, 'changes').flatMap((record) =>
    record.data.changes.flatMap(({ at, by = 'someone', description }, index) => {
      const call = description.includes(` (${subject})`) && CALL.exec(description)?.[1];
      const citations = cite(record, `data.changes.${index}.description`, 'what was changed');
      const turn = call === 'Stop' ? 'stopped' : 'starting';
      return call ? { at, turn, member: undefined, told: `${by} called ${description}`, citations } : [];
    }),
  );
  return [...reportedTurns(rds), ...called].sort((a, b) => b.at.localeCompare(a.at))[0];
}

/** A stop or a reboot in the past, told by its events and calls. */
export const wasDown: RdsSign = ({ subject, facts: { evidence, since }, event }) => {
  const last = lastTurnOf(subject, evidence);
  // A failover restarts its instances too.
  if (!last || (last.turn !== 'stopped' && event('failover'))) return undefined;
  const isOver = last.turn === 'restarted' || last.turn === 'started';
  if (isOver && Date.parse(last.at) < since.getTime()) return undefined;
  // One member of a cluster may be a reader that nobody needs.
  const isWhole = last.member === undefined || last.turn === 'stopped';
  const who = isWhole ? `The database ${subject}` : `The instance ${last.member} of the database ${subject}`;
  return {
    cause: 'database-down',
    confirmed: isWhole,
    strength: isOver ? 'weak' : 'usual',
    summary: `${who} ${isOver ? 'was down, and is back' : 'is down'}: at ${clockTime(last.at)}, ${last.told}.`,
    citations: last.citations,
  };
};

/** A restart is often over before its alarm fires, and then the status shows nothing. */
export const justRestarted: RdsSign = ({ subject, rds, facts, event }) => {
  const restart = finishedRestart(rds);
  // A failover restarts its instances too.
  if (!restart || !isDuring(facts, restart.at) || event('failover')) return undefined;
  const cut = facts.hints.find(
    (hint) => hint.cause === 'database-down' && hint.subject === subject && hint.standing === 'ended',
  );
  const explains = cut && facts.firing.length > 0 && facts.failing.length + currentErrors(facts).length === 0;
  const logged = cut ? ` ${facts.service.name} logged ${told(cut)}.` : '';
  return {
    cause: 'database-down',
    confirmed: false,
    role: explains ? 'cause' : 'aside',
    summary: `The database ${subject} was down, and is back: at ${clockTime(restart.at)}, ${restart.told}.${logged}`,
    citations: [...restart.citations, ...(cut?.citations ?? [])],
  };
};

/** A restart that is under way now is left to the action's own plan to find. */
export function whyNoRestart({ action, evidence }: Candidate): string | undefined {
  if (action?.type !== 'rds-restart') return undefined;
  const last = lastTurnOf(action.dependency, evidence);
  if (last && last.turn !== 'stopped') return `it was being started or restarted already (${last.told})`;
  const isIts = ({ subject }: { subject: string }) => subject === action.dependency;
  const restart = finishedRestart(ofKind(evidence, 'rds').find(isIts));
  const fails = databaseChecks(evidence).some((check) => isIts(check) && !check.ok);
  return restart && !fails ? `it restarted at ${clockTime(restart.at)}, and RDS says that it is up` : undefined;
}
