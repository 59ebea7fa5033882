import { writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import type { Client } from 'pg';
import { stringify } from 'yaml';
import type { ConfigInput } from '../../shared/config/config.ts';
import type { WrittenDependency } from '../../shared/config/sources.ts';
import { configurationOf, type LabConfiguration, PATIENCE_MS } from './configuration.ts';
import { type Fix, fixCommand, serveFixes } from './control.ts';
import { Database } from './database.ts';
import { findPostgres } from './postgres-install.ts';
import { LabService } from './service.ts';
import { Workshop } from './workshop.ts';

export const LAB_SERVICE = 'checkout';
const CUSTOMERS = 40;

export interface LabOptions {
  /** Use PGlite even where a PostgreSQL server is installed. */
  readonly pglite?: boolean;
  /** Stops the lab when it aborts, even while it is starting. */
  readonly signal?: AbortSignal;
}

/** A small HTTP API on a real database, there to be broken. */
export async function startLab({ pglite, signal }: LabOptions = {}): Promise<Lab> {
  const workshop = new Workshop();
  const abandon = () => workshop.stop();
  signal?.addEventListener('abort', abandon);
  try {
    const database = await Database.create(workshop, pglite ? undefined : findPostgres());
    const api = await LabService.create(workshop, LAB_SERVICE, { databaseUrl: database.url('app') });
    return await new Lab(workshop, database, api).open();
  } catch (error) {
    await workshop.stop();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abandon);
  }
}

export class Lab {
  /** How Pizarra is told of the API. A scenario may change it. */
  readonly configuration: LabConfiguration;
  /** The sessions of a job that leaks them. */
  readonly reports: Client[] = [];
  private readonly fixes: Map<string, Fix>;
  private control?: Server;

  constructor(
    readonly workshop: Workshop,
    readonly database: Database,
    readonly api: LabService,
  ) {
    const allowWrites = ['ALTER SYSTEM RESET default_transaction_read_only', 'SELECT pg_reload_conf()'];
    this.fixes = new Map<string, Fix>([
      ['restart-db', () => database.restart().then(() => `${database.engine} restarted`)],
      ['restart-api', () => api.restart().then(() => `${api.name} restarted`)],
      ['roll-back', () => api.deploy('v1', { buggyRelease: false }).then(() => `${api.name} is back on v1`)],
      ['allow-writes', () => database.sql(...allowWrites).then(() => 'writes are allowed')],
      ['stop-reports', () => Promise.all(this.reports.splice(0).map((job) => job.end())).then(() => 'reports stopped')],
    ]);
    this.configuration = configurationOf(api, database, this.fixes.keys());
  }

  async open(): Promise<this> {
    this.control = await serveFixes(this.workshop, this.fixes);
    return this;
  }

  /** Starts another service, which the API then needs for each order. */
  async addDependency(name: string, type: 'http' | 'tcp'): Promise<LabService> {
    const service = await LabService.create(this.workshop, name);
    const { dependencies, runbook } = this.configuration;
    const action = this.addFix(`restart-${name}`, () => service.restart().then(() => `${name} restarted`));
    dependencies[name] =
      type === 'http' ? { type, url: service.url('/health') } : { type, host: '127.0.0.1', port: service.port };
    runbook.push({ cause: 'dependency-down', subject: name, action });
    await this.api.restart({ calls: { [name]: service.port } });
    await this.serveCustomers();
    return service;
  }

  /** Lists a dependency, and makes the API use it for each order, through the lab client of its kind. */
  async use(name: string, dependency: WrittenDependency, address: string): Promise<void> {
    this.configuration.dependencies[name] = dependency;
    await this.api.restart({ uses: { [name]: { kind: dependency.type, address } } });
    await this.serveCustomers();
  }

  /** Adds a command action that the lab carries out. Gives its name, for a runbook entry. */
  addFix(name: string, fix: Fix): string {
    this.fixes.set(name, fix);
    this.configuration.actions[name] = { type: 'command', command: fixCommand(name) };
    return name;
  }

  /** A wave of customers, one in four of whom also writes. Gives how many of their requests failed. */
  async serveCustomers(): Promise<{ requests: number; failures: number }> {
    const paths = Array.from({ length: CUSTOMERS }, (_, customer) => [
      `/orders?customer=${customer}`,
      ...(customer % 4 === 0 ? ['/database'] : []),
    ]).flat();
    const served = await Promise.all(paths.map((path) => this.api.ask(path, PATIENCE_MS)));
    return { requests: served.length, failures: served.filter((well) => !well).length };
  }

  /** Writes the lab's pizarra.yaml, with any further top-level keys, and gives its path. */
  writeConfig(more: ConfigInput = {}): string {
    const path = this.workshop.path('pizarra.yaml');
    const config = { ...more, services: { [this.api.name]: this.configuration, ...more.services } };
    writeFileSync(path, stringify(config, { aliasDuplicateObjects: false }), { mode: 0o600 });
    return path;
  }

  async stop(): Promise<void> {
    this.control?.close().closeAllConnections();
    await this.workshop.stop();
  }
}
