import { platformReports } from '../evidence/across-kinds.ts';
import { type Evidence, ofKind } from '../evidence/evidence.ts';
import { isBadForAll, type NetworkError } from '../evidence/network.ts';
import type { Cause } from '../incident/causes.ts';
import { dependenciesWithRole } from '../resources/describe.ts';
import { cite } from './citations.ts';
import { type Facts, hintOf } from './facts.ts';
import type { Finding, Gap } from './finding.ts';
import { settingOf, trustAdvice } from './mending.ts';
import { quote } from './wording.ts';

/** The direct check of anything that is reached over a network. */
type Check = Evidence & { data: { error?: { code?: string; message: string } } };

/** Why a check did not get through. */
export interface Failure {
  readonly why: NetworkError['kind'] | 'login' | 'full' | undefined;
  /** What was seen, as a whole sentence, where the kind can say more than the check's summary. */
  readonly summary?: string;
  /**
   * Of the value in the evidence that shows it.
   * @default 'data.error.kind'
   */
  readonly path?: string;
  /** The kind's own reason to think that only the probe meets this. */
  readonly probeAlone?: Gap | false;
}

export function networkGap({ id, subject }: Evidence): Gap {
  return {
    evidence: id,
    reason: `Pizarra could not reach ${subject}, which may be a fault of its own network.`,
    nextCheck: `Connect to ${subject} from where its clients run, and check Pizarra's route and security groups.`,
  };
}

/** A fault that may be the probe's alone is only an aside while the service answers well. */
export const doubted = ({ answering }: Facts) =>
  ({ confirmed: false, strength: 'weak', role: answering ? 'aside' : 'cause' }) as const;

/** A direct check of a dependency failed, as the value at `path` shows. `words` follow "The dependency NAME". */
export function failedCheck(check: Evidence, cause: Cause, words: string, path: string): Finding {
  const { subject } = check;
  return {
    cause,
    subject,
    confirmed: true,
    summary: `The dependency ${subject} ${words}: ${check.summary}.`,
    citations: cite(check, path, `a direct check of ${subject} fails`),
  };
}

/**
 * The one verdict on a check that did not get through. It is confirmed where the service's own errors bear it out, or
 * where any client would meet it. Otherwise it may be the probe's own trouble, and is a suspicion and a gap.
 */
export function unreachable(check: Check, facts: Facts, failure: Failure): (Finding | Gap)[] {
  const { subject } = check;
  const { cause, summary, forAll, gap, path } = readingOf(check, facts, failure);
  const hint = hintOf(facts, cause, subject);
  const seen = failedCheck(check, cause, 'is down', path ?? failure.path ?? 'data.error.kind');
  const finding = {
    ...seen,
    summary: summary ?? failure.summary ?? seen.summary,
    citations: [...seen.citations, ...(hint?.citations ?? [])],
  };
  const silent = failure.why === 'timeout' || failure.why === 'other';
  const available = isAvailable(check, facts);
  if (hint) return silent && available ? [finding, walledOff(finding)] : [finding];
  if (forAll && !failure.probeAlone) return [finding];

  const doubt = failure.probeAlone || gap || networkGap(check);
  const mismatch = failure.why === 'tls' && !/CERT|VERIFY/.test(check.data.error?.code ?? '');
  if (mismatch || (silent && available)) return [doubt];
  // With no logs to say otherwise, a failing service most likely shares the probe's trouble.
  const unexplained = facts.failing.length > 0 && ofKind(facts.evidence, 'logs').length === 0 && !available;
  return [{ ...finding, ...doubted(facts), ...(unexplained && { strength: 'usual' }) }, doubt];
}

const isAvailable = ({ subject }: Evidence, { evidence }: Facts) =>
  platformReports(evidence, subject).some(({ serving }) => serving);

const walledOff = ({ subject, citations }: Finding): Finding => ({
  cause: 'network-blocked',
  subject,
  confirmed: false,
  summary: `AWS says that ${subject} is available, yet nothing gets through to it, as when a security group has changed.`,
  citations,
});

interface Reading {
  readonly cause: Cause;
  /** There is reason to think that its real clients see what the probe saw. */
  readonly forAll: boolean;
  readonly summary?: string;
  readonly path?: string;
  readonly gap?: Gap;
}

function readingOf(check: Check, facts: Facts, { why }: Failure): Reading {
  const { id, subject } = check;
  const { code = '', message = '' } = check.data.error ?? {};
  const isDatabase = dependenciesWithRole(facts.service, 'database').includes(subject);
  const down = isDatabase ? 'database-down' : 'dependency-down';
  const available = isAvailable(check, facts);
  switch (why) {
    case 'tls':
      return {
        cause: 'certificate-invalid',
        forAll: isBadForAll({ code }),
        summary: `The certificate of ${subject} is refused: ${quote(message)}.`,
        path: 'data.error.message',
        gap: {
          evidence: id,
          reason: `Pizarra could not agree on TLS with ${subject} (${quote(message)}); its clients may have no such trouble.`,
          nextCheck: `${trustAdvice(settingOf(check, facts.service))}.`,
        },
      };
    case 'dns':
      return {
        cause: 'dns-failure',
        // EAI_AGAIN is the probe's own resolver failing to answer, not an answer that there is no such name.
        forAll: !available && !facts.answering && code !== 'EAI_AGAIN',
        summary: `The host name of ${subject} does not resolve: ${quote(message)}.`,
        path: 'data.error.message',
      };
    case 'login':
      return { cause: isDatabase ? 'database-auth-failure' : 'access-denied', forAll: false };
    case 'full':
      return { cause: 'database-connections-exhausted', forAll: true };
    case 'refused':
    case 'reset':
      return { cause: down, forAll: !available };
    default:
      // A refusal is an answer from the other end. Silence is not, so it needs the service to be suffering too.
      return { cause: down, forAll: !available && facts.failing.length > 0 };
  }
}
