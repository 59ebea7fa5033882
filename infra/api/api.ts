import { CfnOutput, Stack } from 'aws-cdk-lib';
import { HttpIamAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import type { IUserPool } from 'aws-cdk-lib/aws-cognito';
import { type Grant, type IGrantable, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { IFunction, Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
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
} from '../../shared/contract/gateway.ts';
import { MANDATORY_TOOLS, type MandatoryTool } from '../../shared/evidence/evidence.ts';
import type { Keeping } from '../protection/keeping.ts';
import { addBearerSecret } from './bearer-secret.ts';
import type { ApiOptions } from './options.ts';
import { Routes } from './routes.ts';
import { SignIn } from './sign-in.ts';
import { addSlackRoute } from './slack-route.ts';
import { addStage } from './stage.ts';

interface ResponderApiProps extends ApiOptions, Partial<Keeping> {
  /** The `api` function. It is given its settings, and the rights to read the secrets and to try the tools. */
  readonly handler: LambdaFunction;
  readonly tools: Readonly<Record<MandatoryTool, IFunction>>;
}

/**
 * The HTTP API in front of the `api` function.
 *
 *   /iam/api/...                  IAM, for the commands
 *   /api/alarms, agents' reports  a bearer secret, which the function checks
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
  private readonly routes: Routes;

  constructor(scope: Construct, id: string, props: ResponderApiProps) {
    super(scope, id);
    const { handler, removalPolicy, deletionProtection } = props;
    this.handler = handler;
    this.routes = new Routes(this, handler);
    this.url = this.routes.httpApi.apiEndpoint;
    addStage(this, this.routes.httpApi, props);

    this.routes.add(`ANY ${IAM_PREFIX}/{proxy+}`, new HttpIamAuthorizer());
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
      this.routes.add('ANY /api/{proxy+}', signIn.authorizer);
      this.routes.addOpen('$default', "Serves only the console's files and how to sign in, which hold no data.");
      new CfnOutput(this, 'ConsoleUrl', { value: this.url, description: 'The console' });
    }

    this.alarmSecret = addBearerSecret(this, this.routes, 'alarm', props.alarmSecret, props);
    this.agentSecret = addBearerSecret(this, this.routes, 'report', props.agentSecret, props);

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
    return this.routes.grant(grantee, ['GET /api/*', 'POST /api/services/*/check']);
  }

  /** Lets a role use every command with `--stack`, `approve` and `reject` among them. */
  grantDecide(grantee: IGrantable): Grant {
    return this.routes.grant(grantee, ['GET /api/*', 'POST /api/*']);
  }

  /** Lets a job report the runs of one agent and read its status, but not resume it. */
  grantReport(grantee: IGrantable, agentName: string): Grant {
    const { error } = nameSchema.safeParse(agentName);
    if (error) throw new Error(`grantReport takes one agent's name, not "${agentName}": ${error.issues[0]?.message}.`);
    return this.routes.grant(
      grantee,
      SECRET_ROUTES.report.map((route) => route.replace('{name}', agentName)),
    );
  }

  /** Lets a role deliver alarms, and nothing else. */
  grantDeliverAlarms(grantee: IGrantable): Grant {
    return this.routes.grant(grantee, SECRET_ROUTES.alarm);
  }

  /**
   * Opens the route at which Slack reports a press, for an app with one of these signing secrets.
   * @internal
   */
  _takeSlackPresses(secretNames: readonly string[]): Construct {
    return addSlackRoute(this, this.routes, this.handler, secretNames);
  }
}
