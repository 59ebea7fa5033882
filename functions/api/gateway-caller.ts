import type { Config } from '../../shared/config/config.ts';
import { iamIdentityOf } from '../../shared/config/people.ts';
import { type GatewaySettings, SECRET_ROUTES, type SecretPurpose } from '../../shared/contract/gateway.ts';
import { listedAs } from '../approvers/people.ts';
import { groupsNamedIn } from '../approvers/rule.ts';
import { readSecret } from '../aws/secrets.ts';
import type { Caller, Permission } from './caller.ts';
import type { GatewayEvent } from './gateway-event.ts';
import { sameSecret } from './same-secret.ts';

type WhoIsWho = Pick<Config, 'people' | 'services'>;

const SECRET_HOLDERS = { alarm: 'The holder of the alarm secret', report: 'The holder of the agent secret' };

/** Who is calling, from what API Gateway's authorizer found or from a bearer secret. Nothing else is believed. */
export async function callerOf(
  event: GatewayEvent,
  settings: GatewaySettings,
  config: WhoIsWho = { services: {} },
): Promise<Caller | undefined> {
  const { iam, jwt } = event.requestContext.authorizer ?? {};
  // IAM has already allowed this very method and path, so the caller's policy is what limits it.
  if (iam) {
    const listed = listedAs(config, 'iam', iamIdentityOf(iam.userArn));
    return { name: iam.userArn, may: new Set(['read', 'decide', 'alarm', 'report']), via: 'iam', ...listed };
  }
  if (jwt) return settings.console && signedIn(jwt.claims, settings.console, config);
  return (await secretHolder('alarm', event, settings)) ?? secretHolder('report', event, settings);
}

function signedIn(
  claims: Record<string, unknown>,
  { approversGroup, viewersGroup }: NonNullable<GatewaySettings['console']>,
  config: WhoIsWho,
): Caller | undefined {
  // The authorizer cannot tell an ID token from an access token, and only the first says who the person is.
  if (claims.token_use !== 'id') return undefined;
  // In some pools people can set their own address to anything, until they are asked to verify it.
  const address = String(claims.email_verified) === 'true' ? textIn(claims.email) : undefined;
  const userName = textIn(claims['cognito:username']);
  const name = address ?? userName;
  if (!name) return undefined;
  // A user name can be made to look like anybody's address, so it names a person only where `people` says so.
  const person = listedAs(config, 'cognito', userName)?.person ?? address?.toLowerCase();

  const groups = groupsIn(claims['cognito:groups']);
  const may = new Set<Permission>();
  const readers = [viewersGroup, ...groupsNamedIn(config)];
  if (!viewersGroup || groups.some((group) => readers.includes(group))) may.add('read');
  if (groups.includes(approversGroup)) may.add('read').add('decide');
  const login = textIn(claims.sub) && `${claims.sub} ${userName}`;
  return { name, may, via: 'console', person, login, groups };
}

const textIn = (claim: unknown) => (typeof claim === 'string' && claim ? claim : undefined);

/** An HTTP API hands the token's list over as the string "[a b]". A group's name has no spaces. */
function groupsIn(claim: unknown): string[] {
  if (typeof claim !== 'string') return Array.isArray(claim) ? claim.flatMap((group) => textIn(group) ?? []) : [];
  return (claim.startsWith('[') && claim.endsWith(']') ? claim.slice(1, -1) : claim).split(' ');
}

async function secretHolder(
  purpose: SecretPurpose,
  { routeKey, headers }: GatewayEvent,
  { secrets }: GatewaySettings,
): Promise<Caller | undefined> {
  const arn = secrets[purpose];
  const [, shown] = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? '') ?? [];
  if (!arn || !shown || !SECRET_ROUTES[purpose].some((route) => route === routeKey)) return undefined;
  const matches = sameSecret(shown.trim(), (await readSecret(arn)).trim());
  return matches ? { name: SECRET_HOLDERS[purpose], may: new Set([purpose]) } : undefined;
}
