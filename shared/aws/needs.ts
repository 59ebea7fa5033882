/** An ARN in parts. The partition, and a Region or account left out, are the deployment's own. */
export interface ArnParts {
  readonly service: string;
  /** Everything after the account, such as `db:orders` or `service/main/checkout`. */
  readonly resource: string;
  readonly region?: string;
  readonly account?: string;
}

export interface Right {
  readonly actions: readonly string[];
  /** Whole ARNs, ARNs in parts, or `*` for an action that IAM cannot scope. */
  readonly resources: readonly (string | ArnParts)[];
  readonly conditions?: Readonly<Record<string, Readonly<Record<string, string | readonly string[]>>>>;
}

/** What a probe, action or channel needs on AWS, as plain data for `infra/grants/`. */
export interface Needs {
  readonly rights?: readonly Right[];
  /** It connects to a private address, so its function must be in the VPC. With `if-any`, the address may be public. */
  readonly vpc?: boolean | 'if-any';
  /** It connects to a public address, which a function in the VPC reaches only through NAT. */
  readonly internet?: boolean;
  /** It cannot run on AWS; this names what to use there. */
  readonly localOnly?: string;
}
