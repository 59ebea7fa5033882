import { Annotations, type IResource } from 'aws-cdk-lib';
import type { ILogGroup } from 'aws-cdk-lib/aws-logs';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { KIND_CDK } from '../../kinds/parts/cdk.ts';
import { DEPENDENCY_TYPES } from '../../shared/config/sources.ts';
import { InputError } from '../../shared/errors.ts';
import type { Network } from '../parts/network.ts';
import type { Place } from '../parts/place.ts';
import { mapValues } from '../records.ts';
import type {
  ActionProps,
  AlarmProps,
  ChannelProps,
  DependencyProps,
  EndpointProps,
  MetricProps,
  QueryProps,
  WatchProps,
} from '../watch-props.ts';
import type { KindCdk, Surroundings } from './kind-cdk.ts';
import { isObject } from './kind-cdk.ts';
import { keyOfLogGroup, warnOfLogClass } from './log-groups.ts';
import { arnsOf, importedNameOf, metricOf, placeOfMetric, portOf } from './objects.ts';

/** What objects tell about rights, beyond the ARNs in the configuration. */
export interface Known {
  /** The ARN of the customer key of a secret, topic or log group, by that resource's ARN. */
  readonly keys: Map<string, string>;
  /** Secrets' ARNs that already end in their six random characters. */
  readonly completeArns: Set<string>;
  /** Those of objects, of which the configuration may keep only a part, with no account. */
  readonly arns: string[];
}

/**
 * Turns props into the configuration as a file would have it, with tokens for what is not yet known. What a file
 * cannot say is taken from the objects on the way: security groups go to the network, and the rest to `known`.
 */
export class ConfigWriter implements Surroundings {
  readonly known: Known = { keys: new Map(), completeArns: new Set(), arns: [] };

  constructor(
    private readonly place: Place,
    readonly network: Network,
  ) {}

  service({ vpc, ...props }: WatchProps): object {
    if (vpc) this.network.useVpc(vpc);
    this.known.arns.push(...Object.values(props).flatMap(arnsOf));
    const metrics = props.metrics?.flatMap((metric) =>
      'prometheus' in metric ? this.#query(metric) : this.#metric(metric),
    );
    // A service whose metrics are all left out still has its alarms as evidence.
    const lostMetrics = metrics?.length !== props.metrics?.length;
    return {
      ...props,
      alarms: props.alarms?.map((alarm) => this.#alarm(alarm)),
      ignoreAlarms: props.ignoreAlarms?.map((alarm) => this.#alarm(alarm)),
      readAlarms: props.readAlarms ?? (props.alarms?.some(isObject) || lostMetrics || undefined),
      endpoints: props.endpoints?.map((endpoint) => this.endpoint(endpoint)),
      logs: props.logs?.map((log) => (isObject(log) ? { group: this.logGroup(log) } : log)),
      runsOn: this.#runsOn(props.runsOn),
      ...Object.assign({}, ...KIND_CDK.map((kind) => kind.service?.(props, this))),
      metrics,
      dependencies: mapValues(props.dependencies ?? {}, (dependency) => this.#dependency(dependency)),
      actions: mapValues(props.actions ?? {}, (action) => this.#action(action, props)),
      notify: props.notify?.map((channel) => this.channel(channel)),
    };
  }

  channel(channel: ChannelProps): object {
    if (isObject(channel)) return { type: 'sns', topic: this.#topic(channel) };
    if (channel.type === 'sns') return { ...channel, topic: this.#topic(channel.topic) };
    const written = { ...channel, secret: this.secret(channel.secret) };
    const signing = channel.type === 'slack' ? channel.signingSecret : undefined;
    return isObject(signing) ? { ...written, signingSecret: { secret: this.secret(signing) } } : written;
  }

  #alarm(alarm: AlarmProps): object | string {
    return isObject(alarm) ? this.here(alarm).alarmName : alarm;
  }

  #runsOn(runsOn: WatchProps['runsOn']): object | undefined {
    if (!isObject(runsOn)) return runsOn;
    this.here(runsOn);
    return firstOf((kind) => kind.runsOn?.(runsOn, this)) ?? runsOn;
  }

  endpoint<Given extends EndpointProps>({ connectTo, ...endpoint }: Given): object {
    if (!connectTo) return endpoint;
    this.network.reach(connectTo, portOf(endpoint.url));
    return { inVpc: true, ...endpoint };
  }

  #query({ connectTo, secret, ...query }: QueryProps): object {
    if (connectTo) this.network.reach(connectTo, portOf(query.prometheus));
    return { inVpc: connectTo && true, ...query, secret: this.secret(secret) };
  }

  logGroup(group: ILogGroup): string {
    const { arn, keyArn } = keyOfLogGroup(this.place, this.here(group));
    if (keyArn) this.known.keys.set(arn, keyArn);
    warnOfLogClass(this.place, group);
    return group.logGroupName;
  }

  /** A metric is read by its name and dimensions, which in the wrong account are those of a namesake. */
  #metric(given: MetricProps): object[] {
    const { name, account, region } = placeOfMetric(given);
    const warn = (text: string) => Annotations.of(this.place).addWarningV2('pizarra:metricElsewhere', text);
    if (this.place.isElsewhere('account', account)) {
      warn(`The metric ${name} is in the account ${account}, where Pizarra cannot read it, so it is left out.`);
      return [];
    }
    this.place.cautionOfName('account', account, `The metric ${name}`);
    if (this.place.seemsElsewhere('region', region)) {
      warn(`The metric ${name} is in ${region}. It is read there only if runsOn is an ARN of that Region.`);
    }
    return [metricOf(given)];
  }

  #dependency(given: DependencyProps): object {
    if (!given.type) throw new InputError(`A dependency needs a type: ${DEPENDENCY_TYPES.join(', ')}.`);
    return firstOf((kind) => kind.dependency?.(given, this)) ?? given;
  }

  #action(given: ActionProps, service: WatchProps): object {
    const action = firstOf((kind) => kind.action?.(given, service, this)) ?? given;
    return 'secret' in given ? { ...action, secret: this.secret(given.secret) } : action;
  }

  secret(secret?: ISecret | string): string | undefined {
    if (!isObject(secret)) return secret;
    const arn = secret.secretFullArn ?? secret.secretArn;
    if (secret.secretFullArn) this.known.completeArns.add(arn);
    if (secret.encryptionKey) this.known.keys.set(arn, secret.encryptionKey.keyArn);
    return secret.encryptionKey ? arn : (importedNameOf(secret) ?? arn);
  }

  #topic(topic: ITopic | string): string {
    if (!isObject(topic)) return topic;
    if (topic.masterKey) this.known.keys.set(topic.topicArn, topic.masterKey.keyArn);
    return topic.topicArn;
  }

  /** A resource that is passed on by name would be looked for in the wrong place if it were elsewhere. */
  here<Given extends IResource>(resource: Given): Given {
    for (const part of ['account', 'region'] as const) {
      const [own, other] = [this.place.stated(part), resource.env[part]];
      this.place.cautionOfName(part, other, resource.node.path);
      if (!this.place.isElsewhere(part, other)) continue;
      throw new InputError(
        `${resource.node.path} is in ${other}, and the responder in ${own}. Watch it with a responder there.`,
      );
    }
    return resource;
  }
}

function firstOf(read: (kind: KindCdk) => object | undefined): object | undefined {
  for (const kind of KIND_CDK) {
    const written = read(kind);
    if (written) return written;
  }
  return undefined;
}
