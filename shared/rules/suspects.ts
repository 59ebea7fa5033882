import type { Service } from '../config/service.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { STORES, type Store } from '../logs/stores.ts';
import { describeDependencies } from '../resources/describe.ts';
import type { Role } from '../resources/description.ts';

/** A dependency, as an error could speak of it. */
export interface Suspect {
  readonly name: string;
  readonly role: Role;
  readonly hosts: readonly string[];
  readonly ports: readonly number[];
  /** Only its port is checked, so it may be any sort of server. */
  readonly opaque: boolean;
  /** The sorts of store that it is known to be, or for an opaque one, that its port or its name suggests. */
  readonly stores: readonly Store[];
}

export function suspectsOf(service: Service, evidence: readonly Evidence[]): Suspect[] {
  return describeDependencies(service).map(({ subject: name, role, names, opaque = false }) => {
    // An address that comes from a secret is known only to the check.
    const checked = evidence.flatMap(({ subject, data }) =>
      subject === name && data && 'address' in data ? addressIn(data.address) : [],
    );
    const addresses = [
      ...names.flatMap((each) => (typeof each === 'object' && 'host' in each ? each : [])),
      ...checked,
    ];
    const hosts = addresses.map(({ host }) => host.toLowerCase());
    // Ports 80 and 443 are everybody's, and single out no dependency.
    const ports = addresses.map(({ port }) => Number(port)).filter((port) => port !== 80 && port !== 443);
    const [greeter] = evidence.flatMap(({ subject, data }) =>
      subject === name && data && 'greetsAs' in data ? (data.greetsAs ?? []) : [],
    );
    const type = opaque ? greeter : service.dependencies[name]?.type;
    const stores = type
      ? STORES.filter((store) => store.type === type)
      : storesLike([name.toLowerCase(), ...hosts], ports);
    return { name, role, hosts, ports, opaque, stores };
  });
}

function addressIn(address: string) {
  const colon = address.lastIndexOf(':');
  return colon < 0 ? [] : { host: address.slice(0, colon), port: address.slice(colon + 1) };
}

function storesLike(names: readonly string[], ports: readonly number[]): Store[] {
  const byPort = STORES.filter((store) => store.ports.some((port) => ports.includes(port)));
  const words = names.flatMap((name) => name.split(/[^a-z]+/));
  return byPort.length > 0 ? byPort : STORES.filter((store) => store.names.some((name) => words.includes(name)));
}
