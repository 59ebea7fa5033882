import { Aws, Fn } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { type HttpApi, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Construct } from 'constructs';
import type { Keeping } from '../protection/keeping.ts';
import type { ApiOptions } from './options.ts';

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

/** The API's one stage, with its rate limit and its access log. */
export function addStage(scope: Construct, httpApi: HttpApi, props: ApiOptions & Partial<Keeping>): void {
  const { accessLogs = true, logRetention, removalPolicy, deletionProtection, customerKey } = props;
  // Under this prefix, the account's one resource policy for log delivery does not grow with each API.
  const logGroupName = `/aws/vendedlogs/apis/pizarra-${scope.node.addr.slice(-8)}-${Fn.select(2, Fn.split('/', Aws.STACK_ID))}`;
  const log = accessLogs
    ? new LogGroup(scope, 'AccessLog', {
        logGroupName,
        retention: logRetention ?? RetentionDays.THREE_MONTHS,
        removalPolicy,
        deletionProtectionEnabled: deletionProtection,
        encryptionKey: customerKey?.key,
      })
    : undefined;
  httpApi.addStage('Stage', {
    autoDeploy: true,
    // Some routes are open, and a flood of them must not take the Lambda concurrency that an incident needs.
    throttle: { rateLimit: 50, burstLimit: 100 },
    accessLogSettings: log && {
      destination: new LogGroupLogDestination(log),
      format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
    },
  });
}
