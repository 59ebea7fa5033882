import type { RemovalPolicy } from 'aws-cdk-lib';
import type { ISecurityGroup, IVpc, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { ConfigInput } from '../shared/config/config.ts';
import type { ApiOptions } from './api/options.ts';
import type { ChannelProps } from './watch-props.ts';

export interface IncidentResponderProps extends ApiOptions {
  /**
   * `observe` reports what it would propose, and creates no right to change anything. A service may set its own.
   * @default 'act'
   */
  readonly mode?: ConfigInput['mode'];

  /**
   * Who is told about every service's incidents.
   * @default - nobody; incidents are still in the console
   */
  readonly notify?: readonly ChannelProps[];

  /**
   * A model that investigates when the rules confirm nothing. It only advises.
   * @default - rules alone
   */
  readonly model?: ConfigInput['model'];

  /**
   * Your own scheduled agents, by name, whose runs are reported to the guards.
   * @default - none
   */
  readonly agents?: ConfigInput['agents'];

  /**
   * Who is who, by email address: each person's Slack member ID, IAM identities and groups.
   * @default - nobody decides in Slack, and only the console's users count where several must approve
   */
  readonly people?: ConfigInput['people'];

  /**
   * Where the functions that connect to a private address run. The others stay outside it.
   * @default - the VPC of a watched service or database
   */
  readonly vpc?: IVpc;

  /**
   * The subnets for those functions.
   * @default - the private subnets with egress, or else the isolated ones
   */
  readonly vpcSubnets?: SubnetSelection;

  /**
   * The security groups of those functions.
   * @default - a new one, which admits nothing
   */
  readonly securityGroups?: readonly ISecurityGroup[];

  /**
   * Topics whose CloudWatch alarm messages are taken too, such as those of alarms in another account.
   * @default - only this account's and Region's alarms, through EventBridge
   */
  readonly alarmTopics?: readonly ITopic[];

  /**
   * Where the alarms on Pizarra's own failures go. It must be in the responder's Region. An imported topic must
   * already let CloudWatch publish.
   * @default - the SNS topics in `notify`
   */
  readonly selfAlarmTopic?: ITopic;

  /**
   * How long Pizarra's own logs are kept.
   * @default RetentionDays.ONE_MONTH
   */
  readonly logRetention?: RetentionDays;

  /**
   * What becomes of the tables, the user pool, the access log and a created key when the responder is removed.
   * @default RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE - they stay, unless the deployment that created them fails
   */
  readonly removalPolicy?: RemovalPolicy;

  /**
   * A customer key for the tables, the dead-letter queue, the logs and the generated secrets. `true` creates one, with
   * rotation, which is kept or removed with the tables. An imported key's policy must already let AWS's services in.
   * @default - keys that AWS owns or manages
   */
  readonly encryptionKey?: IKey | boolean;

  /**
   * Makes AWS refuse to delete the tables, the user pool and the access log. They then stay even if the deployment
   * that created them fails, and `removalPolicy` may not be `DESTROY`.
   * @default false
   */
  readonly deletionProtection?: boolean;
}
