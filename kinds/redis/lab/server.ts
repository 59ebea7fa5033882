import { mkdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '@redis/client';
import { programNamed } from '../../../local/lab/find-program.ts';
import { freePort, knock } from '../../../local/lab/ports.ts';
import type { Running, Workshop } from '../../../local/lab/workshop.ts';

/** The probe's user has only the grants that the manual asks for. */
const USERS = { admin: '~* &* +@all', app: '~* +@all', monitor: '+info +ping' };
type User = keyof typeof USERS;

const passwordOf = (user: User) => `lab-${user}-password`;

/** A real Redis or Valkey server on loopback, and the ways to break it. */
export class CacheServer {
  private running?: Running;
  private admin?: Session;

  private constructor(
    private readonly workshop: Workshop,
    private readonly program: string,
    readonly port: number,
  ) {}

  static async create(workshop: Workshop, program: string, ...settings: string[]): Promise<CacheServer> {
    const server = new CacheServer(workshop, programNamed(program), await freePort());
    await server.restart(...settings);
    return server;
  }

  private get folder(): string {
    return this.workshop.path(`cache-${this.port}`);
  }

  url(user: User): string {
    return `redis://${user}:${passwordOf(user)}@127.0.0.1:${this.port}`;
  }

  async restart(...settings: string[]): Promise<void> {
    await this.kill();
    mkdirSync(this.folder, { recursive: true });
    const users = Object.entries(USERS).map(
      ([user, grants]) => `--user ${user} on >${passwordOf(user as User)} ${grants}`,
    );
    const usual = [
      `--bind 127.0.0.1 --port ${this.port} --rdbcompression no --busy-reply-threshold 100`,
      `--user default off --masteruser admin --masterauth ${passwordOf('admin')} --repl-diskless-sync-delay 0`,
      ...users,
    ];
    const args = [...usual.join(' ').split(' '), '--dir', this.folder, '--save', '', ...settings];
    this.running = this.workshop.run(this.program, args, { log: `cache-${this.port}.log` });
    await this.running.ready(() => knock(this.port));
    this.admin = await this.session();
  }

  async kill(): Promise<void> {
    await this.running?.stop('SIGKILL');
  }

  suspend(): void {
    this.running?.signal('SIGSTOP');
  }

  /** Runs commands as its administrator, on a connection that outlasts a full server. Gives the last reply. */
  async run(...commands: string[]): Promise<string> {
    let reply: unknown;
    for (const command of commands) reply = await this.admin?.sendCommand(command.split(' '));
    return String(reply);
  }

  /** Another connection, which ends with the server. */
  async session(): Promise<Session> {
    const client = clientOf(this.url('admin'));
    await client.on('error', () => undefined).connect();
    return client;
  }

  /** Writes about 4 MiB with no expiry. One script does it, as thousands of commands are slow on a busy machine. */
  async fill(): Promise<void> {
    const script = "for n = 1, 2000 do redis.call('SET', 'page:' .. n, string.rep('x', 2000)) end";
    await this.admin?.sendCommand(['EVAL', script, '0']);
  }

  /** Opens connections until the server has no more to give. */
  async hoardConnections(): Promise<void> {
    await this.run('CONFIG SET maxclients 8');
    while (await this.session().catch(() => undefined));
  }

  async runEndlessScript(): Promise<void> {
    const session = await this.session();
    session.sendCommand(['EVAL', 'while true do end', '0']).catch(() => undefined);
    await until(() => this.refuses('BUSY'));
  }

  /** Restarts it with data that takes minutes to load. */
  async reloadSlowly(): Promise<void> {
    await this.fill();
    await this.run('SAVE');
    await this.restart('--key-load-delay', '50000', '--loading-process-events-interval-bytes', '1024');
  }

  /** Takes its folder away, so that its next save fails. */
  async loseDisk(): Promise<void> {
    await this.admin?.sendCommand(['CONFIG', 'SET', 'save', '3600 1']);
    rmSync(this.folder, { recursive: true });
    await this.run('BGSAVE');
    await until(() => this.refuses('MISCONF'));
  }

  async follow(primary: CacheServer): Promise<void> {
    await this.run(`REPLICAOF 127.0.0.1 ${primary.port}`);
    await this.untilInfo('master_link_status:up');
  }

  untilInfo(line: string): Promise<void> {
    return until(async () => (await this.run('INFO')).includes(line));
  }

  private refuses(code: string): Promise<boolean> {
    return this.run('PING').then(
      () => false,
      (error: unknown) => String(error).includes(code),
    );
  }
}

const clientOf = (url: string) =>
  createClient({ url, RESP: 2, disableClientInfo: true, socket: { reconnectStrategy: false } });
type Session = ReturnType<typeof clientOf>;

async function until(holds: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 20_000; !(await holds()); await sleep(25)) {
    if (Date.now() > deadline) throw new Error("the lab's cache did not take the fault");
  }
}
