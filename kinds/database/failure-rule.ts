import type { DatabaseCheck } from '../../shared/evidence/across-kinds.ts';
import { platformReports } from '../../shared/evidence/across-kinds.ts';
import { gaveUpWaiting } from '../../shared/evidence/database.ts';
import { ofKind } from '../../shared/evidence/evidence.ts';
import type { Cause } from '../../shared/incident/causes.ts';
import { cite } from '../../shared/rules/citations.ts';
import { type Facts, hintOf } from '../../shared/rules/facts.ts';
import type { Finding, Gap } from '../../shared/rules/finding.ts';
import { certificateFault, doubted, nameFault, networkGap } from '../../shared/rules/reachability.ts';
import { quote } from '../../shared/rules/wording.ts';

/** A server that did not answer `SELECT 1`: its fault, or the probe's? */
export function whyNoAnswer(check: DatabaseCheck, facts: Facts): (Finding | Gap)[] {
  const { subject, data } = check;
  const said = quote(data.error?.message ?? data.result);
  const seen = (cause: Cause, words: string): Finding => ({
    cause,
    subject,
    confirmed: true,
    summary: `The database ${subject} ${words}.`,
    citations: cite(check, 'data.result', `a direct SELECT 1 on ${subject} fails`),
  });
  const ownFault = (reason: string, nextCheck: string): Gap => ({ evidence: check.id, reason, nextCheck });
  const available = platformReports(facts.evidence, subject).some(({ serving }) => serving);
  const agrees = hintOf(facts, 'database-down', subject) !== undefined;

  switch (data.result) {
    case 'ok':
      return [];
    case 'starting':
      return [seen('database-down', `is starting or stopping, and takes no connections: ${said}`)];
    case 'statement-timeout':
      if (gaveUpWaiting(data)) return keptWaiting(check, facts, agrees);
      return [seen('database-slow', 'takes connections but did not answer SELECT 1 in time')];
    case 'tls':
      return certificateFault(check, facts);
    case 'dns':
      return nameFault(check, facts, !available && !facts.answering);
    case 'full': {
      const full = seen(
        'database-connections-exhausted',
        `${data.pooler ? `is behind ${data.pooler}, which ` : ''}has no connection to spare: ${said}`,
      );
      if (!(data.ownLimit ?? said.includes('for role')) || hintOf(facts, full.cause, subject)) return [full];
      const gap = ownFault(
        `The probe's own role is at its connection limit on ${subject}.`,
        'Give the probe a role of its own.',
      );
      return [{ ...full, ...doubted(facts), ...(facts.failing.length > 0 && { weight: 2 }) }, gap];
    }
    case 'auth': {
      const refused = seen(
        'database-auth-failure',
        `${data.pooler ? `is behind ${data.pooler}, which` : 'is up, but'} refuses the login: ${said}`,
      );
      if (hintOf(facts, refused.cause, subject)) return [refused];
      const reason = `${subject} refused the probe's own login (${said}), so its inside was not seen.`;
      const gap = ownFault(
        reason,
        `Correct the credentials of ${subject} in Pizarra's configuration, then run pizarra check.`,
      );
      // With no logs to say otherwise, a failing service most likely shares the probe's trouble.
      const unexplained = facts.failing.length > 0 && ofKind(facts.evidence, 'logs').length === 0;
      return [{ ...refused, ...doubted(facts), ...(unexplained && { weight: 2 }) }, gap];
    }
    case 'refused': {
      const down = seen(
        'database-down',
        data.pooler
          ? `is down: ${data.pooler} cannot reach it, and says ${said}`
          : `is down: ${data.address} refuses connections`,
      );
      // A pooler says the same when the server only refuses it the probe's user.
      const probeAlone = available || (data.pooler !== undefined && facts.failing.length === 0);
      return probeAlone && !agrees ? [{ ...down, ...doubted(facts) }, networkGap(check)] : [down];
    }
    case 'timeout':
    case 'error': {
      // Only a running server sends a SQLSTATE.
      if (/^\d[0-9A-Z]{4}$/.test(data.error?.code ?? '')) {
        return [
          ownFault(
            `${data.pooler ? `${data.pooler} answers for ${subject}` : `${subject} is up`}, but the probe failed: ${said}.`,
            `Check the database name and settings of ${subject}.`,
          ),
        ];
      }
      const down = seen('database-down', `is down or cut off: ${data.address} does not answer`);
      if (agrees || (!available && facts.failing.length > 0)) return [down];
      return available ? [networkGap(check)] : [{ ...down, ...doubted(facts) }, networkGap(check)];
    }
  }
}

/** It took the connection, and then nothing came. Only the service's own errors can say which of two faults that is. */
function keptWaiting(check: DatabaseCheck, facts: Facts, serviceLostIt: boolean): (Finding | Gap)[] {
  const { id, subject } = check;
  const suspicion = (cause: Cause, why: string): Finding => ({
    cause,
    subject,
    ...doubted(facts),
    summary: `The database ${subject} takes connections but keeps them waiting, as behind a pooler ${why}.`,
    citations: cite(check, 'data.result', `a direct SELECT 1 on ${subject} gets no answer`),
  });
  const full = suspicion('database-connections-exhausted', 'whose pool is full');
  const down = suspicion('database-down', 'whose server has gone');
  const [likelier, other] = serviceLostIt ? [down, full] : [full, down];
  return [
    // The service's own pool runs dry behind such a wait, so this outweighs what it logs of that.
    { ...likelier, weight: Math.max(2, ...facts.hints.map(({ weight }) => weight)) + 1 },
    other,
    {
      evidence: id,
      reason: `Pizarra gave up waiting for ${subject}, so the server itself was not seen.`,
      nextCheck: "Look at the pooler's or proxy's own state (SHOW POOLS), and connect to the server directly.",
    },
  ];
}
