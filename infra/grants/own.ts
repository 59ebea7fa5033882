import { Validations } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement, type Role } from 'aws-cdk-lib/aws-iam';
import type { FunctionName } from '../../functions/catalogue.ts';
import { OWN_NEEDS } from '../../functions/own-needs.ts';
import { CONFIG_PARTITION } from '../../functions/storage/deployed-config.ts';
import type { Functions } from '../parts/function.ts';
import type { Workflow } from '../parts/state-machine.ts';
import type { Tables } from '../parts/tables.ts';

const EXECUTION_ACTIONS = {
  start: 'states:StartExecution',
  describe: 'states:DescribeExecution',
  wake: 'states:SendTaskSuccess',
} as const;

/**
 * Gives each function its rights on Pizarra's own tables and workflow. They are written out, since the CDK's table
 * grants include the very actions that overwrite.
 */
export function grantOwnResources(functions: Functions, tables: Tables, workflow: Workflow): void {
  // Accounts of whether IAM scopes a callback to a machine differ. It takes the task's token, and only wakes it.
  const executionResources = { start: workflow.arn, describe: workflow.executionsArn, wake: '*' };
  for (const name of Object.keys(functions) as FunctionName[]) {
    const { role } = functions[name];
    const { reads = [], writes = [], approvals, executions = [] } = OWN_NEEDS[name];
    allow(role, ['dynamodb:Query', 'dynamodb:PartiQLInsert'], tables.blackboard.tableArn);
    allowInPartitions(role, tables.control, ['GetItem', 'Query'], [CONFIG_PARTITION, ...reads]);
    allowInPartitions(role, tables.control, ['GetItem', 'Query', 'PutItem', 'DeleteItem'], writes);
    if (approvals) allow(role, ['dynamodb:GetItem', 'dynamodb:Query'], tables.approvals.tableArn);
    if (approvals === 'insert') allow(role, ['dynamodb:PartiQLInsert'], tables.approvals.tableArn);
    for (const use of executions) allow(role, [EXECUTION_ACTIONS[use]], executionResources[use]);
    if (executions.length > 0) {
      Validations.of(role).acknowledge({
        id: 'AwsSolutions-IAM5',
        reason: 'Executions are named at run time, and IAM may not scope SendTaskSuccess, which needs a task token.',
      });
    }
  }
}

/** The actions that a function takes on those resources, which tell the VPC endpoints that it needs. */
export function ownActionsOf(name: FunctionName): string[] {
  const { executions = [], invokesTools } = OWN_NEEDS[name];
  const invoke = invokesTools ? ['lambda:InvokeFunction'] : [];
  return ['dynamodb:Query', ...executions.map((use) => EXECUTION_ACTIONS[use]), ...invoke];
}

export function allowInPartitions(role: Role, table: ITable, actions: string[], partitions: readonly string[]): void {
  if (partitions.length === 0) return;
  const keys = [...new Set(partitions)].flatMap((partition) => [partition, `${partition}#*`]);
  const named = actions.map((action) => `dynamodb:${action}`);
  allow(role, named, table.tableArn, { 'ForAllValues:StringLike': { 'dynamodb:LeadingKeys': keys } });
}

function allow(role: Role, actions: string[], resource: string, conditions?: Record<string, unknown>): void {
  role.addToPrincipalPolicy(new PolicyStatement({ actions, resources: [resource], conditions }));
}
