import type { EvidenceOf } from '../../shared/evidence/evidence.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { percentUsed } from './evidence.ts';

const NEARLY_FULL_PERCENT = 90;

export const rules: KindRules = {
  findings: ({ evidence }) =>
    ofKind(evidence, 'disk').flatMap((check) => [
      ...shortage(check, 'bytes', 'space'),
      ...shortage(check, 'inodes', 'inodes'),
    ]),
  exclusions: (evidence) =>
    ofKind(evidence, 'disk').flatMap((check) =>
      ruleOut(check, { 'disk-full': check.ok && 'It has space and inodes to spare.' }),
    ),
};

function shortage(check: EvidenceOf<'disk'>, part: 'bytes' | 'inodes', what: string): Finding[] {
  const { subject } = check;
  const usage = check.data[part];
  if (!usage || (!usage.full && percentUsed(usage) < NEARLY_FULL_PERCENT)) return [];
  return [
    {
      cause: 'disk-full',
      subject,
      confirmed: usage.full,
      // Writes still succeed on a disk that is only nearly full.
      ...(!usage.full && { role: 'aside', escapesChecks: true }),
      summary: `The disk ${subject} is ${usage.full ? 'out of' : 'low on'} ${what}: ${percentUsed(usage)}% used, at ${check.data.path}.`,
      citations: cite(check, `data.${part}.free`, `the ${part} that are free`),
    },
  ];
}
