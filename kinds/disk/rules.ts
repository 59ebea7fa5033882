import type { EvidenceOf } from '../../shared/evidence/evidence.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { percentUsed } from './evidence.ts';

const NEARLY_FULL_PERCENT = 90;

export const rules: KindRules = {
  findings: ({ evidence, failing }) =>
    ofKind(evidence, 'disk').flatMap((check) => [
      ...shortage(check, 'bytes', 'space', failing.length === 0),
      ...shortage(check, 'inodes', 'inodes', failing.length === 0),
    ]),
  exclusions: (evidence) =>
    ofKind(evidence, 'disk').flatMap((check) =>
      ruleOut(check, { 'disk-full': check.ok && 'It has space and inodes to spare.' }),
    ),
};

function shortage(
  check: EvidenceOf<'disk'>,
  part: 'bytes' | 'inodes',
  what: string,
  noEndpointFails: boolean,
): Finding[] {
  const { subject } = check;
  const usage = check.data[part];
  if (!usage) return [];
  const percent = percentUsed(usage);
  const found = (words: string, more: Pick<Finding, 'confirmed' | 'role'>): Finding[] => [
    {
      cause: 'disk-full',
      subject,
      summary: `The disk ${subject} ${words}: ${percent}% used, at ${check.data.path}.`,
      citations: cite(check, `data.${part}.free`, `the ${part} that are free`),
      ...more,
    },
  ];
  if (usage.full) return found(`is out of ${what}`, { confirmed: true });
  // Writes still succeed on it, so any other cause explains an outage better.
  if (usage.overLimit)
    return found(`is over its limit of ${usage.overLimit}% of its ${what}`, {
      confirmed: true,
      role: noEndpointFails ? 'symptom' : 'aside',
    });
  return percent < NEARLY_FULL_PERCENT ? [] : found(`is low on ${what}`, { confirmed: false, role: 'aside' });
}
