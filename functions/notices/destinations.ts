import type { Channel } from '../../shared/config/channels.ts';
import { type Config, findService, servicesOf } from '../../shared/config/config.ts';
import { canonicalJson } from '../../shared/hash.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';

export interface Destination {
  /** The channel's type and its first place in the configuration, never its address. */
  readonly name: string;
  readonly channel: Channel;
}

const addressOf = (channel: Channel) => canonicalJson({ ...channel, services: undefined });

const named = new WeakMap<Config, Map<string, Destination>>();

/** A destination that several services list has one name, so that a receipt from it counts for them all. */
function destinationsIn(config: Config): Map<string, Destination> {
  const known = named.get(config);
  if (known) return known;
  const byAddress = new Map<string, Destination>();
  const lists = [
    { path: 'notify', channels: config.notify },
    ...servicesOf(config).map(({ name, notify }) => ({ path: `services.${name}.notify`, channels: notify })),
  ];
  for (const { path, channels } of lists) {
    for (const [index, channel] of channels.entries()) {
      // As the blackboard will store it, or its receipts would not be found again.
      const name = createRedactor(config).text(`${channel.type} (${path}[${index}])`);
      if (!byAddress.has(addressOf(channel))) byAddress.set(addressOf(channel), { name, channel });
    }
  }
  named.set(config, byAddress);
  return byAddress;
}

/** Where a notice about these services goes, with each destination once. */
export function channelsFor(services: readonly string[], config: Config): Destination[] {
  const listed = [...config.notify, ...services.flatMap((name) => findService(config, name)?.notify ?? [])];
  const covering = listed.filter((channel) => channel.services?.some((name) => services.includes(name)) ?? true);
  return [...new Set(covering.map(addressOf))].flatMap((address) => destinationsIn(config).get(address) ?? []);
}

export const hasAnyChannel = (config: Config): boolean => destinationsIn(config).size > 0;

export function servicesWithNoChannel(config: Config): string[] {
  return Object.keys(config.services).filter((name) => channelsFor([name], config).length === 0);
}
