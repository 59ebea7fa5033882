import { readArn } from '../../shared/aws/names.ts';
import type { Needs } from '../../shared/aws/needs.ts';
import { messageOf } from '../../shared/errors.ts';

const SECRET_NAME = /^[\w/+=.@-]+$/;

/** A secret's text, by its ARN or name. It is kept for five seconds, so a rotation is seen at once. */
export async function readSecret(arn: string): Promise<string> {
  const { secretsIn } = await import('./secrets-manager.ts');
  try {
    const value = await secretsIn(readArn(arn)?.region).get(arn);
    if (value === undefined) throw new Error('it is empty');
    return typeof value === 'string' ? value : new TextDecoder().decode(value);
  } catch (error) {
    throw new Error(`Could not read the secret ${arn}: ${messageOf(error)}`, { cause: error });
  }
}

/** Secrets Manager ends each ARN with six characters of its own, which a name or a partial ARN lacks. */
export function secretNeeds(arn: string): Needs {
  const resources = SECRET_NAME.test(arn)
    ? [{ service: 'secretsmanager', resource: `secret:${arn}-??????` }]
    : [arn, `${arn}-??????`];
  return { rights: [{ actions: ['secretsmanager:GetSecretValue'], resources }] };
}
