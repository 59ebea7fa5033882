import type { DataOf, EvidenceData } from '../evidence/evidence.ts';

/** A value that is absent or false is left out. */
export type Fact = string | number | { readonly code: string } | { readonly at: string } | false | undefined;

/** One entry of a list: an event, or a session with those that wait behind it. */
export interface Item {
  readonly text: string;
  /** A word of warning beside it. */
  readonly flag?: string | false;
  readonly at?: string;
  readonly details?: readonly (string | false | undefined)[];
  readonly code?: string;
  readonly items?: readonly Item[];
}

export type Block =
  | { readonly code: string }
  | { readonly note: string }
  | { readonly meter: string; readonly value: number; readonly limit: number; readonly text?: string }
  | { readonly table: string; readonly columns: readonly string[]; readonly rows: readonly (readonly Fact[])[] }
  | { readonly list: string; readonly items: readonly Item[] };

/** Evidence as the console, the terminal and the report draw it, with no need to know its kind. */
export interface View {
  /** What was looked at, such as "Database". The tool's name unless given. */
  readonly title?: string;
  readonly facts?: Readonly<Record<string, Fact>>;
  readonly blocks?: readonly (Block | false | undefined)[];
}

/** By the `kind` of the data: the `view` of a kind's `view.ts`. It is made when read, so stored evidence gains it too. */
export type Views = { readonly [Kind in EvidenceData['kind']]?: (data: DataOf<Kind>, tool: string) => View };

export function errorBlock(error: { code?: string; message: string } | undefined): Block | undefined {
  return error && { code: error.code ? `${error.code}: ${error.message}` : error.message };
}
