import { databaseChecks } from '../../evidence/across-kinds.ts';
import { usualGap } from '../../logs/standing.ts';
import { plural } from '../../text.ts';
import { type Facts, isFresh } from '../facts.ts';
import type { Finding, Rule } from '../finding.ts';
import type { Hint } from '../hints.ts';
import { pathOf } from '../outcomes.ts';
import { contradiction } from '../ruled-out.ts';
import { clockTime, quote } from '../wording.ts';

const STALE_MS = 30 * 60_000;

const STANDINGS = {
  live: '',
  healed: ' Healthy lines have followed since.',
  chronic: ' It was as frequent long before the incident.',
  earlier: ' That was before the incident.',
};

/** The service is the thing to look at for these, so its own failing answer to a check confirms them. */
const TOLD_BY_ANSWER = ['pool-exhausted', 'schema-mismatch', 'access-denied', 'throttling'];

/** What the service itself reports. Its logs only ever make a cause suspected. */
export const logRule: Rule = (facts) =>
  facts.hints.map((hint): Finding => {
    const { cause, subject, signature, pattern, weight, citations } = hint;
    const source = pattern ? `The logs of ${facts.service.name} show` : `The answer of ${facts.service.name} tells of`;
    const last = pattern?.lastAt ? `, last at ${clockTime(pattern.lastAt)}` : '';
    const often = pattern ? ` (${pattern.count === 1 ? 'once' : plural(pattern.count, 'time')}${last})` : '';
    return {
      cause,
      subject,
      confirmed: !pattern && TOLD_BY_ANSWER.includes(cause) && databasesPass(facts),
      role: roleOf(hint, facts),
      weight,
      escapesChecks: signature?.escapesChecks,
      summary: `${source} ${signature?.shows ?? 'errors'}: ${quote(hint.text)}${often}.${STANDINGS[hint.standing]}`,
      citations,
    };
  });

/** A pool also runs dry when the database behind it is down or slow. */
function databasesPass({ evidence }: Facts): boolean {
  const checks = databaseChecks(evidence);
  return (
    checks.length > 0 &&
    checks.every(({ ok, data }) => ok && !data.longTransactions?.some(({ state }) => state === 'active'))
  );
}

function roleOf(hint: Hint, facts: Facts): Finding['role'] {
  const role = hint.cause === 'application-error' || hint.signature?.vague ? 'symptom' : 'cause';
  const troubled = facts.firing.length > 0 || facts.failing.length > 0;
  if (hint.standing !== 'live') {
    // A crash is followed by the healthy lines of a restart, and is still the best lead where nothing was checked.
    const crashed = hint.standing === 'healed' && hint.pattern?.level === 'fatal' && facts.endpoints.length === 0;
    return crashed && (troubled || !facts.evidence.some(({ ok }) => ok)) ? role : 'aside';
  }
  // Nothing says how fast these requests should be, so they count only once something else is wrong.
  if (hint.signature?.id === 'slow-request' && !troubled) return 'aside';
  if (isOver(hint, facts) || isOvertaken(hint, facts)) return 'aside';
  return troubled || !facts.answering || outlastsChecks(hint, facts) ? role : 'aside';
}

/**
 * An error that a direct check now rules out while no endpoint fails, or a plain one, such as a 503, that stopped
 * together with it.
 */
export function isOver(hint: Hint, facts: Facts): boolean {
  if (facts.failing.length > 0) return false;
  const past = facts.hints.filter(
    (other) =>
      other.standing === 'live' &&
      !other.signature?.escapesChecks &&
      other.signature &&
      contradiction(facts, other.cause, other.subject),
  );
  if (hint.signature) return past.includes(hint);
  const { healthyAfter = 0, lastAt = '' } = hint.pattern ?? {};
  return past.some(
    ({ pattern }) =>
      pattern &&
      Math.abs(pattern.healthyAfter - healthyAfter) <= 2 &&
      !(Date.parse(lastAt) - Date.parse(pattern.lastAt ?? '') > 5000),
  );
}

/** Beside a service that was just seen to answer, less quiet is needed to call an error past. */
function isOvertaken({ pattern }: Hint, { endpoints, answering, now }: Facts): boolean {
  if (!pattern || !endpoints.some(({ data }) => data.reachable)) return false;
  if (pattern.lastAt && now.getTime() - Date.parse(pattern.lastAt) > STALE_MS) return true;
  // Pizarra's own checks are logged too.
  return answering && pattern.healthyAfter >= 3 + endpoints.length + 6 * usualGap(pattern);
}

/** With no alarm and every endpoint passing, only errors that are still coming, and that a check would miss, count. */
function outlastsChecks(hint: Hint, facts: Facts): boolean {
  const { pattern, signature } = hint;
  if (!pattern?.lastAt || !isFresh(hint, facts.now) || pattern.count - pattern.before < 5) return false;
  if (usualGap(pattern) >= 4) return true;
  const checked = facts.endpoints.map(pathOf).filter((path) => path !== '/');
  const recovered = facts.hints.some(({ text }) => checked.some((path) => text.includes(path)));
  return signature !== undefined && !recovered && pattern.healthyAfter <= facts.endpoints.length;
}
