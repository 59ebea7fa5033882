import * as z from 'zod';
import { readSecret, secretNeeds } from '../../functions/aws/secrets.ts';
import type { Needs } from '../../shared/aws/needs.ts';
import type { DatabaseSource } from './config.ts';

const secretSchema = z.object({
  username: z.string(),
  password: z.string(),
  host: z.string().optional(),
  port: z.coerce.number().int().optional(),
  dbname: z.string().optional(),
  sslmode: z.string().optional(),
});

export function databaseNeeds({ secret, loginSecret }: DatabaseSource): Needs {
  return { vpc: 'if-any', rights: [secret, loginSecret].flatMap((arn) => (arn && secretNeeds(arn).rights) || []) };
}

/** Where an action that ends sessions connects: by its own URL, or else as the probe does, with its own login. */
export function sourceOfAction(action: DatabaseSource, dependency: DatabaseSource): DatabaseSource {
  return action.url ? action : { ...dependency, loginSecret: action.secret };
}

type FromUrl = Pick<DatabaseSource, 'host' | 'port' | 'database'> & {
  readonly user?: string;
  readonly password?: string;
};

/** Reads the secrets, and works out where to connect and as whom. Its errors never quote a password. */
export async function resolveLogin(source: DatabaseSource, url: FromUrl | undefined, usualPort: number) {
  const read = async (arn?: string) => (arn ? parseSecret(await readSecret(arn)) : undefined);
  const [secret, login = secret] = await Promise.all([read(source.secret), read(source.loginSecret)]);
  const host = source.host ?? url?.host ?? secret?.host;
  if (!host) throw new Error('the database has no host: set "host" beside its secret or URL');
  return {
    host,
    port: source.port ?? url?.port ?? secret?.port ?? usualPort,
    database: source.database ?? url?.database ?? secret?.dbname,
    user: login?.username ?? url?.user,
    password: login?.password ?? url?.password,
    fromSecret: login !== undefined,
    /** As the secret has it. */
    sslMode: secret?.sslmode,
    /** A managed password goes only to a verified server, or to this machine, where a tunnel's name could never match. */
    mustVerify: !isThisMachine(host) && (login !== undefined || host.toLowerCase().endsWith('.rds.amazonaws.com')),
  };
}

const isThisMachine = (host: string) => host.startsWith('/') || ['localhost', '127.0.0.1', '::1'].includes(host);

function parseSecret(text: string) {
  try {
    return secretSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the secret.
    throw new Error('the database secret is not JSON with a "username" and a "password"');
  }
}
