import * as z from 'zod';
import { crossCheck } from '../shared/config/cross-check.ts';
import { either } from '../shared/config/either.ts';
import { isDeployTimeValue, text } from '../shared/config/values.ts';

export const DEFAULT_STACK = 'Pizarra';
export const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
export const STACK_NAME = /^[A-Za-z][A-Za-z0-9-]{0,127}$/;

const RETENTION_DAYS = [
  1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653,
];
// The CDK's number for a log that never expires.
const FOREVER = 9999;

const matching = (pattern: RegExp, message: string) =>
  z.string().refine((value) => isDeployTimeValue(value) || pattern.test(value), message);

const topic = matching(
  /^arn:[\w-]+:sns:[\w-]+:\d{12}:[\w.-]+$/,
  "must be the topic's ARN, such as arn:aws:sns:us-east-1:123456789012:on-call",
);
const group = matching(/^\S{1,128}$/, 'must be the name of one Cognito group, which has no spaces');

const none = z.literal(false, 'must be a name, or false for none');

const company = z.strictObject({
  userPool: matching(
    /^(?:arn:[\w-]+:cognito-idp:[\w-]+:\d{12}:userpool\/)?[\w-]+_[A-Za-z0-9]+$/,
    "must be the pool's id, such as eu-west-1_Example, or its ARN",
  ),
  signInUrl: matching(/^https:\/\/[\w.-]+\/?$/, 'must be an origin alone, such as https://auth.example.com'),
  issuer: text.optional().describe("The `iss` of the pool's tokens, if it is not Cognito's original one."),
  identityProviders: z
    .array(text)
    .optional()
    .describe("The identity providers to offer. `COGNITO` stands for the pool's own users."),
  classicHostedUi: z.boolean().optional(),
});

const consoleOptions = z
  .strictObject({
    requireMfa: z.boolean().optional().describe('Makes everyone set up an authenticator app. Default: `false`.'),
    approversGroup: group.optional().describe('The Cognito group that may decide. Default: `approvers`.'),
    viewersGroup: either(group, none)
      .optional()
      .describe('The Cognito group that may look. With `false`, all who can sign in may look.'),
    company: company.optional().describe('A user pool that the team already has.'),
  })
  .check(
    crossCheck(['company', 'requireMfa'], ({ company, requireMfa }, complain) => {
      if (!company || requireMfa === undefined) return;
      complain(['requireMfa'], 'cannot change the pool in console.company. Remove it, and set MFA on that pool');
    }),
  );

const logRetention = either(z.string(), z.number()).transform((written, context) => {
  const word = String(written).trim().toLowerCase();
  const days = word === 'forever' ? FOREVER : Number(/^(\d+) ?(?:d|days?)?$/.exec(word)?.[1]);
  if (days === FOREVER || RETENTION_DAYS.includes(days)) return days;
  const message = `must be forever, or a number of days that CloudWatch Logs offers: ${RETENTION_DAYS.join(', ')}`;
  context.issues.push({ code: 'custom', input: written, message });
  return z.NEVER;
});

const keyArn = matching(
  /^arn:[\w-]+:kms:[\w-]+:\d{12}:key\/[\w-]+$/,
  "must be true, or a key's ARN. For an alias or an id, aws kms describe-key --key-id alias/NAME gives the ARN",
);

const tagKey = matching(/^(?!aws:).{1,128}$/is, 'must be up to 128 characters, and not begin with aws:');
const tagValue = matching(/^.{1,256}$/s, 'must be 1 to 256 characters');

/** The keys that only a deployment reads. They are not in the schema of `shared/`, which every function loads. */
export const DEPLOYMENT_KEYS = {
  stack: matching(STACK_NAME, 'must be up to 128 letters, digits or "-", and begin with a letter')
    .optional()
    .describe("The CloudFormation stack's name. Default: `Pizarra`."),
  region: matching(REGION, 'must be a Region such as eu-west-1')
    .optional()
    .describe("The AWS Region, unless a command has `--region`. Default: `AWS_REGION`, or the profile's."),
  account: matching(/^\d{12}$/, 'must be the 12 digits of an AWS account')
    .optional()
    .describe("Your AWS account's id. Commands refuse the credentials of any other."),
  tags: z.record(tagKey, tagValue).optional().describe('Tags for the stack and its resources.'),
  permissionsBoundary: either(
    matching(/^(?:arn:[\w-]+:iam::\w+:policy\/)?[\w+=,.@/-]+$/, "must be a managed policy's name or ARN, or false"),
    none,
  )
    .optional()
    .describe('The name or ARN of a managed policy that bounds every role.'),
  bootstrapQualifier: matching(/^[\w-]{1,10}$/, 'must be up to 10 letters, digits, "_" or "-"')
    .optional()
    .describe('The qualifier that the account was bootstrapped with. Default: `hnb659fds`.'),
  terminationProtection: z
    .boolean()
    .optional()
    .describe('Makes CloudFormation refuse to delete the stack. Default: as `deletionProtection`.'),
  console: either(z.boolean(), consoleOptions)
    .optional()
    .describe('How people sign in to the console, or `false` for no console. Default: a new user pool.'),
  accessLogs: z.boolean().optional().describe('Logs each request to the API. Default: `true`.'),
  alarmTopics: z
    .array(topic)
    .optional()
    .describe("The ARNs of SNS topics to take alarms from, such as another account's."),
  selfAlarmTopic: topic
    .optional()
    .describe("The ARN of the SNS topic for alarms on Pizarra's own failures. Default: the topics in `notify`."),
  logRetention: logRetention
    .optional()
    .describe(
      "How long Pizarra's own logs are kept: `forever`, or a number of days that CloudWatch Logs offers. Default: `30d`.",
    ),
  removalPolicy: z
    .enum(['retain-on-update-or-delete', 'retain', 'destroy'])
    .optional()
    .describe(
      'What becomes of the tables and the user pool when the stack is deleted. It can also be `retain` or `destroy`. Default: `retain-on-update-or-delete`.',
    ),
  encryptionKey: either(z.boolean(), keyArn)
    .optional()
    .describe("The ARN of a KMS key for Pizarra's data, or `true` to create one. Default: AWS's keys."),
  deletionProtection: z
    .boolean()
    .optional()
    .describe('Makes AWS refuse to delete the tables, the user pool and the access log. Default: `false`.'),
};
