import { ofKind } from '../../shared/evidence/evidence.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { unreachable } from '../../shared/rules/reachability.ts';

export const rules: KindRules = {
  findings: (facts) =>
    ofKind(facts.evidence, 'tcp').flatMap((check) =>
      check.data.reachable ? [] : unreachable(check, check.data.error?.kind, facts),
    ),
  exclusions: (evidence) =>
    ofKind(evidence, 'tcp').flatMap((check) =>
      ruleOut(check, { 'dependency-down': check.ok && 'It passed a direct check.' }),
    ),
};
