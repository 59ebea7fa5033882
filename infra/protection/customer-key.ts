import { Annotations, ArnFormat, CfnOutput, type RemovalPolicy, Stack, Token } from 'aws-cdk-lib';
import { type IRole, Policy, PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import type { Place } from '../parts/place.ts';
import { checkKey } from './check-key.ts';

const TO_SEND = ['kms:Decrypt', 'kms:GenerateDataKey'];
const TO_LOG = [...TO_SEND, 'kms:Encrypt'];
const TO_KEEP_LOGS = [...TO_LOG, 'kms:GenerateDataKeyWithoutPlaintext', 'kms:ReEncryptFrom', 'kms:ReEncryptTo'];

/** What each service asks of KMS in its caller's name. DynamoDB only decrypts the table's own key, even to write. */
const ACTIONS_THROUGH = {
  dynamodb: ['kms:Decrypt'],
  logs: [...TO_LOG, 'kms:DescribeKey'],
  secretsmanager: ['kms:Decrypt'],
  sqs: TO_SEND,
};

type Service = keyof typeof ACTIONS_THROUGH;

interface CustomerKeyProps {
  readonly given: IKey | true;
  /** For a key that is created here. */
  readonly removalPolicy: RemovalPolicy;
  /** Whether SNS, too, writes to the dead-letter queue. */
  readonly hasAlarmTopics: boolean;
  readonly place: Place;
}

/**
 * The key of `encryptionKey`, and the rights to use it. Its policy names no role or resource of Pizarra's: they all
 * depend on the key, which may be in another stack.
 */
export class CustomerKey extends Construct {
  readonly key: IKey;

  constructor(scope: Construct, id: string, { given, removalPolicy, hasAlarmTopics, place }: CustomerKeyProps) {
    super(scope, id);
    if (given !== true) checkKey(given, place);
    this.key = given === true ? this.#create(removalPolicy) : given;
    this.#admitServices(hasAlarmTopics ? ['events', 'sns'] : ['events']);
  }

  /** Lets roles use the key, but only through that service. */
  allow(service: Service, ...roles: IRole[]): void {
    for (const role of roles) this.#policyFor(service).attachToRole(role);
  }

  /** The resource takes the key only once the roles may use it, so that no update locks a running responder out. */
  changeAfterRights(service: Service, resource: Construct): void {
    resource.node.addDependency(this.#policyFor(service));
  }

  #policyFor(service: Service): Policy {
    const { keyId, keyArn, node } = this.key;
    // Another key makes another policy, and CloudFormation deletes the old one only once everything has changed keys.
    const id = `${service}-${(Token.isUnresolved(keyId) ? node.addr : keyId).slice(-8)}`;
    const made = this.node.tryFindChild(id);
    if (made instanceof Policy) return made;
    const conditions = { StringLike: { 'kms:ViaService': `${service}.*.amazonaws.com` } };
    const use = new PolicyStatement({ actions: ACTIONS_THROUGH[service], resources: [keyArn], conditions });
    return new Policy(this, id, { statements: [use] });
  }

  #create(removalPolicy: RemovalPolicy): IKey {
    const description = "Encrypts Pizarra's tables, dead letters, logs and generated secrets";
    const key = new Key(this, 'Key', { description, enableKeyRotation: true, removalPolicy });
    new CfnOutput(this, 'KeyArn', { value: key.keyArn, description });
    return key;
  }

  /** These call KMS in their own name. The encryption context holds each to this account's log groups or queues. */
  #admitServices(senders: readonly string[]): void {
    const stack = Stack.of(this);
    const admit = (services: readonly string[], actions: string[], context: string, arn: string) =>
      this.key.addToResourcePolicy(
        new PolicyStatement({
          principals: services.map((service) => new ServicePrincipal(`${service}.amazonaws.com`)),
          actions,
          resources: ['*'],
          conditions: { ArnLike: { [`kms:EncryptionContext:${context}`]: arn } },
        }),
      );
    const arnFormat = ArnFormat.COLON_RESOURCE_NAME;
    const groups = stack.formatArn({ service: 'logs', resource: 'log-group', resourceName: '*', arnFormat });
    admit([`logs.${stack.region}`], TO_KEEP_LOGS, 'aws:logs:arn', groups);
    // Not aws:SourceAccount: a topic of alarms may be another account's.
    if (admit(senders, TO_SEND, 'aws:sqs:arn', stack.formatArn({ service: 'sqs', resource: '*' })).statementAdded)
      return;
    Annotations.of(this).addWarningV2(
      'pizarra:importedKey',
      'Pizarra cannot edit the policy of the key in encryptionKey. It must let IAM policies of this account grant its ' +
        `use, allow logs.REGION.amazonaws.com ${TO_KEEP_LOGS.join(', ')}, or the deployment fails, and allow ` +
        `${senders.map((sender) => `${sender}.amazonaws.com`).join(' and ')} ${TO_SEND.join(', ')}, or dead letters ` +
        'are lost. docs/data-protection.md has the statements, under "A customer key".',
    );
  }
}
