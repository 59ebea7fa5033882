import { KIND_WORDINGS } from '../../kinds/parts/wordings.ts';
import { Phrasebook, type Wording } from './phrasebook.ts';
import { BUGS } from './signatures/bugs.ts';
import { CONNECTIONS } from './signatures/connections.ts';
import { CREDENTIALS } from './signatures/credentials.ts';
import { DATABASE_OUTAGES } from './signatures/database-outages.ts';
import { DATABASE_REFUSALS } from './signatures/database-refusals.ts';
import { DISKS } from './signatures/disks.ts';
import { HARMLESS } from './signatures/harmless.ts';
import { HOSTS } from './signatures/hosts.ts';
import { LIMITS } from './signatures/limits.ts';
import { LOAD } from './signatures/load.ts';
import { LOCKS } from './signatures/locks.ts';
import { NETWORK } from './signatures/network.ts';
import { POOLS } from './signatures/pools.ts';
import { PROXIES } from './signatures/proxies.ts';
import { QUEUES } from './signatures/queues.ts';
import { RESOURCES } from './signatures/resources.ts';
import { SCHEMA } from './signatures/schema.ts';
import type { Saying, Signature } from './signatures/signature.ts';
import { STARTUP } from './signatures/startup.ts';
import { TIMEOUTS } from './signatures/timeouts.ts';
import { blank } from './words.ts';

export type { Signature };

/** The first that matches wins, so a reason comes before what it leads to. */
export const COMMON_SIGNATURES: readonly Signature[] = [
  ...RESOURCES,
  ...DISKS,
  ...LOAD,
  ...DATABASE_REFUSALS,
  ...LOCKS,
  ...SCHEMA,
  ...NETWORK,
  ...LIMITS,
  ...CREDENTIALS,
  ...STARTUP,
  ...BUGS,
  ...PROXIES,
  ...HOSTS,
  ...DATABASE_OUTAGES,
  ...POOLS,
  ...CONNECTIONS,
  ...TIMEOUTS,
  ...QUEUES,
];

const OF_KINDS = KIND_WORDINGS.flatMap(({ signatures = [] }) => signatures);

const addedByKinds = (id: string): Saying[] =>
  KIND_WORDINGS.flatMap(({ phrases, whereNamed, store }) => [
    { phrases: phrases?.[id] ?? [] },
    { phrases: whereNamed?.[id] ?? [], near: store && [store.codes, store.named] },
  ]).filter(({ phrases }) => phrases.length > 0);

/** What real clients and servers print. */
export const SIGNATURES: readonly Signature[] = [
  ...OF_KINDS.filter(({ before }) => !before),
  ...COMMON_SIGNATURES.flatMap((common) => [
    ...OF_KINDS.filter(({ before }) => before === common.id),
    { ...common, also: [...(common.also ?? []), ...addedByKinds(common.id)] },
  ]),
];

/** With no signature, it is harmless. */
interface Entry extends Wording {
  readonly signature?: Signature;
  readonly isLoose?: boolean;
}

function entriesOf(signatures: readonly Signature[], list: 'phrases' | 'loose'): Entry[] {
  return signatures.flatMap((signature) =>
    [signature, ...(signature.also ?? [])].flatMap(({ near, unless, [list]: phrases }) =>
      phrases?.length ? { phrases, near, unless, signature, isLoose: list === 'loose' } : [],
    ),
  );
}

/** A mistake in the code names whatever it tripped over, and a proxy's errors are all about its upstream. */
const goesEarly = ({ cause, proxy }: Signature) => cause === 'application-error' || proxy;
const goesLast = (signature: Signature) => signature.vague && !goesEarly(signature);

const inOrder = (): Entry[] => [
  ...entriesOf(
    SIGNATURES.filter(({ vague }) => !vague),
    'phrases',
  ),
  ...HARMLESS,
  ...entriesOf(
    SIGNATURES.filter((one) => one.vague && !goesLast(one)),
    'phrases',
  ),
  ...entriesOf(
    SIGNATURES.filter((one) => !goesLast(one)),
    'loose',
  ),
  ...entriesOf(SIGNATURES.filter(goesLast), 'phrases'),
  ...entriesOf(SIGNATURES.filter(goesLast), 'loose'),
];

let built: Phrasebook<Entry> | undefined;

/** Built on first use, as most that import this file only look a signature up by its id. */
function phrasebook(): Phrasebook<Entry> {
  built ??= new Phrasebook(inOrder());
  return built;
}

/** In a line that tells of no failure, "read timeout 30s" and `max_user_connections = 9` are settings. */
const SETTING =
  /timeout\w{0,9}\W{1,40}(?:set to |is |of )?\d|\b[a-z]{1,20}(?:[_.-][a-z]{1,20}){1,9}(?<!code|status)"? ?[=:] ?"?(?:\d|true|false)/gi;

/** What a text says: a known error, or something `harmless`. Loose wordings count only where it `failed`. */
export function meaningOf(text: string, failed: boolean): Signature | 'harmless' | undefined {
  const found = phrasebook().find(failed ? text : blank(text, SETTING), ({ isLoose }) => failed || !isLoose);
  return found && (found.entry.signature ?? 'harmless');
}

/** The known error in a text that tells of a failure. */
export const matchSignature = (text: string): Signature | undefined => phrasebook().find(text)?.entry.signature;

/** Where the words that tell the cause begin, so that a long line can be shortened around them. */
export function decisiveAt(text: string): number | undefined {
  const found = phrasebook().find(text);
  return found?.entry.signature && found.at;
}

/** Whether some phrase holds this number, as `exit code 137` does. */
export const isKnownCode = (digits: string) => phrasebook().numbers.has(digits);

const BY_ID = new Map(SIGNATURES.map((signature) => [signature.id, signature]));

export function signatureNamed(id: string | undefined): Signature | undefined {
  return BY_ID.get(id ?? '');
}
