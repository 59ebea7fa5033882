import { named } from '../aws/names.ts';
import type { TrailMatch } from './description.ts';

/** The names of a store whose address is known only to its secret. An ARN ends in six random characters. */
export function namesBySecret(secret: string): string[] {
  const name = secret.replace(/^arn:.*?:secret:(.+?)(?:-\w{6})?$/, '$1');
  return [...new Set([name, secret])].map((one) => `secretsmanager/${one}`);
}

/** Finds a rotation, or any other change, of the secret that a store's probe logs in with. */
export function secretTrail(secret: string | undefined): TrailMatch[] {
  if (!secret) return [];
  const { name, region } = named(secret);
  return [{ name, region, source: 'secretsmanager', isIn: (parameter) => isSameSecret(parameter('secretId'), secret) }];
}

/** A secret goes by its name, its ARN, or its ARN less the six characters at the end. */
function isSameSecret(one: string, other: string): boolean {
  const [shorter = '', longer = ''] = [named(one).name, named(other).name].sort((a, b) => a.length - b.length);
  return shorter === longer || (shorter !== '' && longer.replace(/-\w{6}$/, '') === shorter);
}
