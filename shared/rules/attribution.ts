import { type Cause, traitsOf } from '../incident/causes.ts';
import type { Signature } from '../logs/signatures.ts';
import { STORES, type Store, storeThatSays } from '../logs/stores.ts';
import type { Suspect } from './suspects.ts';

export interface ErrorText {
  readonly text: string;
  readonly signature: Signature | undefined;
  /** The port that a failed connection was made to. */
  readonly port: number | undefined;
}

/** Whose trouble an error is. */
export interface Attribution {
  readonly cause: Cause;
  /** The one dependency that it is about, or else the service. */
  readonly subject: string;
  /** It is about one of these, so their checks together can rule it out. Empty where it may be about something unlisted. */
  readonly owners: readonly string[];
  /** It may be about any of these, so it can bear out what their checks saw. */
  readonly candidates: readonly string[];
  /** The store whose driver or wording it has. */
  readonly store: Store | undefined;
}

/** The same trouble has one name in a database, and another in anything else that a service calls. */
export const TWINS: readonly (readonly Cause[])[] = [
  ['database-down', 'dependency-down'],
  ['database-slow', 'dependency-slow'],
];

/** Every server on a machine has one of these names. */
const THIS_MACHINE = /^(?:localhost|127\.|0\.0\.0\.0|\[?::1)/;

const namesOf = (suspects: readonly Suspect[]) => suspects.map(({ name }) => name);

/** An error belongs to a dependency by its address, its name, or the words that only its sort of store has. */
export function attribute(error: ErrorText, service: string, suspects: readonly Suspect[]): Attribution {
  const { text, signature, port } = error;
  const cause = signature?.cause ?? 'application-error';
  const store = storeThatSays(text) ?? STORES.find(({ ports }) => ports.includes(port ?? 0));
  const atPort = suspects.filter(({ ports }) => ports.includes(port ?? 0));

  if (signature?.proxy) {
    // A proxy's upstream is the service itself, unless the address is that of a dependency.
    const [upstream] = atPort;
    if (!upstream) return { cause, subject: service, owners: [service], candidates: [], store: undefined };
    const named = cause === 'service-slow' ? 'dependency-slow' : 'dependency-down';
    return { cause: named, subject: upstream.name, owners: [upstream.name], candidates: [upstream.name], store };
  }
  if (!signature?.ofDependency && traitsOf(cause).place !== 'dependency') {
    return { cause, subject: service, owners: [service], candidates: namesOf(suspects), store };
  }

  const ofADatabase = store?.database ?? cause.startsWith('database-');
  const possible = suspects.filter((suspect) => couldSay(suspect, store, ofADatabase));
  // A check speaks only for the port that it looked at.
  const addressed = port !== undefined && port !== 80 && port !== 443;
  const there = addressed
    ? atPort.length > 0
      ? atPort
      : possible.filter(({ ports }) => ports.length === 0)
    : possible;
  const { hosts, names } = mentionsIn(text, there);
  const ofThatSort = store || ofADatabase ? surestOf(there, store) : [];
  const owners = [hosts, names, atPort, ofThatSort].find(({ length }) => length > 0) ?? [];
  const [owner] = owners.length === 1 ? owners : [];

  const twins = TWINS.find((pair) => pair.includes(cause));
  // The check of a bare port calls anything that refuses it a dependency, and the logs should agree with that.
  const isDatabase = owner && (!owner.opaque || signature?.addressed) ? owner.role === 'database' : ofADatabase;
  return {
    cause: twins?.[isDatabase ? 0 : 1] ?? cause,
    subject: owner?.name ?? service,
    owners: namesOf(owners),
    candidates: namesOf(owners.length > 0 ? owners : possible),
    store,
  };
}

function couldSay({ opaque, stores, role }: Suspect, store: Store | undefined, ofADatabase: boolean): boolean {
  if (opaque && stores.length === 0) return true;
  if (store) return stores.includes(store);
  return !ofADatabase || role === 'database' || stores.some(({ database }) => database);
}

/** Those that are known to be of the right sort. A bare port only may be, which leaves the words of any database open. */
function surestOf(possible: readonly Suspect[], store: Store | undefined): Suspect[] {
  const known = possible.filter(({ stores, opaque }) => !opaque || stores.length > 0);
  return store || known.length === possible.length ? known : [];
}

function mentionsIn(text: string, suspects: readonly Suspect[]) {
  const lower = text.toLowerCase();
  // A name in a path, as in "GET /orders", is a route's and not a dependency's.
  const words = new Set(lower.match(/(?<![\w.-]|(?<!\/)\/)[\w-]+(?:\.[\w-]+)*/g));
  // A host with no dot may be an everyday word, so it must stand as an address does.
  const isIn = (host: string) =>
    words.has(host) && (host.includes('.') || [':', '"', "'"].some((end) => lower.includes(host + end)));
  return {
    hosts: suspects.filter(({ hosts }) => hosts.some((host) => isIn(host) && !THIS_MACHINE.test(host))),
    names: suspects.filter(({ name }) => words.has(name.toLowerCase())),
  };
}
