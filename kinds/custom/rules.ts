import { ofKind } from '../../shared/evidence/evidence.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Finding, Gap } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { quote } from '../../shared/rules/wording.ts';
import { faultSchema } from './kind.ts';

export const rules: KindRules = {
  findings: ({ evidence, troubled }) =>
    ofKind(evidence, 'custom').flatMap((check): (Finding | Gap)[] => {
      const { result, said } = check.data;
      if (result === 'pass') return [];
      const warns = `Your check ${check.subject} warns${said && `: ${quote(said, 200)}`}, so it cannot be called well.`;
      return [
        ...(result === 'warn' ? [{ evidence: check.id, reason: warns, nextCheck: 'Run the check by hand.' }] : []),
        {
          cause: faultSchema.safeParse(check.data.cause).data ?? 'dependency-down',
          subject: check.subject,
          confirmed: result === 'fail',
          // Many checks warn for weeks, so a warning leads only where nothing else points anywhere.
          ...(result === 'warn' && { role: troubled ? 'symptom' : 'aside', strength: 'weak' }),
          summary: `Your check ${check.subject} ${result === 'fail' ? 'fails' : 'warns'}${said && `: ${quote(said, 300)}`}.`,
          citations: cite(check, said ? 'data.said' : 'data.result', 'what the check says'),
        },
      ];
    }),
  exclusions: (evidence) =>
    ofKind(evidence, 'custom').flatMap((check) =>
      ruleOut(check, { [check.data.cause]: check.ok && 'Your own check of it passes.' }),
    ),
};
