import { readStoreUrl } from '../../shared/resources/url.ts';

export const MYSQL_PORT = 3306;

/** Also as Rails (`mysql2:`), SQLAlchemy (`mysql+pymysql:`) and JDBC (`jdbc:mysql:`) write it. */
const SCHEME = /^(?:jdbc:)?(?:mysql2?|mariadb)(?:\+\w+)?:\/\//i;

export function readMysqlUrl(text: string) {
  const url = SCHEME.test(text) ? readStoreUrl(text.replace(SCHEME, 'mysql://'), /^mysql$/) : undefined;
  if (!url) return undefined;
  // `ssl-ca`, `ssl_ca` and `sslCa` are one option.
  const options = new Map([...url.options].map(([name, value]) => [name.toLowerCase().replace(/[-_]/g, ''), value]));
  const option = (...names: string[]) => names.map((name) => options.get(name)).find(Boolean);
  return {
    host: option('socket', 'socketpath', 'unixsocket') ?? url.host,
    port: url.port,
    database: url.path,
    user: option('user') ?? url.user,
    password: option('password') ?? url.password,
    option,
  };
}

export type MysqlUrl = NonNullable<ReturnType<typeof readMysqlUrl>>;
