import { cite } from '../citations.ts';
import type { Facts } from '../facts.ts';
import type { Finding, Gap } from '../finding.ts';

/**
 * A failed check is a finding on its subject, even where no rule knows what to make of it. The failure is certain, but
 * the cause is a guess, so it proposes nothing by itself.
 */
export function unexplainedFailures({ evidence, service }: Facts, findings: readonly Finding[], gaps: readonly Gap[]) {
  const spokenFor = new Set([...findings.flatMap(({ citations }) => citations), ...gaps].map((each) => each.evidence));
  const failed = evidence.filter(({ id, ok, data }) => ok === false && data?.kind !== 'alarm' && !spokenFor.has(id));
  return failed.map((check): Finding => {
    const { subject, summary } = check;
    const isOwn = subject === service.name;
    const explained = findings.some((found) => found.subject === subject && found.role !== 'aside');
    return {
      cause: isOwn ? 'service-down' : 'dependency-down',
      subject,
      confirmed: false,
      role: explained ? 'aside' : isOwn ? 'symptom' : 'cause',
      summary: `A direct check of ${subject} fails: ${summary.replace(/\.$/, '')}.`,
      citations: cite(check, 'summary', `a direct check of ${subject} fails`),
    };
  });
}
