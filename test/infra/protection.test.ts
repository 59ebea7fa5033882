import { readFileSync } from 'node:fs';
import { RemovalPolicy } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Alias, Key, KeySpec } from 'aws-cdk-lib/aws-kms';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { IncidentResponder } from '../../infra/index.ts';
import { ACCOUNT, arn, deploy, KEY_ID, newApp, newStack, REGION, warningsOf } from './deployed.ts';

const KEY_ARN = arn('kms', `key/${KEY_ID}`);
const CREATED = '<ResponderEncryptionKey.Arn>';
const imported = (stack, keyArn = KEY_ARN) => Key.fromKeyArn(stack, 'Imported', keyArn);

/** Where each type that stores something names its key. */
const KEY_OF = {
  'AWS::DynamoDB::Table': ({ SSESpecification }) => SSESpecification?.KMSMasterKeyId,
  'AWS::Logs::LogGroup': ({ KmsKeyId }) => KmsKeyId,
  'AWS::SecretsManager::Secret': ({ KmsKeyId }) => KmsKeyId,
  'AWS::SQS::Queue': ({ KmsMasterKeyId }) => KmsMasterKeyId,
};
/** These hold settings alone, or are named in docs/data-protection.md as staying under AWS's keys. */
const KEYLESS =
  /::(?:ApiGatewayV2|CloudWatch|Cognito|Events|IAM|KMS|Lambda|StepFunctions)::|QueuePolicy|Subscription|PizarraConfig/;

function responderWith(propsIn, stack = newStack()) {
  const alarmTopics = [Topic.fromTopicArn(stack, 'Alarms', arn('sns', 'alarms'))];
  const props = { alarmSecret: true, agentSecret: true, alarmTopics, ...propsIn(stack) };
  return { stack, responder: new IncidentResponder(stack, 'Responder', props) };
}
const deployWith = (propsIn, stack?) => deploy(responderWith(propsIn, stack).stack);
const keyWarnings = (stack) => warningsOf(stack).filter((text) => text.includes('encryptionKey'));
const keyPolicies = (deployed) => deployed.all('IAM::Policy').filter(({ id }) => id.startsWith('ResponderEncryption'));

let plain;
let sealed;
let importing;
beforeAll(() => {
  plain = deployWith(() => ({}));
  sealed = deployWith(() => ({ encryptionKey: true, deletionProtection: true }));
  const { stack } = responderWith((scope) => ({ encryptionKey: imported(scope) }));
  importing = Object.assign(deploy(stack), { warnings: keyWarnings(stack) });
});

describe('turning both on', () => {
  it('is needed for a template to mention either', () => {
    const mentions = /kms|SSESpecification|DeletionProtection/i;
    expect(JSON.stringify(plain.template)).not.toMatch(mentions);
    expect(deployWith(() => ({ encryptionKey: false })).template).toEqual(plain.template);
  });

  it('keeps every logical id, and changes only what CloudFormation updates in place', () => {
    const changes = plain.resources.flatMap(({ id, Type, Properties }) => {
      const after = sealed.resources.find((one) => one.id === id && one.Type === Type).Properties;
      return Object.keys({ ...Properties, ...after })
        .filter((name) => JSON.stringify(Properties[name]) !== JSON.stringify(after[name]))
        .map((name) => `${Type.replace('AWS::', '')} ${name}`);
    });
    expect([...new Set(changes)].sort()).toEqual([
      'Cognito::UserPool DeletionProtection',
      'DynamoDB::Table DeletionProtectionEnabled',
      'DynamoDB::Table SSESpecification',
      'IAM::Policy PolicyDocument',
      'Logs::LogGroup DeletionProtectionEnabled',
      'Logs::LogGroup KmsKeyId',
      'SQS::Queue KmsMasterKeyId',
      'SQS::Queue SqsManagedSseEnabled',
      'SecretsManager::Secret KmsKeyId',
    ]);
  });
});

describe('a customer key', () => {
  it.each([
    ['created', () => sealed, CREATED],
    ['imported', () => importing, KEY_ARN],
  ])('that is %s covers everything that stores something', (_how, deployed, key) => {
    const storing = deployed().resources.filter(({ Type }) => !KEYLESS.test(Type));
    expect(storing.filter((one) => KEY_OF[one.Type]?.(one) !== key).map(({ id }) => id)).toEqual([]);
    expect(new Set(storing.map(({ Type }) => Type))).toEqual(new Set(Object.keys(KEY_OF)));
  });

  it.each([
    ['created', () => sealed, CREATED],
    ['imported', () => importing, KEY_ARN],
  ])('that is %s is open to each role through the services that it uses, and no other way', (_how, deployed, key) => {
    for (const name of Object.keys(deployed().functions)) {
      const grants = deployed().grantsOf(name);
      const services = new Set(grants.map(({ action }) => action.split(':')[0]));
      const needed = {
        dynamodb: ['Decrypt'],
        logs: ['Decrypt', 'DescribeKey', 'Encrypt', 'GenerateDataKey'],
        secretsmanager: ['Decrypt'],
        sqs: ['Decrypt', 'GenerateDataKey'],
      };
      const expected = Object.entries(needed)
        .filter(([service]) => services.has(service))
        .flatMap(([service, actions]) => actions.map((action) => `${service}.*.amazonaws.com kms:${action} ${key}`));
      const given = grants
        .filter(({ action }) => action.startsWith('kms:'))
        .map(({ action, resource, condition }) => `${condition?.StringLike['kms:ViaService']} ${action} ${resource}`);
      expect(given.sort(), name).toEqual(expected);
    }
  });

  it("is open to the workflow's role through its log group", () => {
    const policy = keyPolicies(sealed).find(({ id }) => id.startsWith('ResponderEncryptionlogs'));
    expect(policy.Roles).toContain('<ResponderWorkflowStateMachineRole>');
  });

  it('is taken by nothing that a function uses before the function may use the key', () => {
    const storing = sealed.resources.filter(({ Type, id }) => Type in KEY_OF && !/WorkflowLogs|AccessLog/.test(id));
    for (const { id, Type, DependsOn } of storing) {
      const service = Type.split('::')[1].toLowerCase();
      const policy = keyPolicies(sealed).find((one) => JSON.stringify(one.PolicyDocument).includes(`"${service}.*`));
      expect(DependsOn, id).toContain(policy.id);
    }
  });

  it("gets policies of its own, so that the old key's rights last until an update ends", () => {
    const other = deployWith((stack) => ({ encryptionKey: imported(stack, KEY_ARN.replace(/b$/, 'c')) }));
    const ids = [sealed, importing, other].flatMap(keyPolicies).map(({ id }) => id);
    expect(new Set(ids).size).toBe(12);
  });

  it('that is created rotates, and is kept or removed with the tables', () => {
    const fates = (deployed) =>
      [...deployed.all('KMS::Key'), ...deployed.all('DynamoDB::Table')].map((one) => one.DeletionPolicy);
    expect(sealed.all('KMS::Key')).toMatchObject([{ EnableKeyRotation: true }]);
    expect(fates(sealed)).toEqual(Array(4).fill('Retain'));
    expect(fates(deployWith(() => ({ encryptionKey: true })))).toEqual(Array(4).fill('RetainExceptOnCreate'));
  });

  it('gets the statements that the manual gives for an imported key, which draws a warning', () => {
    const [, written] = /^```json\n(.*?)^```$/ms.exec(readFileSync('docs/data-protection.md', 'utf8'));
    const statements = JSON.parse(written.replaceAll('REGION', REGION).replaceAll('ACCOUNT', ACCOUNT));
    const [, ...added] = sealed.all('KMS::Key')[0].KeyPolicy.Statement;
    expect(added).toEqual(statements);
    expect(importing.warnings).toHaveLength(1);
    for (const word of statements.flatMap(({ Action, Principal }) => [Action, Principal.Service].flat())) {
      expect(importing.warnings[0]).toContain(word.replace(REGION, 'REGION'));
    }
  });

  it("may be another stack's, and encrypt a secret and a topic there", () => {
    const app = newApp();
    const keys = newStack(app, 'Keys');
    const encryptionKey = new Key(keys, 'Key');
    const { stack, responder } = responderWith(
      () => ({
        encryptionKey,
        agentSecret: new Secret(keys, 'Agents', { encryptionKey }),
        notify: [new Topic(keys, 'OnCall', { masterKey: encryptionKey })],
        alarmTopics: [],
      }),
      newStack(app),
    );
    const auditor = new Role(newStack(app, 'Audit'), 'Auditor', {
      assumedBy: new ServicePrincipal('ec2.amazonaws.com'),
    });
    responder.blackboard.grantReadData(auditor);

    const deployed = deploy(stack);
    expect(keys.dependencies).toEqual([]);
    expect(keyWarnings(stack)).toEqual([]);
    expect(responder.encryptionKey).toBe(encryptionKey);
    expect(deployed.grantsOf('api').filter(({ action }) => action === 'secretsmanager:GetSecretValue')).toHaveLength(2);
    const services = deploy(keys)
      .all('KMS::Key')[0]
      .KeyPolicy.Statement.flatMap(({ Principal }) => Principal.Service ?? []);
    expect(services).toEqual([`logs.${REGION}.amazonaws.com`, 'events.amazonaws.com', 'cloudwatch.amazonaws.com']);
    expect(JSON.stringify(deploy(auditor.stack).all('IAM::Policy'))).toContain('kms:Decrypt');
  });

  it.each([
    ['an alias by name', (stack) => Alias.fromAliasName(stack, 'Alias', 'alias/ops'), 'is an alias'],
    ["an alias's ARN", (stack) => imported(stack, arn('kms', 'alias/ops')), 'is an alias'],
    ["an own key's alias", (stack) => new Key(stack, 'Key').addAlias('ops'), 'is an alias'],
    ['an asymmetric key', (stack) => new Key(stack, 'Key', { keySpec: KeySpec.RSA_2048 }), 'Give a symmetric'],
    ['a bare ARN', () => KEY_ARN, 'Key.fromKeyArn'],
    ["another Region's key", (stack) => imported(stack, KEY_ARN.replace(REGION, 'us-east-2')), 'is in us-east-2, and'],
  ])('may not be %s', (_what, keyIn, message) => {
    const stack = newStack(newApp(), 'Shop', { env: { account: ACCOUNT, region: REGION } });
    expect(() => responderWith(() => ({ encryptionKey: keyIn(stack) }), stack)).toThrow(message);
  });

  it('holds a stack with no Region to its own', () => {
    expect(Object.values(importing.template.Rules)[0]).toMatchObject({
      Assertions: [{ Assert: { 'Fn::Equals': [{ Ref: 'AWS::Region' }, REGION] } }],
    });
    vi.stubEnv('CDK_DEFAULT_REGION', 'us-east-2');
    const { stack } = responderWith((scope) => ({ encryptionKey: imported(scope) }));
    vi.stubEnv('CDK_DEFAULT_REGION', undefined);
    expect(keyWarnings(stack)).toContainEqual(
      expect.stringContaining(`is in ${REGION}, and the responder in us-east-2`),
    );
  });
});

describe('deletion protection', () => {
  const isProtected = (one) => one.DeletionProtectionEnabled === true || one.DeletionProtection === 'ACTIVE';

  it('covers all that outlives the stack, and no rollback tries to delete any of it', () => {
    const kept = plain.resources.filter(({ DeletionPolicy }) => DeletionPolicy?.startsWith('Retain'));
    expect(kept).toHaveLength(5);
    expect(sealed.resources.filter(isProtected)).toMatchObject(
      kept.map(({ id }) => ({ id, DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' })),
    );
  });

  it('is lifted by false, beside which the tables may be destroyed', () => {
    const lifted = deployWith(() => ({ deletionProtection: false, removalPolicy: RemovalPolicy.DESTROY }));
    expect(lifted.resources.filter(isProtected)).toEqual([]);
    expect(lifted.all('DynamoDB::Table')[0]).toMatchObject({
      DeletionProtectionEnabled: false,
      DeletionPolicy: 'Delete',
    });
  });

  it('is refused beside a policy that destroys', () => {
    const props = { deletionProtection: true, removalPolicy: RemovalPolicy.DESTROY };
    expect(() => responderWith(() => props)).toThrow('deletionProtection makes that fail');
  });
});
