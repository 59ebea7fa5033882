import { databaseChecks } from '../../shared/evidence/across-kinds.ts';
import { type EvidenceOf, ofKind } from '../../shared/evidence/evidence.ts';
import { NO_WAY_THROUGH } from '../../shared/rules/causes/logs.ts';
import { cite } from '../../shared/rules/citations.ts';
import { type Facts, hintOf, isDuring } from '../../shared/rules/facts.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import { asNetworkBlocked, lookAtTheWay } from '../../shared/rules/network-blocked.ts';
import { clockTime } from '../../shared/rules/wording.ts';
import { showsWork } from './events.ts';

type State = EvidenceOf<'rds'>;

/** The newest call of the incident that closed the database's port in one of its own security groups. */
function revocationFor({ data: { securityGroups = [] } }: State, facts: Facts) {
  return ofKind(facts.evidence, 'changes')
    .flatMap((record) => record.data.changes.map((change, index) => ({ ...change, record, index })))
    .find(
      ({ at, description }) =>
        isDuring(facts, at) &&
        description.startsWith('RevokeSecurityGroupIngress ') &&
        securityGroups.some((group) => description.endsWith(group)),
    );
}

function ifBlocked(found: Finding, rds: State, facts: Facts): Finding {
  const { subject, data } = rds;
  const check = databaseChecks(facts.evidence).find((one) => one.subject === subject);
  const hint = hintOf(facts, 'database-down', subject);
  const revoked = revocationFor(rds, facts);
  const unanswered = hint && !check && NO_WAY_THROUGH.test(hint.text);
  // A server that answers, if only to refuse, is not behind a closed port.
  const mayBeClosed = !check || check.ok || check.data.result === 'timeout';
  if (!(revoked ? mayBeClosed : unanswered)) return found;
  return asNetworkBlocked(found, facts, {
    says: `RDS says that it is ${data.status}`,
    hint,
    advice: revoked
      ? `A rule of its security group was revoked at ${clockTime(revoked.at)}${revoked.by ? ` by ${revoked.by}` : ''}: ${revoked.description}.`
      : lookAtTheWay(data.securityGroups),
    citations: [
      ...(revoked ? cite(revoked.record, `data.changes.${revoked.index}.description`, 'what was changed') : []),
      ...cite(rds, 'data.status', 'its status in RDS'),
    ],
  });
}

/** A closed port looks like a dead database, and a reboot would not open it. */
export function blameClosedPort(findings: readonly Finding[], facts: Facts): Finding[] {
  const well = ofKind(facts.evidence, 'rds').filter(
    ({ ok, data }) => ok && !data.events.some((event) => isDuring(facts, event.at) && showsWork(event)),
  );
  return findings.map((found) => {
    const rds = well.find(({ subject }) => subject === found.subject);
    return rds && ['database-down', 'network-blocked'].includes(found.cause) ? ifBlocked(found, rds, facts) : found;
  });
}
