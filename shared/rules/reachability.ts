import type { Evidence } from '../evidence/evidence.ts';
import type { NetworkError } from '../evidence/network.ts';
import type { Cause } from '../incident/causes.ts';
import { cite } from './citations.ts';
import { type Facts, hintOf } from './facts.ts';
import type { Finding, Gap } from './finding.ts';
import { quote } from './wording.ts';

/** The direct check of anything that is reached over a network. */
type Check = Evidence & { data: { error?: { code?: string; message: string } } };

/** Wrong for every client, whichever authorities it trusts. */
const BAD_FOR_ALL = ['CERT_HAS_EXPIRED', 'CERT_NOT_YET_VALID', 'CERT_REVOKED'];

export function networkGap({ id, subject }: Evidence): Gap {
  return {
    evidence: id,
    reason: `Pizarra could not reach ${subject}, which may be a fault of its own network.`,
    nextCheck: `Connect to ${subject} from where its clients run, and check Pizarra's route and security groups.`,
  };
}

/** A fault that may be the probe's alone is only an aside while the service answers well. */
export const doubted = ({ answering }: Facts) =>
  ({ confirmed: false, weight: 0.8, role: answering ? 'aside' : 'cause' }) as const;

export function certificateFault(check: Check, facts: Facts): (Finding | Gap)[] {
  const { code = '', message = '' } = check.data.error ?? {};
  const hint = hintOf(facts, 'certificate-invalid', check.subject);
  const finding: Finding = {
    cause: 'certificate-invalid',
    subject: check.subject,
    confirmed: true,
    summary: `The certificate of ${check.subject} is refused: ${quote(message)}.`,
    citations: [...cite(check, 'data.error.message', 'why the TLS handshake failed'), ...(hint?.citations ?? [])],
  };
  if (BAD_FOR_ALL.includes(code) || hint) return [finding];
  const gap = {
    evidence: check.id,
    reason: `Pizarra could not agree on TLS with ${check.subject} (${quote(message)}); its clients may have no such trouble.`,
    nextCheck:
      'Check the address and TLS settings that the probe uses, and give it any private authority (NODE_EXTRA_CA_CERTS).',
  };
  return /CERT|VERIFY/.test(code) ? [{ ...finding, ...doubted(facts) }, gap] : [gap];
}

/** `sameView`: there is reason to think that the name's real clients see what the probe saw. */
export function nameFault(check: Check, facts: Facts, sameView: boolean): (Finding | Gap)[] {
  const hint = hintOf(facts, 'dns-failure', check.subject);
  const finding: Finding = {
    cause: 'dns-failure',
    subject: check.subject,
    confirmed: true,
    summary: `The host name of ${check.subject} does not resolve: ${quote(check.data.error?.message ?? '')}.`,
    citations: [...cite(check, 'data.error.message', 'the look-up failed'), ...(hint?.citations ?? [])],
  };
  // EAI_AGAIN is the probe's own resolver failing to answer, not an answer that there is no such name.
  if (hint || (sameView && check.data.error?.code !== 'EAI_AGAIN')) return [finding];
  return [{ ...finding, ...doubted(facts), ...(sameView && { weight: 2 }) }, networkGap(check)];
}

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

/** The verdict on a dependency that could not be reached, with the reason at `data.error.kind`. */
export function unreachable(check: Check, why: NetworkError['kind'] | undefined, facts: Facts): (Finding | Gap)[] {
  if (why === 'tls') return certificateFault(check, facts);
  if (why === 'dns') return nameFault(check, facts, !facts.answering);
  const down = failedCheck(check, 'dependency-down', 'is down', 'data.error.kind');
  // A refusal is an answer from the other end. Silence is not, so it needs the service to be suffering too.
  const suffers = facts.failing.length > 0 || hintOf(facts, 'dependency-down', check.subject);
  if (why === 'refused' || why === 'reset' || suffers) return [down];
  return [{ ...down, ...doubted(facts) }, networkGap(check)];
}
