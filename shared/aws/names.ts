import type { ArnParts } from './needs.ts';

/** A resource as the configuration gives it. A bare name is in the user's own account and Region. */
export interface Named {
  /** As written, which is what to hand to AWS: an ARN in another account must never find a namesake in this one. */
  readonly id: string;
  readonly name: string;
  readonly region?: string;
  readonly account?: string;
}

/** Gives nothing for what is no ARN, such as a plain name. */
export function readArn(text = ''): ArnParts | undefined {
  const [prefix, , service = '', region, account, ...resource] = text.split(':');
  if (prefix !== 'arn' || !service) return undefined;
  return { service, region: region || undefined, account: account || undefined, resource: resource.join(':') };
}

/** Reads a name, or an ARN that ends in `NAME`, `TYPE:NAME` or `TYPE/.../NAME`. */
export function named(id: string): Named {
  const arn = readArn(id);
  if (!arn) return { id, name: id };
  const [first = '', second] = arn.resource.split(':');
  return { id, name: second ?? first.slice(first.lastIndexOf('/') + 1), region: arn.region, account: arn.account };
}

/** The ARN of `resource`, in the account and Region of `home`. */
export function arnIn(home: Named, service: string, resource: string): ArnParts {
  return {
    service,
    resource,
    ...(home.region && { region: home.region }),
    ...(home.account && { account: home.account }),
  };
}
