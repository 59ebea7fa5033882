import { ofKind } from '../../shared/evidence/evidence.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { exclusions } from './exclusions.ts';
import { findingsOf } from './findings.ts';

export const rules: KindRules = {
  findings: (facts) => ofKind(facts.evidence, 'redis').flatMap((check) => findingsOf(check, facts)),
  exclusions,
  objection({ subject, evidence }) {
    const isLoading = ofKind(evidence, 'redis').some(
      (check) => check.subject === subject && check.data.result === 'loading',
    );
    return isLoading ? `${subject} is loading its data, and will serve when it has done` : undefined;
  },
};
