import type { DatabaseCheck } from '../../shared/evidence/across-kinds.ts';
import { gaveUpWaiting, isAtOwnLimit, sentSqlState } from '../../shared/evidence/database.ts';
import type { Cause } from '../../shared/incident/causes.ts';
import { cite } from '../../shared/rules/citations.ts';
import { type Facts, hintOf } from '../../shared/rules/facts.ts';
import type { Finding, Gap } from '../../shared/rules/finding.ts';
import { settingOf } from '../../shared/rules/mending.ts';
import { doubted, type Failure, networkGap, unreachable } from '../../shared/rules/reachability.ts';
import { quote } from '../../shared/rules/wording.ts';

/** A server that did not answer `SELECT 1`: its fault, or the probe's? */
export function whyNoAnswer(check: DatabaseCheck, facts: Facts): (Finding | Gap)[] {
  const { subject, data } = check;
  const { pooler } = data;
  const setting = settingOf(check, facts.service);
  const said = quote(data.error?.message ?? data.result);
  const seen = (cause: Cause, words: string): Finding => ({
    cause,
    subject,
    confirmed: true,
    summary: `The database ${subject} ${words}.`,
    citations: cite(check, 'data.result', `a direct SELECT 1 on ${subject} fails`),
  });
  const ownFault = (reason: string, nextCheck: string): Gap => ({ evidence: check.id, reason, nextCheck });
  const failed = (why: Failure['why'], words: string, probeAlone?: Gap | false) =>
    unreachable(check, facts, { why, summary: `The database ${subject} ${words}.`, path: 'data.result', probeAlone });

  switch (data.result) {
    case 'ok':
      return [];
    case 'starting':
      return [seen('database-down', `is starting or stopping, and takes no connections: ${said}`)];
    case 'statement-timeout':
      if (gaveUpWaiting(data)) return keptWaiting(check, facts);
      return [seen('database-slow', 'takes connections but did not answer SELECT 1 in time')];
    case 'tls':
    case 'dns':
      return unreachable(check, facts, { why: data.result });
    case 'full':
      return failed(
        'full',
        `${pooler ? `is behind ${pooler}, which ` : ''}has no connection to spare: ${said}`,
        isAtOwnLimit(data) &&
          ownFault(
            `The probe's own role is at its connection limit on ${subject}.`,
            `Give ${setting} a role of its own, or raise that role's connection limit.`,
          ),
      );
    case 'auth':
      return failed(
        'login',
        `${pooler ? `is behind ${pooler}, which` : 'is up, but'} refuses the login: ${said}`,
        ownFault(
          `${subject} refused the probe's own login (${said}), so its inside was not seen.`,
          `Correct the credentials in the url or secret of ${setting}, then run pizarra check.`,
        ),
      );
    case 'refused':
      return failed(
        'refused',
        pooler
          ? `is down: ${pooler} cannot reach it, and says ${said}`
          : `is down: ${data.address} refuses connections`,
        // A pooler says the same when the server only refuses it the probe's user.
        pooler !== undefined && facts.failing.length === 0 && networkGap(check),
      );
    case 'timeout':
    case 'error': {
      if (!sentSqlState(data)) return failed('timeout', `is down or cut off: ${data.address} does not answer`);
      const reason = `${pooler ? `${pooler} answers for ${subject}` : `${subject} is up`}, but the probe failed: ${said}.`;
      return [ownFault(reason, `Check the database name and settings of ${setting}, then run pizarra check.`)];
    }
  }
}

/** It took the connection, and then nothing came. Only the service's own errors can say which of two faults that is. */
function keptWaiting(check: DatabaseCheck, facts: Facts): (Finding | Gap)[] {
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
  const [likelier, other] = hintOf(facts, 'database-down', subject) ? [down, full] : [full, down];
  return [
    // The service's own pool runs dry behind such a wait, so this comes before what it logs of that.
    { ...likelier, strength: 'strong' },
    other,
    {
      evidence: id,
      reason: `Pizarra gave up waiting for ${subject}, so the server itself was not seen.`,
      nextCheck: "Look at the pooler's or proxy's own state (SHOW POOLS), and connect to the server directly.",
    },
  ];
}
