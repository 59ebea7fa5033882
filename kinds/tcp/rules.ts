import { ofKind } from '../../shared/evidence/evidence.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { unreachable } from '../../shared/rules/reachability.ts';

/** All that an open port disproves. A server that is frozen, full or still starting takes connections too. */
const REFUSED = /refused|no route to host|unreachable/i;

export const rules: KindRules = {
  findings: (facts) =>
    ofKind(facts.evidence, 'tcp').flatMap((check) =>
      check.data.reachable ? [] : unreachable(check, facts, { why: check.data.error?.kind }),
    ),
  exclusions: (evidence) =>
    ofKind(evidence, 'tcp').flatMap((check) =>
      ruleOut(
        check,
        { 'dependency-down': check.ok && 'Its port takes connections, though nothing behind the port was checked.' },
        ({ text }) => REFUSED.test(text),
      ),
    ),
};
