import { ofKind } from '../../shared/evidence/evidence.ts';
import { signsOfDeath } from '../../shared/rules/causes/last-words.ts';
import { currentErrors, type Facts } from '../../shared/rules/facts.ts';
import type { Finding } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { unreachable } from '../../shared/rules/reachability.ts';
import { told } from '../../shared/rules/wording.ts';

/** All that an open port disproves. A server that is frozen, full or still starting takes connections too. */
const REFUSED = /refused|no route to host|unreachable/i;

/** A client says these of a connection that it knew to be dead before it tried, so it never asked the server. */
const KNOWN_DEAD = /already closed|has been closed|socket descriptor|\(0, \\?['"]{2}\)/i;

export const rules: KindRules = {
  findings: (facts) => [
    ...ofKind(facts.evidence, 'tcp').flatMap((check) =>
      check.data.reachable ? [] : unreachable(check, facts, { why: check.data.error?.kind }),
    ),
    ...deadHandles(facts),
  ],
  exclusions: (evidence) =>
    ofKind(evidence, 'tcp').flatMap((check) =>
      ruleOut(
        check,
        { 'dependency-down': check.ok && 'Its port takes connections, though nothing behind the port was checked.' },
        ({ text }) => REFUSED.test(text),
      ),
    ),
};

function deadHandles(facts: Facts): Finding[] {
  const { service, evidence, troubled } = facts;
  const open = ofKind(evidence, 'tcp').flatMap(({ ok, subject }) => (ok ? subject : []));
  const hint = currentErrors(facts).find(
    ({ signature, text, standing, ruledOut, candidates }) =>
      signature?.id === 'database-connection-lost' &&
      KNOWN_DEAD.test(text) &&
      standing === 'live' &&
      !ruledOut &&
      candidates.some((name) => open.includes(name)),
  );
  if (!hint || !troubled || signsOfDeath(facts).length > 0) return [];
  const summary = `${service.name} goes on using a closed connection, though its store's port is open: ${told(hint)}.`;
  return [
    {
      cause: 'stale-connections',
      subject: service.name,
      confirmed: false,
      strength: 'strong',
      summary,
      citations: hint.citations,
    },
  ];
}
