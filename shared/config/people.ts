import * as z from 'zod';
import { crossCheck } from './cross-check.ts';
import { isDeployTimeValue, text } from './values.ts';

/** In `people`, the group of those who decide for every service that has no group of its own. */
export const GENERAL_GROUP = 'approvers';

// API Gateway hands a token's groups over as "[a b]", so a name with a space or a bracket could pass for another.
export const groupName = z
  .string()
  .regex(/^[\w.:@+=/-]{1,128}$/, 'must be the name of one group: up to 128 letters, digits or any of _.:@+=/-');

const IAM_ARN = /^arn:([\w-]+):(?:iam|sts)::(\d{12}):(user|role|assumed-role)\/([\w+=,.@/-]+)$/;
const isIdentityCenterRole = (role: string) => role.startsWith('AWSReservedSSO_');

function partsOf(arn: string) {
  const [, partition, account, kind, path] = IAM_ARN.exec(arn) ?? [];
  if (!path) return undefined;
  const names = path.split('/');
  const [name = '', session] = kind === 'assumed-role' ? names : names.slice(-1);
  return { account: `${partition}:${account}`, kind, name, session };
}

/**
 * The part of an ARN that its holder cannot choose. Whoever assumes a role names the session, so all of a role's
 * sessions are one identity. Only IAM Identity Center names the sessions of its roles itself.
 */
export function iamIdentityOf(arn: string): string | undefined {
  const parts = partsOf(arn);
  if (!parts) return undefined;
  const { account, kind, name, session } = parts;
  if (kind === 'user') return `${account}:user/${name}`.toLowerCase();
  return `${account}:role/${name}${isIdentityCenterRole(name) ? `/${session}` : ''}`.toLowerCase();
}

function faultOfArn(arn: string): string | undefined {
  const parts = partsOf(arn);
  if (!parts) return 'must be the ARN of an IAM user or role, such as arn:aws:iam::123456789012:user/ana';
  if (isIdentityCenterRole(parts.name)) {
    return parts.session
      ? undefined
      : 'names a role that everyone with its permission set shares. Give the ARN that "aws sts get-caller-identity" shows this person';
  }
  return parts.kind === 'assumed-role'
    ? "names a session, and whoever assumes the role chooses that name. Give the role's own ARN, if only this person can assume it"
    : undefined;
}

const iamArn = z.string().superRefine((arn, context) => {
  const message = isDeployTimeValue(arn) ? undefined : faultOfArn(arn);
  if (message) context.addIssue({ code: 'custom', message });
});

const personSchema = z.strictObject({
  slack: z
    .string()
    .regex(/^[UW][A-Z0-9]{2,30}$/, 'must be a Slack member ID, such as U012AB3CD, and not a name')
    .optional()
    .describe('Their Slack member ID. Only people who have one here can decide in Slack.'),
  iam: z.array(iamArn).optional().describe('The IAM users, roles and Identity Center sessions that are theirs alone.'),
  cognito: text.optional().describe('Their Cognito user name, if the pool has no verified address for them.'),
  local: text.optional().describe('Their user name on the machine that runs Pizarra locally.'),
  groups: z
    .array(groupName)
    .optional()
    .describe(`Their groups in Slack, through IAM and locally. By default, only ${GENERAL_GROUP}.`),
});

export type Person = z.infer<typeof personSchema>;
export type People = Record<string, Person>;

/** The ways in which a person can come, each with the names that they have there. */
export function identitiesOf({ slack, iam = [], cognito, local }: Person) {
  return {
    slack: slack ? [slack] : [],
    iam: iam.flatMap((arn) => iamIdentityOf(arn) ?? []),
    cognito: cognito ? [cognito] : [],
    local: local ? [local] : [],
  };
}

const nobodyIsListedTwice = crossCheck<People>(['*.slack', '*.iam.*', '*.cognito', '*.local'], (people, complain) => {
  const owners = new Map<string, string>();
  for (const [address, person] of Object.entries(people)) {
    for (const [way, names] of Object.entries({ address: [address.toLowerCase()], ...identitiesOf(person) })) {
      for (const name of names) {
        const owner = owners.get(`${way} ${name}`) ?? address;
        owners.set(`${way} ${name}`, owner);
        if (owner === address) continue;
        if (way === 'address') complain([address], `is the same address as ${owner}. List each person once`);
        else complain([address, way], `is also given for ${owner}. An identity can belong to only one person`);
      }
    }
  }
});

export const peopleSchema = z
  .record(
    z.string().regex(/^[^\s@]{1,128}@[^\s@]{1,128}$/, "must be the person's email address, as the console knows it"),
    personSchema,
  )
  .check(nobodyIsListedTwice)
  .describe('Who is who in Slack, IAM and local mode, by email address.');
