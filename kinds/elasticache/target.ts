import { type Named, named, readArn } from '../../shared/aws/names.ts';

/** As they are in an ARN. */
export const FORMS = ['replicationgroup', 'cluster', 'serverlesscache'] as const;
export type Form = (typeof FORMS)[number];

export interface CacheTarget extends Named {
  /** What it may be. Only an ARN says which. */
  readonly forms: readonly Form[];
}

export function cacheTargetOf(id: string): CacheTarget {
  // ElastiCache takes an id in any case, but its ARNs and metrics have it in lower case.
  const lower = id.toLowerCase();
  const arn = readArn(lower);
  const isIt = (form: Form) => !arn || (arn.service === 'elasticache' && arn.resource.startsWith(`${form}:`));
  return { ...named(lower), forms: FORMS.filter(isIt) };
}

/** The members of the group `shop` are `shop-001` or `shop-0001-001`, and share its lock. */
export const lockName = (id: string) => `elasticache:${id.replace(/(?:-0\d{2,3}){1,4}$/, '')}`;
