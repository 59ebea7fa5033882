import type { Citation } from '../incident/diagnosis.ts';
import type { Facts } from './facts.ts';
import type { Finding } from './finding.ts';
import type { Hint } from './hints.ts';
import { list, told } from './wording.ts';

interface WellInAws {
  /** What AWS reports of it, as a clause that can follow "though". */
  readonly says: string;
  /** What the service logged of its connections. */
  readonly hint: Hint | undefined;
  readonly advice: string;
  readonly citations: readonly Citation[];
}

/** Turns "it is down" into "the way to it is blocked", for a resource that AWS says is well. */
export function asNetworkBlocked(
  found: Finding,
  { service }: Facts,
  { says, hint, advice, citations }: WellInAws,
): Finding {
  return {
    ...found,
    cause: 'network-blocked',
    confirmed: false,
    summary: `${service.name} cannot connect to ${found.subject}, though ${says}${hint ? `: ${told(hint)}` : ''}. ${advice}`,
    citations: [...citations, ...found.citations],
  };
}

export const lookAtTheWay = (securityGroups: readonly string[] = []): string =>
  `Look at its security groups${securityGroups.length > 0 ? ` (${list(securityGroups)})` : ''}, and at the routes to it.`;
