import { Names, Stack, Validations } from 'aws-cdk-lib';
import * as gateway from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Grant, type IGrantable } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { IAM_PREFIX } from '../../shared/contract/gateway.ts';

/**
 * An HTTP API whose routes all lead to one function. Its resources go straight into `scope`: a construct of its own
 * would change their logical ids.
 */
export class Routes {
  readonly httpApi: gateway.HttpApi;
  private readonly integration: HttpLambdaIntegration;

  constructor(
    private readonly scope: Construct,
    handler: IFunction,
  ) {
    const apiName = Names.uniqueResourceName(scope, { maxLength: 128 });
    this.httpApi = new gateway.HttpApi(scope, 'Http', { apiName, createDefaultStage: false });
    // A permission for each route: the CDK's one for a whole API, */*/*, does not match `$default`, which has no path.
    this.integration = new HttpLambdaIntegration('Function', handler);
  }

  /** `key` is as API Gateway writes it: `POST /api/alarms`, or `$default`. */
  add(key: string, authorizer?: gateway.IHttpRouteAuthorizer): gateway.HttpRoute {
    const [method, path] = key.split(' ');
    return new gateway.HttpRoute(this.scope, key.replace(/\W+/g, '-'), {
      httpApi: this.httpApi,
      routeKey: path ? gateway.HttpRouteKey.with(path, method as gateway.HttpMethod) : gateway.HttpRouteKey.DEFAULT,
      integration: this.integration,
      authorizer,
    });
  }

  /** A route with no authorizer. `reason` tells cdk-nag why it needs none. */
  addOpen(key: string, reason: string): gateway.HttpRoute {
    const route = this.add(key);
    Validations.of(route).acknowledge({ id: 'AwsSolutions-APIG4', reason });
    return route;
  }

  /** Lets a role find the API in the stack's outputs, and send these requests through the IAM route. */
  grant(grantee: IGrantable, requests: readonly string[]): Grant {
    const stack = Stack.of(this.scope);
    Grant.addToPrincipal({ grantee, actions: ['cloudformation:DescribeStacks'], resourceArns: [stack.stackId] });
    const resourceArns = requests.map((request) =>
      stack.formatArn({
        service: 'execute-api',
        resource: this.httpApi.apiId,
        resourceName: `$default/${request.replace(' ', IAM_PREFIX)}`,
      }),
    );
    return Grant.addToPrincipal({ grantee, actions: ['execute-api:Invoke'], resourceArns });
  }
}
