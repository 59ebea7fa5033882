import { appendFileSync, writeFileSync } from 'node:fs';
import { exchange } from '../../kinds/http/exchange.ts';
import { freePort, knock } from './ports.ts';
import type { Fault, ServiceSettings } from './service-settings.ts';
import type { Running, Workshop } from './workshop.ts';

/** Small, so that a leak fills it in a moment. */
const HEAP = '--max-old-space-size=64';

type Changes = Omit<ServiceSettings, 'port'>;

/** One of the lab's HTTP services, with NAME.log, NAME.pid and NAME.deploys in the lab's folder. */
export class LabService {
  private running?: Running;

  private constructor(
    private readonly workshop: Workshop,
    readonly name: string,
    private settings: ServiceSettings,
  ) {}

  static async create(workshop: Workshop, name: string, settings: Changes = {}): Promise<LabService> {
    const service = new LabService(workshop, name, { ...settings, port: await freePort() });
    writeFileSync(workshop.path(`${name}.deploys`), '');
    await service.restart();
    return service;
  }

  get port(): number {
    return this.settings.port;
  }

  url(path: string): string {
    return `${this.settings.tls ? 'https' : 'http'}://127.0.0.1:${this.port}${path}`;
  }

  async restart(changes: Changes = {}): Promise<void> {
    const { workshop, name } = this;
    await this.kill();
    const { calls, uses } = this.settings;
    this.settings = {
      ...this.settings,
      ...changes,
      calls: { ...calls, ...changes.calls },
      uses: { ...uses, ...changes.uses },
    };
    writeFileSync(workshop.path(`${name}.json`), JSON.stringify(this.settings), { mode: 0o600 });
    this.running = workshop.runProgram('service', [`${name}.json`], `${name}.log`, [HEAP]);
    writeFileSync(workshop.path(`${name}.pid`), `${this.running.pid}\n`);
    await this.running.ready(() => knock(this.port));
  }

  /** Records a deployment, as a deploy script would, and restarts the service as that release. */
  async deploy(version: string, changes: Changes = {}): Promise<void> {
    const record = { at: new Date().toISOString(), version, description: `deployed ${this.name} ${version}` };
    appendFileSync(this.workshop.path(`${this.name}.deploys`), `${JSON.stringify(record)}\n`);
    await this.restart(changes);
  }

  async kill(): Promise<void> {
    await this.running?.stop('SIGKILL');
  }

  suspend(): void {
    this.running?.signal('SIGSTOP');
  }

  async ended(): Promise<void> {
    await this.running?.exited;
  }

  async suffer(fault: Fault): Promise<void> {
    if (!(await this.ask(`/fault?name=${fault}`, 10_000))) throw new Error(`${this.name} did not take the fault`);
  }

  /** Whether a customer who asks for this path gets a proper answer in time. */
  async ask(path: string, timeoutMs: number): Promise<boolean> {
    const options = { origins: new Set<string>(), timeoutMs, signal: new AbortController().signal };
    const { answer, error } = await exchange(new URL(this.url(path)), options);
    return !error && answer?.statusCode === 200 && !answer.body.includes('placeholder');
  }
}
