import type { Saying } from './signature.ts';

/** How the SDKs and the command line word an answer of AWS's. Its codes are built alike in every service. */
const AWS_ANSWER = [
  /when calling the|\(Service: |operation error \w|arn:aws|amazonaws|botocore|[Aa]ws(?:::|-sdk|sdk)|Amazon\.\w|<RequestId>|\$fault/,
];

const answered = (loose: Saying['phrases'], unless?: Saying['phrases']): Saying => ({
  phrases: [],
  loose,
  near: AWS_ANSWER,
  unless,
});

export const AWS_BROKEN = answered([
  '(internal error|internal failed|internal server|internal service|service unavailable|service failed)',
]);

export const AWS_MISSING = answered(
  [/[a-z](?:NotFound|DoesNotExist)|\.NotFound|\(NotFound|NoSuch[A-Z]/, '(does not exist|cannot be found)'],
  // One missing object or user is a matter of data, and not of settings.
  ['(no such key|no such upload|no such version|head object|get object|user not found|specified key does not exist)'],
);

export const AWS_OVER_LIMIT = answered(
  ['(over limit|limit exceeded|max allowed|exceeded max|exceeded limit|limit of)'],
  ['(rate|retries|retry|attempts|throttling|size|length|bytes)'],
);

/** AWS's own endpoints do not go away, so silence from one means a missing NAT gateway, VPC endpoint or rule. */
export const AWS_OUT_OF_REACH: Saying = {
  phrases: [
    'connect (timeout|etimedout)',
    'connect connection timeout',
    'dial tcp ... io timeout',
    'connection to ... (timeout|execution expired)',
    'request canceled while waiting for connection',
  ],
  // An API's host ends with its Region. A customer's own server, such as a load balancer, has its service after that.
  near: [
    /(?<!execute-api|kafka)\.[a-z]{2}(?:-[a-z]{3,12}){1,2}-\d\.amazonaws\.com|\b(?:s3|sts|iam)[\w-]{0,30}\.amazonaws\.com/,
  ],
};
