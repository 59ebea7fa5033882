import { groupBy } from '../../shared/batches.ts';
import type { Channel } from '../../shared/config/channels.ts';
import { type Config, findService, servicesOf } from '../../shared/config/config.ts';
import { canonicalJson, hashOf } from '../../shared/hash.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';

export interface Destination {
  /** The channel's type and its first place in the configuration, never its address. */
  readonly name: string;
  /** What its receipts go by. It stays the same when other channels are added, removed or moved. */
  readonly id: string;
  readonly channel: Channel;
}

const addressOf = (channel: Channel) => canonicalJson({ ...channel, services: undefined });

/** Switching Slack's buttons on or off leaves the channel the same one, whose messages are then updated. */
function addressWithoutSecrets(channel: Channel, config: Config): string {
  const buttons = { signingSecret: undefined, team: undefined, decideWithoutMfa: undefined };
  return addressOf(createRedactor(config).value(channel.type === 'slack' ? { ...channel, ...buttons } : channel));
}

const named = new WeakMap<Config, Map<string, Destination>>();

/** By address, so that a receipt from a destination that several services list counts for them all. */
function destinationsIn(config: Config): Map<string, Destination> {
  const known = named.get(config);
  if (known) return known;
  const places = new Map<string, Omit<Destination, 'id'>>();
  const lists = [
    { path: 'notify', channels: config.notify },
    ...servicesOf(config).map(({ name, notify }) => ({ path: `services.${name}.notify`, channels: notify })),
  ];
  for (const { path, channels } of lists) {
    for (const [index, channel] of channels.entries()) {
      const name = `${channel.type} (${path}[${index}])`;
      if (!places.has(addressOf(channel))) places.set(addressOf(channel), { name, channel });
    }
  }
  // An id is stored, so it is made without the secrets. Channels that differ only in those are told apart by their
  // order, and all get new ids when one of them comes or goes: a notice is then sent twice, and never lost.
  const alike = groupBy(places, ([, { channel }]) => addressWithoutSecrets(channel, config));
  const destinations = [...alike].flatMap(([shared, group]) =>
    group.map(([address, place], index): [string, Destination] => [
      address,
      { ...place, id: hashOf([shared, index, group.length]).slice(0, 12) },
    ]),
  );
  named.set(config, new Map(destinations));
  return destinationsIn(config);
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
