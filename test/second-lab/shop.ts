import { appendFileSync, chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { smallDisk } from '../../kinds/disk/lab/small-disk.ts';
import { programNamed } from '../../local/lab/find-program.ts';
import { freePort, knock } from '../../local/lab/ports.ts';
import { type Running, Workshop } from '../../local/lab/workshop.ts';
import { Clock } from './clock.ts';
import { Customers } from './customers.ts';
import type { Stores } from './stores.ts';

export const CHANGES = 'deploys.jsonl';
export const PID_FILE = 'app.pid';
/** Workers start after the port opens, and their first lines must not be dated into the traffic. */
const BOOTING_MS = 600;

/** A front server, an application server and a framework, with one small shop written for them. */
export interface Stack {
  /** The file of the shop's code. */
  readonly source: string;
  /** The files in the shop's folder that the team would list under `logs`. */
  readonly logs: readonly string[];
  /** The Debian packages that it needs. */
  readonly packages: readonly string[];
  runFront(shop: Shop): Running;
  /** Listens on `appPort`, and writes its id to PID_FILE. */
  runApp(shop: Shop): Running;
}

/** Text in the shop's code, and what takes its place. */
export type Edit = readonly [string, string];

/** One stack, running in a folder of its own. */
export class Shop {
  readonly workshop = new Workshop();
  readonly clock: Clock;
  readonly customers: Customers;
  /** The application's environment at its next start. */
  readonly env: Record<string, string | undefined>;
  /** What the clock had skipped when the application last started. */
  skippedAtStart = 0;
  private app?: Running;
  private version = 40;

  private constructor(
    readonly stack: Stack,
    readonly stores: Stores,
    readonly port: number,
    readonly appPort: number,
  ) {
    this.clock = new Clock([...stack.logs, CHANGES].map((name) => this.path(name)));
    this.customers = new Customers(port, this.clock);
    this.env = { PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', TZ: 'UTC', ...stores.variables };
  }

  static async create(stack: Stack, stores: Stores): Promise<Shop> {
    return new Shop(stack, stores, await freePort(), await freePort());
  }

  path(name: string): string {
    return this.workshop.path(name);
  }

  /** Starts it as a shop that was last released two days ago. */
  async open(): Promise<void> {
    for (const log of this.stack.logs) writeFileSync(this.path(log), '');
    mkdirSync(this.path('photos'));
    chmodSync(this.path('photos'), 0o777);
    writeFileSync(this.path('search.index'), 'chalk\nslate\nsponge\n');
    writeFileSync(this.code, readFileSync(this.stack.source));
    const front = this.stack.runFront(this);
    await this.release();
    await front.ready(() => knock(this.port));
    this.clock.skip(2 * 86_400);
  }

  /** Changes the code on disk, and tells nobody. */
  edit(...edits: Edit[]): void {
    let code = readFileSync(this.code, 'utf8');
    for (const [old, fresh] of edits) {
      if (!code.includes(old)) throw new Error(`${basename(this.code)} has no "${old}" to edit`);
      code = code.replace(old, () => fresh);
    }
    writeFileSync(this.code, code);
  }

  /** Changes the code, and writes the release into the record of changes. It runs from the next start. */
  ship(...edits: Edit[]): void {
    this.edit(...edits);
    const change = { at: new Date().toISOString(), version: `v${++this.version}`, by: 'ci' };
    appendFileSync(this.path(CHANGES), `${JSON.stringify(change)}\n`);
  }

  async release(...edits: Edit[]): Promise<void> {
    this.ship(...edits);
    await this.start();
  }

  /** Releases a new greeting, and serves customers for a minute. */
  async releaseHarmlessly(): Promise<void> {
    await this.release(['Welcome', 'Welcome back']);
    if ((await this.customers.come(1)).failures > 0) throw new Error('the harmless release failed a request');
  }

  /** Starts the application, or restarts it. */
  async start(): Promise<void> {
    await (await this.restart()).ready(() => knock(this.appPort));
    await sleep(BOOTING_MS);
  }

  /** Restarts an application that cannot start, three times, as a supervisor does before it gives up. */
  async failToStart(): Promise<void> {
    for (let tries = 0; tries < 3; tries++) {
      await (await this.restart()).exited;
      this.clock.skip(5);
    }
  }

  /** Kills the application server with all its workers, which are its process group. */
  async kill(): Promise<void> {
    if (this.app) process.kill(-this.app.pid, 'SIGKILL');
    await this.app?.exited;
  }

  /** The ids of the application server's children. */
  workers(): number[] {
    const children = readFileSync(`/proc/${this.app?.pid}/task/${this.app?.pid}/children`, 'utf8');
    return children.split(' ').filter(Boolean).map(Number);
  }

  /** Moves the customers' photos to a small file system, and fills it. */
  async fillDisk(): Promise<void> {
    const disk = await smallDisk(this.workshop);
    disk.fill(64 * 1024);
    rmSync(this.path('photos'), { recursive: true });
    symlinkSync(disk.path, this.path('photos'));
  }

  async lockSearchIndex(): Promise<void> {
    this.workshop.run(programNamed('flock'), ['--no-fork', 'search.index', 'sleep', '600'], { log: 'reindex.out' });
    await sleep(300);
  }

  private get code(): string {
    return this.path(basename(this.stack.source));
  }

  private async restart(): Promise<Running> {
    await this.app?.stop('SIGTERM');
    this.skippedAtStart = this.clock.skipped;
    this.app = this.stack.runApp(this);
    return this.app;
  }
}
