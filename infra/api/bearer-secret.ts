import { CfnOutput, RemovalPolicy, Token, Validations } from 'aws-cdk-lib';
import { Grant } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { type CfnSecret, type ISecret, Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import { SECRET_ROUTES, type SecretPurpose } from '../../shared/contract/gateway.ts';
import type { CustomerKey } from '../protection/customer-key.ts';
import type { Routes } from './routes.ts';

interface Reader {
  readonly handler: IFunction;
  readonly customerKey?: CustomerKey;
}

const IDS: Record<SecretPurpose, string> = { alarm: 'AlarmSecret', report: 'AgentSecret' };

/** Opens the routes that a bearer secret guards, and lets the function read the secret. `true` generates one. */
export function addBearerSecret(
  scope: Construct,
  routes: Routes,
  purpose: SecretPurpose,
  given: ISecret | boolean | undefined,
  reader: Reader,
): ISecret | undefined {
  if (!given) return undefined;
  const secret = given === true ? generateSecret(scope, purpose, reader) : given;
  grantReadSecret(secret, reader);
  for (const route of SECRET_ROUTES[purpose]) {
    routes.addOpen(route, 'The function checks a bearer secret, as the senders cannot sign in or sign.');
  }
  return secret;
}

function generateSecret(scope: Construct, purpose: SecretPurpose, reader: Reader): ISecret {
  const id = IDS[purpose];
  const description = `Pizarra's bearer secret for ${SECRET_ROUTES[purpose].join(' and ')}`;
  const secret = new Secret(scope, id, {
    description,
    generateSecretString: { passwordLength: 48, excludePunctuation: true },
    removalPolicy: RemovalPolicy.DESTROY,
  });
  Validations.of(secret).acknowledge({
    id: 'AwsSolutions-SMG4',
    reason: 'Its senders are outside AWS and keep a copy, so rotation on a schedule would lock them out.',
  });
  new CfnOutput(scope, `${id}Arn`, { value: secret.secretArn, description });
  const { customerKey } = reader;
  if (!customerKey) return secret;

  // Given the key, the CDK's Secret would add wide statements of its own to the key's policy. So it is set underneath,
  // and the app gets a view of the secret whose grants know of it.
  (secret.node.defaultChild as CfnSecret).kmsKeyId = customerKey.key.keyArn;
  customerKey.changeAfterRights('secretsmanager', secret);
  const attributes = { secretCompleteArn: secret.secretArn, encryptionKey: customerKey.key };
  return Secret.fromSecretAttributes(secret, 'WithKey', attributes);
}

function grantReadSecret(secret: ISecret, { handler, customerKey }: Reader): void {
  const allow = (arn: string) =>
    Grant.addToPrincipal({ grantee: handler, actions: ['secretsmanager:GetSecretValue'], resourceArns: [arn] });
  if (customerKey && handler.role && secret.encryptionKey === customerKey.key) {
    // The CDK's grant names the role in the key's policy. That is a cycle if another stack has the key, and grants
    // nothing if the key is imported.
    allow(secret.secretFullArn ?? `${secret.secretArn}-??????`);
    customerKey.allow('secretsmanager', handler.role);
  } else {
    secret.grantRead(handler);
  }
  // A name such as `alarm-secret` ends in six characters, so its partial ARN looks complete. Both readings are allowed.
  if (secret.secretFullArn && !Token.isUnresolved(secret.secretFullArn)) allow(`${secret.secretFullArn}-??????`);
}
