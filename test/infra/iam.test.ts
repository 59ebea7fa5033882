import { beforeAll, describe, expect, it } from 'vitest';
import { FUNCTION_TIMEOUTS } from '../../functions/catalogue.ts';
import { IncidentResponder } from '../../infra/index.ts';
import { arn, deploy, newStack } from './deployed.ts';
import { createEstate } from './estate.ts';

const BLACKBOARD = '<ResponderBlackboard.Arn>';
const APPROVALS = '<ResponderApprovals.Arn>';
const CONTROL = '<ResponderControl.Arn>';
const EVERY_FUNCTION = Object.keys(FUNCTION_TIMEOUTS).sort();
const OVERWRITES = ['PutItem', 'UpdateItem', 'DeleteItem', 'BatchWriteItem', 'PartiQLUpdate', 'PartiQLDelete'].map(
  (action) => `dynamodb:${action}`,
);

function deployEstate(responderProps = {}, checkoutProps = {}) {
  const stack = newStack();
  const estate = createEstate(stack);
  const responder = new IncidentResponder(stack, 'Responder', { ...estate.responder, ...responderProps });
  responder.watch('checkout', { ...estate.checkout, ...checkoutProps });
  responder.watch('worker', estate.worker);
  return deploy(stack);
}

/** Whatever is not known to be a read, or Pizarra's own business, counts as a change. */
function changesOf(deployed, name) {
  return deployed.grantsOf(name).filter(({ action, resource }) => {
    const reads = /:(?:Describe|List|Get|Filter|Lookup)/.test(action);
    const own = resource.startsWith('<Responder') || /^(?:states|kms|ec2|bedrock):|^sns:Publish$/.test(action);
    return !reads && !own;
  });
}

let deployed;
beforeAll(() => {
  deployed = deployEstate();
});

describe('every role', () => {
  it('belongs to one function and has no AWS managed policy', () => {
    const functions = Object.values(deployed.functions);
    expect(new Set(functions.map(({ Role }) => Role)).size).toBe(EVERY_FUNCTION.length + 1);
    const roles = deployed.all('IAM::Role').filter(({ id }) => id.startsWith('Responder'));
    expect(roles.filter((role) => role.ManagedPolicyArns || role.Policies)).toEqual([]);
  });

  it('names each action in full', () => {
    const actions = Object.keys(deployed.functions).flatMap((name) => deployed.grantsOf(name));
    expect(actions.filter(({ action }) => !/^[a-z0-9-]+:[A-Za-z]+$/.test(action))).toEqual([]);
  });

  it('has every resource only for actions that IAM cannot scope', () => {
    const grants = EVERY_FUNCTION.flatMap((name) => deployed.grantsOf(name));
    const unscoped = grants.filter(({ resource, condition }) => resource === '*' && !condition);
    expect([...new Set(unscoped.map(({ action }) => action))].sort()).toEqual([
      'cloudtrail:LookupEvents',
      'cloudwatch:DescribeAlarms',
      'cloudwatch:GetMetricData',
      'cloudwatch:ListAlarmMuteRules',
      'ec2:AssignPrivateIpAddresses',
      'ec2:CreateNetworkInterface',
      'ec2:DeleteNetworkInterface',
      'ec2:DescribeNetworkInterfaces',
      'ec2:DescribeSubnets',
      'ec2:UnassignPrivateIpAddresses',
      'ecs:DescribeTaskDefinition',
      'lambda:GetAccountSettings',
      'lambda:ListEventSourceMappings',
      'rds:DescribeEvents',
      'states:SendTaskSuccess',
    ]);
  });

  it("keeps a VPC function's own code from the network rights that Lambda needs", () => {
    const statements = deployed.statementsOf('check-dependency').filter(({ Action }) => Action[0].startsWith('ec2:'));
    const [allowed, denied] = statements;
    expect(statements.map(({ Effect }) => Effect)).toEqual(['Allow', 'Deny']);
    expect(denied.Action).toEqual(allowed.Action);
    expect(denied.Condition).toEqual({ ArnLike: { 'lambda:SourceFunctionArn': arn('lambda', 'function:*') } });
  });
});

describe('the blackboard', () => {
  it('can be appended to by every function', () => {
    expect(deployed.whoMay('dynamodb:PartiQLInsert', BLACKBOARD)).toEqual(EVERY_FUNCTION);
  });

  it.each([...OVERWRITES, 'dynamodb:DeleteTable', 'dynamodb:PutResourcePolicy'])('grants nobody %s', (action) => {
    expect(deployed.whoMay(action, BLACKBOARD)).toEqual([]);
    expect(deployed.whoMay(action, APPROVALS)).toEqual([]);
  });

  it('denies changes to everyone, can be restored, and outlives the stack', () => {
    const table = deployed.resources.find(({ reference }) => reference === 'ResponderBlackboard');
    expect(table.ResourcePolicy.PolicyDocument.Statement).toEqual([
      { Effect: 'Deny', Principal: { AWS: '*' }, Action: OVERWRITES, Resource: '*' },
    ]);
    expect(table).toMatchObject({
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      DeletionPolicy: 'RetainExceptOnCreate',
      UpdateReplacePolicy: 'Retain',
    });
  });
});

describe('approvals', () => {
  it('are written by the API alone, and the table denies everyone else', () => {
    expect(deployed.whoMay('dynamodb:PartiQLInsert', APPROVALS)).toEqual(['api']);
    const table = deployed.resources.find(({ reference }) => reference === 'ResponderApprovals');
    expect(table.ResourcePolicy.PolicyDocument.Statement).toMatchObject([
      { Effect: 'Deny', Action: OVERWRITES },
      {
        Effect: 'Deny',
        Action: 'dynamodb:PartiQLInsert',
        Condition: { ArnNotEquals: { 'aws:PrincipalArn': deployed.functions.api.Role } },
      },
    ]);
  });

  it('cannot be bypassed by calling the remediation function, or by rewriting the configuration', () => {
    expect(deployed.whoMay('lambda:InvokeFunction', `<${deployed.functions.remediate.reference}.Arn>`)).toEqual([]);
    const writers = OVERWRITES.flatMap((action) => deployed.whoMay(action, CONTROL, 'config'));
    expect(writers).toEqual(['store-config']);
    expect(deployed.whoMay('dynamodb:GetItem', CONTROL, 'config')).toEqual(EVERY_FUNCTION);
  });
});

describe('watched resources', () => {
  it('are changed by the remediation role alone', () => {
    const changers = Object.keys(deployed.functions).filter((name) => changesOf(deployed, name).length > 0);
    expect(changers).toEqual(['remediate']);
  });

  it('are changed only where an action names them', () => {
    const changes = changesOf(deployed, 'remediate').map(({ action, resource }) => `${action} ${resource}`);
    expect(changes.sort()).toEqual([
      `ecs:RegisterTaskDefinition ${arn('ecs', `task-definition/${deployed.all('ECS::TaskDefinition')[0].Family}:*`)}`,
      `ecs:StopServiceDeployment ${arn('ecs', 'service-deployment/<Cluster>/<CheckoutService.Name>/*')}`,
      `ecs:StopServiceDeployment ${arn('ecs', 'service/<Cluster>/<CheckoutService.Name>')}`,
      `ecs:UpdateService ${arn('ecs', 'service/<Cluster>/<CheckoutService.Name>')}`,
      'iam:PassRole <CheckoutTaskExecutionRole.Arn>',
      'iam:PassRole <CheckoutTaskTaskRole.Arn>',
      `lambda:InvokeFunction ${arn('lambda', 'function:<Flush>')}`,
      `lambda:UpdateAlias ${arn('lambda', 'function:<Worker>')}`,
      `lambda:UpdateAlias ${arn('lambda', 'function:<Worker>:live')}`,
      `rds:RebootDBCluster ${arn('rds', 'cluster:<Aurora>')}`,
      `rds:RebootDBInstance ${arn('rds', 'db:<AuroraWriter>')}`,
      `rds:RebootDBInstance ${arn('rds', 'db:<Orders>')}`,
      `rds:StartDBCluster ${arn('rds', 'cluster:<Aurora>')}`,
      `rds:StartDBInstance ${arn('rds', 'db:<Orders>')}`,
    ]);
  });

  it('give each secret, and its key, only to the functions that use it', () => {
    const readers = (secret) => deployed.whoMay('secretsmanager:GetSecretValue', secret);
    expect(readers('<ProbeUser>')).toEqual(['check-dependency', 'query-database', 'remediate']);
    expect(readers('<OperatorUser>')).toEqual(['remediate']);
    expect(readers('<OrdersSecretAttachment>')).toEqual([]);
    expect(readers('<SlackUrl>')).toEqual(['api', 'await-approval', 'close', 'sweeper']);
    expect(deployed.whoMay('kms:Decrypt', '<Key.Arn>')).toEqual(readers('<ProbeUser>'));
    expect(deployed.whoMay('kms:GenerateDataKey', '<TopicKey.Arn>')).toEqual(readers('<SlackUrl>'));
  });

  it('let only the log reader read a log group', () => {
    expect(deployed.whoMay('logs:FilterLogEvents', arn('logs', 'log-group:<CheckoutLogs>:*'))).toEqual(['read-logs']);
    expect(deployed.whoMay('logs:FilterLogEvents', arn('logs', 'log-group:payroll:*'))).toEqual([]);
  });
});

describe('observe mode', () => {
  it('creates no right to change anything, nor to read the credentials that could', () => {
    const observing = deployEstate({ mode: 'observe' });
    expect(Object.keys(observing.functions).flatMap((name) => changesOf(observing, name))).toEqual([]);
    expect(observing.whoMay('secretsmanager:GetSecretValue', '<OperatorUser>')).toEqual([]);
    expect(observing.grantsOf('consult-runbook')).toEqual(deployed.grantsOf('consult-runbook'));
  });

  it('can be set for one service', () => {
    const changed = changesOf(deployEstate({}, { mode: 'observe' }), 'remediate').map(({ resource }) => resource);
    expect(changed).toContain(arn('lambda', 'function:<Flush>'));
    expect(changed.filter((resource) => /Checkout|Orders/.test(resource))).toEqual([]);
  });
});

describe("the model's role", () => {
  it('reaches the model, the blackboard, its budget and the configuration, and nothing else', () => {
    const grants = deployed.grantsOf('ask-model').map(({ action, resource, condition }) => {
      const partitions = condition?.['ForAllValues:StringLike']['dynamodb:LeadingKeys'] ?? [];
      return [action, resource, ...partitions.filter((key) => !key.includes('#'))].join(' ');
    });
    const model = 'anthropic.claude-haiku-4-5-20251001-v1:0';
    expect(grants.sort()).toEqual([
      `bedrock:InvokeModel arn:aws:bedrock:*::foundation-model/${model}`,
      `bedrock:InvokeModel ${arn('bedrock', `inference-profile/eu.${model}`)}`,
      `bedrock:InvokeModel ${arn('bedrock', 'project/default')}`,
      `dynamodb:DeleteItem ${CONTROL} investigator`,
      `dynamodb:GetItem ${CONTROL} config`,
      `dynamodb:GetItem ${CONTROL} investigator`,
      `dynamodb:PartiQLInsert ${BLACKBOARD}`,
      `dynamodb:PutItem ${CONTROL} investigator`,
      `dynamodb:Query ${BLACKBOARD}`,
      `dynamodb:Query ${CONTROL} config`,
      `dynamodb:Query ${CONTROL} investigator`,
      'logs:CreateLogStream <ResponderFunctionsaskmodelLogs.Arn>',
      'logs:PutLogEvents <ResponderFunctionsaskmodelLogs.Arn>',
    ]);
  });

  it('is the only one that may call a model', () => {
    expect(deployed.whoMay('bedrock:InvokeModel', arn('bedrock', 'project/default'))).toEqual(['ask-model']);
  });
});
