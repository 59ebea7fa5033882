import { Aws, CfnOutput, Fn, Names, Stack, Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import * as gateway from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpIamAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { IUserPool } from 'aws-cdk-lib/aws-cognito';
import { Grant, type IGrantable, Policy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IFunction, Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { name as nameSchema } from '../../shared/config/values.ts';
import {
  ENDPOINT_OUTPUT,
  GATEWAY_VARIABLE,
  type GatewaySettings,
  IAM_PREFIX,
  responderIdIn,
  SECRET_ROUTES,
  type SecretPurpose,
  SLACK_PATH,
  SLACK_ROUTE,
  SLACK_VARIABLE,
} from '../../shared/contract/gateway.ts';
import { MANDATORY_TOOLS, type MandatoryTool } from '../../shared/evidence/evidence.ts';
import type { Keeping } from '../protection/keeping.ts';
import { generateSecret, grantReadSecret } from './bearer-secret.ts';
import type { ApiOptions } from './options.ts';
import { SignIn } from './sign-in.ts';

export type { ApiOptions } from './options.ts';

// No header and no query: they carry tokens and sign-in codes.
const ACCESS_LOG = {
  requestId: '$context.requestId',
  at: '$context.requestTime',
  address: '$context.identity.sourceIp',
  iamCaller: '$context.identity.userArn',
  user: '$context.authorizer.claims.sub',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
  error: '$context.error.message',
};

interface ResponderApiProps extends ApiOptions, Partial<Keeping> {
  /** The `api` function. It is given its settings, and the rights to read the secrets and to try the tools. */
  readonly handler: LambdaFunction;
  readonly tools: Readonly<Record<MandatoryTool, IFunction>>;
}

/**
 * The HTTP API in front of the `api` function.
 *
 *   /iam/api/...                  IAM, for the commands
 *   /api/alarms, an agent's two   a bearer secret, which the function checks
 *   /slack/interactions           Slack's signature, which the function checks
 *   /api/...                      Cognito, for the console
 *   anything else                 open: the console's files
 */
export class ResponderApi extends Construct {
  /** The API's origin. */
  readonly url: string;
  /** Undefined when the console is left out. */
  readonly consoleUrl?: string;
  /** The pool that the console's users are in. */
  readonly userPool?: IUserPool;
  readonly alarmSecret?: ISecret;
  readonly agentSecret?: ISecret;

  private readonly signIn?: SignIn;
  private readonly endpointOutput: CfnOutput;
  private readonly handler: LambdaFunction;
  private readonly httpApi: gateway.HttpApi;
  private readonly integration: HttpLambdaIntegration;

  constructor(scope: Construct, id: string, props: ResponderApiProps) {
    super(scope, id);
    const { handler, removalPolicy, deletionProtection } = props;
    this.handler = handler;
    const apiName = Names.uniqueResourceName(this, { maxLength: 128 });
    this.httpApi = new gateway.HttpApi(this, 'Http', { apiName, createDefaultStage: false });
    // A permission for each route: the CDK's one for a whole API, */*/*, does not match `$default`, which has no path.
    this.integration = new HttpLambdaIntegration('Function', handler);
    this.url = this.httpApi.apiEndpoint;
    this.addStage(props);

    this.addRoute(`ANY ${IAM_PREFIX}/{proxy+}`, new HttpIamAuthorizer());
    this.endpointOutput = new CfnOutput(this, ENDPOINT_OUTPUT, {
      value: this.url,
      description: 'The API, which --stack finds here',
    });

    const signIn =
      props.console === false
        ? undefined
        : new SignIn(this, 'SignIn', { ...props.console, origin: this.url, removalPolicy, deletionProtection });
    if (signIn) {
      this.signIn = signIn;
      this.userPool = signIn.userPool;
      this.consoleUrl = this.url;
      this.addRoute('ANY /api/{proxy+}', signIn.authorizer);
      this.addOpenRoute('$default', "Serves only the console's files and how to sign in, which hold no data.");
      new CfnOutput(this, 'ConsoleUrl', { value: this.url, description: 'The console' });
    }

    this.alarmSecret = this.addSecret('AlarmSecret', 'alarm', props.alarmSecret, props);
    this.agentSecret = this.addSecret('AgentSecret', 'report', props.agentSecret, props);

    const tools = MANDATORY_TOOLS.map((tool) => [tool, props.tools[tool]] as const);
    handler.addToRolePolicy(
      new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: tools.map(([, fn]) => fn.functionArn) }),
    );
    const settings: GatewaySettings = {
      console: signIn?.settings,
      secrets: { alarm: this.alarmSecret?.secretArn, report: this.agentSecret?.secretArn },
      tools: Object.fromEntries(tools.map(([tool, fn]) => [tool, fn.functionName])) as GatewaySettings['tools'],
    };
    handler.addEnvironment(GATEWAY_VARIABLE, Stack.of(this).toJsonString(settings));
  }

  /** The `ID` of `--stack NAME/ID`, which tells the responders of one stack apart by the keys of their outputs. */
  get responderId(): string | undefined {
    return responderIdIn(Stack.of(this).resolve(this.endpointOutput.logicalId));
  }

  /** Gives Pizarra's own pool these groups. The responder does so for each service's `approval.group`. */
  addGroups(names: readonly string[]): void {
    this.signIn?.addGroups(names);
  }

  /** Lets a role look with `--stack`: `list`, `show`, `log`, `audit`, `report`, `check` and `agent status`. */
  grantRead(grantee: IGrantable): Grant {
    return this.grantRequests(grantee, ['GET /api/*', 'POST /api/services/*/check']);
  }

  /** Lets a role use every command with `--stack`, `approve` and `reject` among them. */
  grantDecide(grantee: IGrantable): Grant {
    return this.grantRequests(grantee, ['GET /api/*', 'POST /api/*']);
  }

  /** Lets a job report the runs of one agent and read its status, but not resume it. */
  grantReport(grantee: IGrantable, agentName: string): Grant {
    const { error } = nameSchema.safeParse(agentName);
    if (error) throw new Error(`grantReport takes one agent's name, not "${agentName}": ${error.issues[0]?.message}.`);
    return this.grantRequests(
      grantee,
      SECRET_ROUTES.report.map((route) => route.replace('{name}', agentName)),
    );
  }

  /** Lets a role deliver alarms, and nothing else. */
  grantDeliverAlarms(grantee: IGrantable): Grant {
    return this.grantRequests(grantee, SECRET_ROUTES.alarm);
  }

  /**
   * Opens the route at which Slack reports a press, for an app with one of these signing secrets.
   * @internal
   */
  _takeSlackPresses(secretNames: readonly string[]): Construct {
    const { handler } = this;
    const route = this.addOpenRoute(SLACK_ROUTE, "The function checks Slack's signature, as Slack cannot sign in.");
    handler.addEnvironment(SLACK_VARIABLE, Stack.of(this).toJsonString(secretNames));
    // A policy of its own: the function waits for its role's default one, which therefore cannot name the function.
    const handingOn = new Policy(this, 'SlackHandOn', {
      roles: handler.role && [handler.role],
      statements: [new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [handler.functionArn] })],
    });
    route.node.addDependency(handingOn);
    const description = "The Slack app's Request URL, under Interactivity";
    new CfnOutput(this, 'SlackRequestUrl', { value: `${this.url}${SLACK_PATH}`, description });
    return route;
  }

  private grantRequests(grantee: IGrantable, requests: readonly string[]): Grant {
    const stack = Stack.of(this);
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

  private addStage(props: ResponderApiProps): void {
    const { accessLogs = true, logRetention, removalPolicy, deletionProtection, customerKey } = props;
    // Under this prefix, the account's one resource policy for log delivery does not grow with each API.
    const logGroupName = `/aws/vendedlogs/apis/pizarra-${this.node.addr.slice(-8)}-${Fn.select(2, Fn.split('/', Aws.STACK_ID))}`;
    const log = accessLogs
      ? new LogGroup(this, 'AccessLog', {
          logGroupName,
          retention: logRetention ?? RetentionDays.THREE_MONTHS,
          removalPolicy,
          deletionProtectionEnabled: deletionProtection,
          encryptionKey: customerKey?.key,
        })
      : undefined;
    this.httpApi.addStage('Stage', {
      autoDeploy: true,
      // Some routes are open, and a flood of them must not take the Lambda concurrency that an incident needs.
      throttle: { rateLimit: 50, burstLimit: 100 },
      accessLogSettings: log && {
        destination: new gateway.LogGroupLogDestination(log),
        format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
      },
    });
  }

  private addSecret(
    id: string,
    purpose: SecretPurpose,
    given: ISecret | boolean | undefined,
    props: ResponderApiProps,
  ) {
    if (!given) return undefined;
    const secret = given === true ? generateSecret(this, id, purpose, props) : given;
    grantReadSecret(secret, props);
    for (const route of SECRET_ROUTES[purpose]) {
      this.addOpenRoute(route, 'The function checks a bearer secret, as the senders cannot sign in or sign.');
    }
    return secret;
  }

  private addOpenRoute(key: string, reason: string): gateway.HttpRoute {
    const route = this.addRoute(key);
    Validations.of(route).acknowledge({ id: 'AwsSolutions-APIG4', reason });
    return route;
  }

  /** `key` is as API Gateway writes it: `POST /api/alarms`, or `$default`. */
  private addRoute(key: string, authorizer?: gateway.IHttpRouteAuthorizer): gateway.HttpRoute {
    const [method, path] = key.split(' ');
    return new gateway.HttpRoute(this, key.replace(/\W+/g, '-'), {
      httpApi: this.httpApi,
      routeKey: path ? gateway.HttpRouteKey.with(path, method as gateway.HttpMethod) : gateway.HttpRouteKey.DEFAULT,
      integration: this.integration,
      authorizer,
    });
  }
}
