import { randomBytes } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Connection, ConnectionOptions } from 'mysql2/promise';
import { programNamed } from '../../../local/lab/find-program.ts';
import { freePort } from '../../../local/lab/ports.ts';
import type { Running, Workshop } from '../../../local/lab/workshop.ts';

export type Flavour = 'mysql' | 'mariadb';
export type User = 'app' | 'monitor' | 'operator' | 'follower';

export const PROGRAMS = { mysql: ['mysqld'], mariadb: ['mariadbd', 'mariadb-install-db'] } as const;
export const MAX_CONNECTIONS = 30;

/** Small and quick, since its data is thrown away. */
const SMALL = ['--innodb-buffer-pool-size=16M', '--innodb-flush-log-at-trx-commit=0', '--innodb-flush-method=nosync'];
const OPTIONS = {
  mysql: [...SMALL, '--innodb-redo-log-capacity=8M', '--innodb-doublewrite=OFF'],
  mariadb: [...SMALL, '--innodb-log-file-size=4M'],
};
const AS_ROOT = process.getuid?.() === 0 ? ['--user=root'] : [];

/** Debian's MariaDB also answers to the name mysqld. */
export const isMariaDb = (program: string) => realpathSync(program).endsWith('mariadbd');

/** A real MySQL or MariaDB server on the loopback address, with the database `shop`. */
export class MysqlServer {
  private running?: Running;
  private readonly password = randomBytes(12).toString('hex');

  private constructor(
    private readonly workshop: Workshop,
    readonly flavour: Flavour,
    private readonly name: string,
    readonly port: number,
  ) {}

  static async create(workshop: Workshop, flavour: Flavour, name = 'catalog'): Promise<MysqlServer> {
    const server = new MysqlServer(workshop, flavour, name, await freePort());
    await server.install();
    await server.start();
    await server.sql('SET sql_log_bin = 0', ...server.accounts(), ...SCHEMA);
    return server;
  }

  path(file = ''): string {
    return join(this.workshop.path(this.name), file);
  }

  url(user: User): string {
    return `${this.flavour}://${user}:${this.password}@127.0.0.1:${this.port}/shop`;
  }

  async start(...more: string[]): Promise<void> {
    const { flavour, name, port } = this;
    const options = [
      ...['--no-defaults', ...AS_ROOT, `--datadir=${this.path()}`, `--socket=${this.path('socket')}`],
      ...['--bind-address=127.0.0.1', `--port=${port}`, '--skip-name-resolve', `--max-connections=${MAX_CONNECTIONS}`],
      ...[`--server-id=${port}`, '--log-bin=binlog', '--relay-log=relay', '--sync-binlog=0'],
      ...OPTIONS[flavour],
      ...(flavour === 'mysql' ? ['--mysqlx=OFF'] : []),
    ];
    this.running = this.workshop.run(programNamed(PROGRAMS[flavour][0]), [...options, ...more], { log: `${name}.log` });
    await this.running.ready(() => this.sql('SELECT 1'));
  }

  async kill(): Promise<void> {
    await this.running?.stop('SIGKILL');
  }

  async restart(...more: string[]): Promise<void> {
    await this.kill();
    await this.start(...more);
  }

  signal(signal: NodeJS.Signals): void {
    this.running?.signal(signal);
  }

  /** Runs statements as root, and gives the rows of the last. */
  async sql(...statements: string[]): Promise<unknown> {
    const root = await open({ socketPath: this.path('socket'), user: 'root' });
    let rows: unknown;
    try {
      for (const statement of statements) [rows] = await root.query(statement);
      return rows;
    } finally {
      await root.end();
    }
  }

  /** A session of the application's user that has run these statements. */
  async session(program: string, ...statements: string[]): Promise<Connection> {
    const session = await open({ uri: this.url('app'), connectAttributes: { program_name: program } });
    for (const statement of statements) await session.query(statement);
    return session;
  }

  /** Makes it a read-only replica, from the start of the primary's log. */
  async follow({ port, password }: MysqlServer): Promise<void> {
    const [change, source] = this.flavour === 'mysql' ? ['REPLICATION SOURCE', 'SOURCE'] : ['MASTER', 'MASTER'];
    const settings = ["HOST = '127.0.0.1'", `PORT = ${port}`, "USER = 'follower'", `PASSWORD = '${password}'`];
    const own = this.flavour === 'mysql' ? 'GET_SOURCE_PUBLIC_KEY = 1' : 'MASTER_USE_GTID = no';
    await this.sql(
      `CHANGE ${change} TO ${settings.map((setting) => `${source}_${setting}`).join(', ')}, ${own}`,
      'SET GLOBAL read_only = ON',
      'START REPLICA',
    );
  }

  private async install(): Promise<void> {
    const { flavour, name } = this;
    const program = programNamed(flavour === 'mysql' ? 'mysqld' : 'mariadb-install-db');
    if (flavour === 'mysql' && isMariaDb(program)) throw new Error(`the lab needs MySQL, and ${program} is MariaDB`);
    // Root has no password, so its socket lies in a folder that only this user can enter.
    mkdirSync(this.path(), { mode: 0o700 });
    const own =
      flavour === 'mysql'
        ? ['--initialize-insecure', '--skip-log-bin', ...AS_ROOT]
        : ['--auth-root-authentication-method=normal', '--skip-test-db', '--skip-name-resolve'];
    const options = ['--no-defaults', `--datadir=${this.path()}`, ...own, ...OPTIONS[flavour]];
    const installer = this.workshop.run(program, options, { log: `${name}.log` });
    if ((await installer.exited) !== 0) throw new Error(`could not set up ${name}: ${installer.lastWords()}`);
  }

  /** The probe and the action get the rights that the manual names, and no more. */
  private accounts(): string[] {
    const isMysql = this.flavour === 'mysql';
    const grants: Record<User, string[]> = {
      app: ['ALL ON shop.*'],
      monitor: [
        `PROCESS, ${isMysql ? 'REPLICATION CLIENT' : 'SLAVE MONITOR'} ON *.*`,
        'SELECT ON performance_schema.*',
      ],
      operator: [`PROCESS, CONNECTION${isMysql ? '_' : ' '}ADMIN ON *.*`, 'SELECT ON performance_schema.*'],
      follower: ['REPLICATION SLAVE ON *.*'],
    };
    return [
      "DROP USER IF EXISTS root@'127.0.0.1', root@'::1'",
      ...Object.entries(grants).flatMap(([user, rights]) => [
        `CREATE USER ${user} IDENTIFIED BY '${this.password}'`,
        ...rights.map((right) => `GRANT ${right} TO ${user}`),
      ]),
    ];
  }
}

const SCHEMA = [
  'CREATE DATABASE shop',
  'CREATE TABLE shop.stock (id int PRIMARY KEY, units int NOT NULL)',
  'CREATE TABLE shop.sales (id serial PRIMARY KEY)',
  'INSERT INTO shop.stock VALUES (1, 100000), (2, 100000)',
  'FLUSH ENGINE LOGS',
];

async function open(options: ConnectionOptions): Promise<Connection> {
  const { createConnection } = await import('../driver.ts');
  const connection = createConnection({ ...options, allowPublicKeyRetrieval: true });
  // The lab ends sessions and servers on purpose.
  connection.on('error', () => undefined);
  await connection.promise().connect();
  return connection.promise();
}
