import type { Cause } from '../../incident/causes.ts';
import type { Phrase, Wording } from '../phrasebook.ts';
import type { Store } from '../stores.ts';

export interface Saying extends Wording {
  /** Words that could be innocent, such as `pool ~ full`. They are tried only on errors, after everyone's `phrases`. */
  readonly loose?: readonly Phrase[];
}

export interface Signature extends Saying {
  readonly id: string;
  readonly cause: Cause;
  /** Finishes "The logs show ...". */
  readonly shows: string;
  /** More ways to say it, with another `near` or `unless`. */
  readonly also?: readonly Saying[];
  /** The line names the address that could not be reached. */
  readonly addressed?: true;
  /** It is about the dependency whose words it uses, though its cause could be a service's own. */
  readonly ofDependency?: true;
  /** The cause where no listed dependency can be the one that said it. */
  readonly ifUnlisted?: Cause;
  /** For a kind's own with broad phrases: the common signature that it is tried just before, and not first of all. */
  readonly before?: string;
  /** Many faults end in this error, so any other sign outranks it. */
  readonly vague?: true;
  /** It says that no connection was made, but not why. A reason on another line, such as a wrong password, outranks it. */
  readonly bare?: true;
  /** Work goes on in spite of it, so it does not make a line an error. */
  readonly warns?: true;
  /** Only the service's own code or build can be at fault, so a release is to blame whatever its dependencies do. */
  readonly inCode?: true;
  /** A proxy says it of its upstream, which is the service. */
  readonly proxy?: true;
}

/** One phrase a line. */
export const lines = (text: string) => text.trim().split(/\n\s*/);

/** What only one kind's servers and clients print: the `wordings` of its `wordings.ts`. They apply to every log. */
export interface Wordings {
  /** The type of dependency that a line with these words is about, where a service has one. */
  readonly type?: string;
  /** More phrases for the common signatures, by their id. */
  readonly phrases?: Readonly<Record<string, readonly string[]>>;
  /** The same, for words and numbers that count only in a line that names this store or its driver. */
  readonly whereNamed?: Readonly<Record<string, readonly string[]>>;
  /** Words that show a line to be about a database, of whatever engine. */
  readonly databaseWords?: readonly string[];
  /** Errors that no other kind has. They are tried before the common ones. */
  readonly signatures?: readonly Signature[];
  /** What tells that a line or an address is about a store of this kind. */
  readonly store?: Omit<Store, 'type'> & StoreWords;
}

export interface StoreWords {
  /** Its drivers' classes, and the shapes of its error codes. */
  readonly codes: RegExp;
  /** Its name, as a message has it. */
  readonly named: RegExp;
  /** Words that others use too, but that are its own where the line names no store. */
  readonly presumed?: RegExp;
}
