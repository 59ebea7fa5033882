import { readStoreUrl } from '../../shared/resources/url.ts';

export const POSTGRES_PORT = 5432;

/** As libpq reads it. `pg` would read it too, but lets its `sslmode` replace the certificates given beside it. */
export function readPostgresUrl(text: string) {
  const url = readStoreUrl(text, /^postgres(?:ql)?$/);
  if (!url) return undefined;
  const option = (name: string) => url.options.get(name) || undefined;
  return {
    host: option('host') ?? url.host,
    port: Number(option('port')) || url.port,
    database: option('dbname') ?? url.path,
    user: option('user') ?? url.user,
    password: option('password') ?? url.password,
    sslMode: option('sslmode') ?? (option('ssl') === 'true' ? 'verify-full' : undefined),
    tlsFiles: { ca: option('sslrootcert'), cert: option('sslcert'), key: option('sslkey') },
  };
}
