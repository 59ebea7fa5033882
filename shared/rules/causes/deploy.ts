import { ofKind } from '../../evidence/evidence.ts';
import { dependenciesWithRole } from '../../resources/describe.ts';
import { span } from '../../text.ts';
import { cite } from '../citations.ts';
import type { Finding, Rule, RuledOut } from '../finding.ts';
import { onsetsOf } from '../onsets.ts';
import { clockTime, quote } from '../wording.ts';

const MINUTE = 60_000;
/** A rollout takes minutes to bring traffic to the new version. */
const WITH_IT_MS = 5 * MINUTE;
const SOON_AFTER_MS = 30 * MINUTE;
/** Many logs give whole seconds. */
const ROUNDING_MS = 1000;
/** A deployment that is recorded as it ends has been serving for a while by then. */
const RECORDED_LATE_MS = 2 * MINUTE;

/** A deployment is to blame when the errors begin with it and the dependencies pass; being recent is not enough. */
export const deployRule: Rule = (facts) => {
  const { service, evidence, now } = facts;
  const subject = service.name;
  const deployments = ofKind(evidence, 'changes')
    .filter((record) => record.subject === subject)
    .flatMap((record) =>
      record.data.changes.map((change, index) => ({ ...change, record, index, time: Date.parse(change.at) })),
    )
    .filter(({ type, time }) => type === 'deployment' && time <= now.getTime() + MINUTE)
    .sort((a, b) => b.time - a.time);
  // Only the newest can be rolled back, and an older one has been replaced.
  const [deployment] = deployments;
  if (!deployment) return [];

  const { record, index, time, version, description } = deployment;
  const named = `The deployment of ${quote(version ?? description, 80)} at ${clockTime(time)}`;
  const recorded = cite(record, `data.changes.${index}.at`, 'when it was deployed');
  const cleared = (reason: string): RuledOut[] => [{ cause: 'bad-deploy', subject, reason, evidence: record.id }];
  const suspect = (summary: string, more: Partial<Finding>): Finding[] => [
    { cause: 'bad-deploy', subject, confirmed: false, summary, citations: recorded, ...more },
  ];

  // A queue also backs up when a deployment breaks its consumer.
  const queues = dependenciesWithRole(service, 'queue');
  const checks = evidence.filter((item) => item.tool === 'check_dependency' && !queues.includes(item.subject));
  const onsets = onsetsOf(facts);
  const after = onsets.filter(({ at, slack }) => at + slack + ROUNDING_MS >= time);
  const onset = after.find(({ solid, at }) => solid && at - time <= WITH_IT_MS) ?? after[0];
  // Errors that were there all along neither clear a deployment nor convict it; a fault that came just before clears it.
  const earlier = onsets.find(
    (each) => each.solid && !after.includes(each) && (!onset || each.at >= facts.since.getTime()),
  );

  if (!onset) {
    if (earlier) {
      const reason = `${named} was recorded ${span(time - earlier.at)} after the errors began.`;
      return time - earlier.at > RECORDED_LATE_MS ? cleared(reason) : suspect(reason, { role: 'aside' });
    }
    const troubled = facts.firing.length > 0 || facts.failing.length > 0;
    const recent = time >= facts.since.getTime() - SOON_AFTER_MS;
    return troubled && recent
      ? suspect(`${named} is recent, but nothing shows that the trouble began with it.`, { role: 'aside' })
      : [];
  }

  const delay = Math.max(onset.at - time, 0);
  if (delay > SOON_AFTER_MS) return cleared(`${named} ran for ${span(delay)} before the errors began.`);
  const citations = [...recorded, ...onset.citations];
  const began = `errors began ${span(delay)} after it`;
  if (delay > WITH_IT_MS || earlier || !onset.solid || onset.outside) {
    return suspect(`${named} may be to blame: ${began}.`, { citations, role: 'aside' });
  }

  const unchecked = Object.keys(service.dependencies).filter(
    (name) => !queues.includes(name) && !checks.some((check) => check.subject === name && check.ok),
  );
  if (unchecked.length > 0 || checks.some(({ ok }) => ok === false)) {
    return suspect(`${named} may be to blame: ${began}, but not every dependency was seen to pass.`, {
      citations,
      weight: 3,
    });
  }
  const passing = checks.length > 0 ? ', and every dependency passes' : '';
  const error = onset.citations.find(({ value }) => typeof value === 'string');
  return suspect(
    `${named} broke ${subject}: ${began}${passing}.${error ? ` For example: ${quote(String(error.value))}.` : ''}`,
    {
      confirmed: true,
      citations: [...citations, ...checks.flatMap((check) => cite(check, 'ok', `${check.subject} passes`))],
    },
  );
};
