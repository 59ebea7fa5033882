import { type Evidence, type EvidenceOf, ofKind } from '../../shared/evidence/evidence.ts';
import { type Facts, hintOf } from '../../shared/rules/facts.ts';
import type { Finding, Gap } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { settingOf } from '../../shared/rules/mending.ts';
import { failedCheck, unreachable } from '../../shared/rules/reachability.ts';
import { endpointRule } from './endpoint-rule.ts';

const SLOW_MS = 1000;

const dependenciesIn = (evidence: readonly Evidence[]) =>
  ofKind(evidence, 'http').filter(({ tool }) => tool === 'check_dependency');

export const rules: KindRules = {
  findings: (facts) => [
    ...endpointRule(facts),
    ...dependenciesIn(facts.evidence).flatMap((check) =>
      check.data.ok ? slowness(check, facts) : faultOf(check, facts),
    ),
  ],

  exclusions: (evidence) =>
    dependenciesIn(evidence).flatMap((check) =>
      ruleOut(check, {
        'dependency-down': check.ok && 'It passed a direct check.',
        'certificate-invalid':
          check.data.reachable && check.data.url.startsWith('https:') && 'Its certificate was accepted.',
      }),
    ),
};

/** With no `maxLatencyMs` a slow answer passes, but it bears out a service whose calls run out of time. */
function slowness(check: EvidenceOf<'http'>, facts: Facts): Finding[] {
  const isSlow = (check.data.latencyMs ?? 0) >= SLOW_MS && hintOf(facts, 'dependency-slow', check.subject);
  // The check passes, so it could not show that a fix had helped.
  return isSlow ? [{ ...failedCheck(check, 'dependency-slow', 'is slow', 'data.latencyMs'), confirmed: false }] : [];
}

function faultOf(check: EvidenceOf<'http'>, facts: Facts): (Finding | Gap)[] {
  const { subject } = check;
  const { reachable, statusCode = 0, unmet, error } = check.data;
  if (!reachable && error?.connected) {
    return [failedCheck(check, 'dependency-slow', 'takes connections but does not answer', 'data.error.kind')];
  }
  if (!reachable) return unreachable(check, facts, { why: error?.kind });
  if (statusCode === 429) return [failedCheck(check, 'throttling', 'is turning requests away', 'data.statusCode')];
  if (statusCode === 401 || statusCode === 403) {
    const reason = `${subject} answers ${statusCode}, which may only mean that Pizarra is not allowed to ask.`;
    return unreachable(check, facts, {
      why: 'login',
      summary: `The dependency ${subject} refuses access: ${check.summary}.`,
      path: 'data.statusCode',
      probeAlone: {
        evidence: check.id,
        reason,
        nextCheck: `Give ${settingOf(check, facts.service)} a url that needs no login, or set its expect.status to ${statusCode}.`,
      },
    });
  }
  if (unmet.includes('status')) return [failedCheck(check, 'dependency-down', 'is failing', 'data.statusCode')];
  if (unmet.includes('body')) return [failedCheck(check, 'dependency-down', 'answers wrongly', 'data.unmet.0')];
  if (unmet.includes('latency')) return [failedCheck(check, 'dependency-slow', 'is slow', 'data.latencyMs')];
  return unreachable(check, facts, { why: error?.kind });
}
