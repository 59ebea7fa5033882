import { join } from 'node:path';
import { configSchema, findService } from '../../shared/config/config.ts';
import { CHANGES, PID_FILE } from './shop.ts';

export const SERVICE = 'shop';
/** The stores are listed by their types, or each as a bare port. */
export const LISTINGS = ['typed', 'tcp'] as const;
const STORES = { db: 'postgres', catalog: 'mysql', cache: 'redis' } as const;

export type Listing = (typeof LISTINGS)[number];
export type Dependency = keyof typeof STORES | 'rates';
export type Action = 'roll-back' | `restart-${typeof SERVICE | keyof typeof STORES}` | `unblock-${'db' | 'catalog'}`;
export type Urls = Record<Dependency | typeof SERVICE, string>;

/** The shop as its team would describe it. Every scenario has the whole runbook, so a wrong cause proposes wrongly. */
export function configure(listing: Listing, urls: Urls, folder: string, logs: readonly string[]) {
  const stores = Object.entries(STORES).map(([name, type]) => ({ name, type, url: urls[name as Dependency] }));
  const unblockable = stores.filter(({ type }) => listing === 'typed' && type !== 'redis');
  const port = (url: string) => ({ type: 'tcp', host: '127.0.0.1', port: Number(new URL(url).port) });
  // The lab only asks what would be proposed, so no command is ever run.
  const commands = ['roll-back', `restart-${SERVICE}`, ...stores.map(({ name }) => `restart-${name}`)];

  const written = {
    alarms: [`${SERVICE}-*`],
    endpoints: [{ url: `${urls.shop}/health` }, { url: `${urls.shop}/storefront` }],
    logs: logs.map((log) => ({ file: join(folder, log) })),
    changes: [{ file: join(folder, CHANGES) }],
    runsOn: { pidFile: join(folder, PID_FILE) },
    dependencies: {
      ...Object.fromEntries(stores.map(({ name, type, url }) => [name, listing === 'tcp' ? port(url) : { type, url }])),
      rates: { type: 'http', url: `${urls.rates}/health` },
    },
    actions: Object.fromEntries([
      ...commands.map((name) => [name, { type: 'command', command: [`./${name}`] }]),
      ...unblockable.map(({ name, type }) => [
        `unblock-${name}`,
        { type: `${type}-terminate-blockers`, dependency: name },
      ]),
    ]),
    runbook: [
      ...['service-down', 'stale-connections', 'pool-exhausted', 'out-of-memory'].map((cause) => ({
        cause,
        action: `restart-${SERVICE}`,
      })),
      { cause: 'bad-deploy', action: 'roll-back' },
      ...unblockable.map(({ name }) => ({
        cause: 'database-lock-contention',
        subject: name,
        action: `unblock-${name}`,
      })),
      ...stores.flatMap(({ name }) =>
        ['database-down', 'dependency-down'].map((cause) => ({ cause, subject: name, action: `restart-${name}` })),
      ),
    ],
  };
  const config = configSchema.parse({ services: { [SERVICE]: written } });
  const service = findService(config, SERVICE);
  if (!service) throw new Error(`the configuration has no service ${SERVICE}`);
  return { config, service };
}

export type Configured = ReturnType<typeof configure>;
