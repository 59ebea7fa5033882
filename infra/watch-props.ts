import type { IRestApi, IStage } from 'aws-cdk-lib/aws-apigateway';
import type { IHttpApi, IHttpStage } from 'aws-cdk-lib/aws-apigatewayv2';
import type { IAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { IAlarm, IMetric } from 'aws-cdk-lib/aws-cloudwatch';
import type { IConnectable, IInstance, IVpc } from 'aws-cdk-lib/aws-ec2';
import type { IBaseService } from 'aws-cdk-lib/aws-ecs';
import type {
  IApplicationLoadBalancer,
  IApplicationTargetGroup,
  INetworkLoadBalancer,
  INetworkTargetGroup,
} from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import type { IRule } from 'aws-cdk-lib/aws-events';
import type { IAlias, IFunction } from 'aws-cdk-lib/aws-lambda';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import type { ISchedule } from 'aws-cdk-lib/aws-scheduler';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { KIND_CDK } from '../kinds/parts/cdk.ts';
import type { ConfigInput } from '../shared/config/config.ts';
import type { Merged } from '../shared/config/kind-config.ts';

/** A service as the configuration file has it. */
export type WrittenService = NonNullable<ConfigInput['services']>[string];

type Written<Key extends keyof WrittenService> = NonNullable<WrittenService[Key]>;

/** Where the file takes a name or an ARN, the construct takes the CDK object too. */
type Objects = { secret: ISecret; signingSecret: ISecret; topic: ITopic } & Merged<
  NonNullable<(typeof KIND_CDK)[number]['objects']>
>;

type WithObjects<Item> = {
  readonly [Key in keyof Item]: Item[Key] | (Key extends keyof Objects ? Objects[Key] : never);
};

interface PrivateAddress {
  /**
   * What answers at this address. Its security groups are opened to Pizarra on the port, and `inVpc` is implied.
   * @default - no rule is added
   */
  readonly connectTo?: IConnectable;
}

export type AlarmProps = IAlarm | Written<'alarms'>[number];
export type EndpointProps = Readonly<Written<'endpoints'>[number]> & PrivateAddress;
export type DependencyProps = WithObjects<Written<'dependencies'>[string]> & PrivateAddress;
export type ActionProps = WithObjects<Written<'actions'>[string]>;
export type ChannelProps = ITopic | WithObjects<Written<'notify'>[number]>;

/** A metric object, with what the object itself cannot say. */
export interface DescribedMetric extends Readonly<Pick<Written<'metrics'>[number], 'signal' | 'subject'>> {
  readonly metric: IMetric;
}

type WrittenQuery = Extract<Written<'metrics'>[number], { prometheus: string }>;

export type QueryProps = WithObjects<WrittenQuery> & PrivateAddress;
export type MetricProps = IMetric | DescribedMetric | Exclude<Written<'metrics'>[number], WrittenQuery>;

/** A service's keys from the configuration file, with CDK objects allowed wherever it names a resource. */
export interface WatchProps {
  /**
   * The alarms that open an incident: objects, names, globs, or `{ name, labels }`. A CloudWatch alarm's labels are
   * its dimensions.
   * @default - the alarms of the service's own name
   */
  readonly alarms?: readonly AlarmProps[];

  /**
   * The alarms that it never takes, although `alarms` matches them.
   * @default - none
   */
  readonly ignoreAlarms?: readonly AlarmProps[];

  /**
   * Whether those alarms' state is read from CloudWatch, as a check.
   * @default - if the service names an AWS resource or an alarm object
   */
  readonly readAlarms?: boolean;

  /**
   * URLs to check, and what to expect of each.
   * @default - none
   */
  readonly endpoints?: readonly EndpointProps[];

  /**
   * The log groups to read. That of a function in `runsOn` is read without being listed.
   * @default - no other
   */
  readonly logs?: readonly (ILogGroup | Written<'logs'>[number])[];

  /**
   * What runs the service. This gives its state, standard metrics and deployments, and is what a rollback,
   * a restart or more capacity changes.
   * @default - unknown
   */
  readonly runsOn?: IBaseService | IAlias | IFunction | IAutoScalingGroup | IInstance | Written<'runsOn'>;

  /**
   * Gives 5xx counts and latency; a target group gives each target's health too.
   * @default - none
   */
  readonly loadBalancer?:
    | IApplicationTargetGroup
    | IApplicationLoadBalancer
    | INetworkTargetGroup
    | INetworkLoadBalancer
    | Written<'loadBalancer'>;

  /**
   * The REST or HTTP API in front of it, or one stage of that. Its own errors, latency and throttling are told apart from
   * those of the functions behind it.
   * @default - none
   */
  readonly apiGateway?: IRestApi | IStage | IHttpApi | IHttpStage | Written<'apiGateway'>;

  /**
   * What starts it on time: an EventBridge rule, or a schedule of EventBridge Scheduler. A run that is missed is a fault.
   * @default - none
   */
  readonly schedule?: IRule | ISchedule | Written<'schedule'>;

  /**
   * Metrics to read besides the alarms' own and the standard ones, and Prometheus queries. To give an object a `signal`
   * or a `subject`, write `{ metric, signal, subject }`.
   * @default - none
   */
  readonly metrics?: readonly (MetricProps | QueryProps)[];

  /**
   * What the service depends on, by name.
   * @default - none
   */
  readonly dependencies?: Readonly<Record<string, DependencyProps>>;

  /**
   * The other watched services that this one calls.
   * @default - none
   */
  readonly calls?: readonly string[];

  /**
   * What may be done once a person approves, by name. The remediation role gets the rights for these alone.
   * @default - none
   */
  readonly actions?: Readonly<Record<string, ActionProps>>;

  /**
   * Which action to propose, and which notes to show, for each cause.
   * @default - nothing is proposed
   */
  readonly runbook?: Readonly<Written<'runbook'>>;

  /**
   * `observe` reports what it would propose, and creates no right to change this service.
   * @default - the responder's mode
   */
  readonly mode?: WrittenService['mode'];

  /**
   * How long a proposal waits for a decision, how many different people must approve it, and from which group.
   * Pizarra's own user pool is given that group.
   * @default { expiresAfter: '30m', count: 1 }, by the general approvers
   */
  readonly approval?: WrittenService['approval'];

  /**
   * How a fix is verified.
   * @default { passes: 3, every: '10s', within: '5m' }
   */
  readonly verify?: WrittenService['verify'];

  /**
   * Who is told about this service's incidents, besides the responder's `notify`.
   * @default - nobody else
   */
  readonly notify?: readonly ChannelProps[];

  /**
   * The VPC of its private addresses. One responder works in one VPC.
   * @default - the responder's, or that of a database which this app defines
   */
  readonly vpc?: IVpc;
}
