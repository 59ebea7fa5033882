import { CfnOutput, Stack } from 'aws-cdk-lib';
import { Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { SLACK_PATH, SLACK_ROUTE, SLACK_VARIABLE } from '../../shared/contract/gateway.ts';
import type { Routes } from './routes.ts';

/** The route at which Slack reports a press. The function answers at once, and invokes itself to decide. */
export function addSlackRoute(
  scope: Construct,
  routes: Routes,
  handler: LambdaFunction,
  secretNames: readonly string[],
): Construct {
  const route = routes.addOpen(SLACK_ROUTE, "The function checks Slack's signature, as Slack cannot sign in.");
  handler.addEnvironment(SLACK_VARIABLE, Stack.of(scope).toJsonString(secretNames));
  // The function depends on its role's default policy, so naming the function in that policy would be a cycle.
  const handingOn = new Policy(scope, 'SlackHandOn', {
    roles: handler.role && [handler.role],
    statements: [new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [handler.functionArn] })],
  });
  route.node.addDependency(handingOn);
  const description = "The Slack app's Request URL, under Interactivity";
  new CfnOutput(scope, 'SlackRequestUrl', { value: `${routes.httpApi.apiEndpoint}${SLACK_PATH}`, description });
  return route;
}
