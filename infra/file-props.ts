import { Annotations, Fn, RemovalPolicy, type Stack, Token } from 'aws-cdk-lib';
import { UserPool } from 'aws-cdk-lib/aws-cognito';
import { SecurityGroup, Subnet, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Key } from 'aws-cdk-lib/aws-kms';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Topic } from 'aws-cdk-lib/aws-sns';
import type { FileInput, ParsedFile } from '../config-file/schema.ts';
import { InputError } from '../shared/errors.ts';
import type { CompanySignIn, ConsoleOptions } from './api/options.ts';
import type { IncidentResponderProps } from './props.ts';

/** No prop may be left out, so one that the construct gains does not compile until the file has a key for it. */
type Every<Props> = { readonly [Key in keyof Required<Props>]: Props[Key] };
type WrittenConsole = Extract<ParsedFile['console'], object>;

const COMPLETE_SECRET_ARN = /^arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:.+-[A-Za-z0-9]{6}$/;

const REMOVAL_POLICIES = {
  'retain-on-update-or-delete': RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  retain: RemovalPolicy.RETAIN,
  destroy: RemovalPolicy.DESTROY,
};

/** The construct's props for a file, with what it names by id or ARN imported into `stack`. */
export function responderPropsOf(stack: Stack, file: ParsedFile, written: FileInput): Every<IncidentResponderProps> {
  const { encryptionKey: key, console: signIn = true } = file;
  return {
    mode: written.mode,
    notify: written.notify,
    model: written.model,
    agents: written.agents,
    people: written.people,
    vpc: file.vpc && vpcOf(stack, file.vpc),
    vpcSubnets: file.vpc && { subnets: file.vpc.subnets.map((id, index) => subnetOf(stack, id, index)) },
    securityGroups: file.vpc?.securityGroups.map((id, index) =>
      SecurityGroup.fromSecurityGroupId(stack, `SecurityGroup${index}`, id, { mutable: false }),
    ),
    console: signIn && consoleOf(stack, signIn === true ? {} : signIn),
    alarmSecret: secretOf(stack, 'alarmSecret', file.api.alarmSecret),
    agentSecret: secretOf(stack, 'agentSecret', file.api.agentSecret),
    accessLogs: file.accessLogs,
    // Named by ARN and not by position, or a change of order would delete subscriptions that are still wanted.
    alarmTopics: [...new Set(file.alarmTopics)].map((arn, index) =>
      Topic.fromTopicArn(stack, `AlarmTopic-${Token.isUnresolved(arn) ? index : arn}`, arn),
    ),
    selfAlarmTopic: file.selfAlarmTopic ? Topic.fromTopicArn(stack, 'SelfAlarmTopic', file.selfAlarmTopic) : undefined,
    logRetention: file.logRetention,
    removalPolicy: file.removalPolicy && REMOVAL_POLICIES[file.removalPolicy],
    encryptionKey: typeof key === 'string' ? Key.fromKeyArn(stack, 'Key', key) : key,
    deletionProtection: file.deletionProtection,
  };
}

function consoleOf(stack: Stack, written: WrittenConsole): Every<ConsoleOptions> {
  const { requireMfa, approversGroup, viewersGroup, company } = written;
  return {
    requireMfa,
    guardMfa: requireMfa === undefined,
    approversGroup,
    viewersGroup: viewersGroup || undefined,
    company: company && companyOf(stack, company),
  };
}

function companyOf(stack: Stack, written: NonNullable<WrittenConsole['company']>): Every<CompanySignIn> {
  const { userPool: pool, signInUrl, issuer, identityProviders, classicHostedUi } = written;
  const userPool = pool.startsWith('arn:')
    ? UserPool.fromUserPoolArn(stack, 'CompanyPool', pool)
    : UserPool.fromUserPoolId(stack, 'CompanyPool', pool);
  return { userPool, signInUrl, issuer, identityProviders, classicHostedUi };
}

function vpcOf(stack: Stack, { id, securityGroups }: NonNullable<ParsedFile['vpc']>) {
  if (securityGroups.length === 0) {
    Annotations.of(stack).addInfo("Let the security group in this stack's outputs into what Pizarra probes privately.");
  }
  // No zone is used. The stack's own list would be looked up in AWS once the file names an account and a Region.
  return Vpc.fromVpcAttributes(stack, 'Vpc', { vpcId: id, availabilityZones: [Fn.select(0, Fn.getAzs())] });
}

function subnetOf(stack: Stack, id: string, index: number) {
  const subnet = Subnet.fromSubnetId(stack, `Subnet${index}`, id);
  Annotations.of(subnet).acknowledgeWarning('@aws-cdk/aws-ec2:noSubnetRouteTableId', 'No route is changed.');
  return subnet;
}

function secretOf(stack: Stack, key: string, given?: string | boolean) {
  if (typeof given !== 'string') return given;
  if (COMPLETE_SECRET_ARN.test(given)) {
    return Secret.fromSecretCompleteArn(stack, key, given);
  }
  throw new InputError(
    `api.${key} would put a secret in the template. Keep it in Secrets Manager, and give its complete ARN here, ` +
      'or write true to have one generated.',
  );
}
