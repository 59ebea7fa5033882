import { oneLine } from '../../shared/text.ts';

// The server cuts a statement's text short, so a real parser would refuse many.

/** A quoted name, the opening of a comment that the server runs, any other comment, or a string. */
const QUOTED =
  /(`[^`]*`)|\/\*M?!\d*|\/\*[\s\S]*?(?:\*\/|$)|\*\/|(?:--\s|#)[^\n]*|'(?:\\[\s\S]|[^'\\])*'?|"(?:\\[\s\S]|[^"\\])*"?/g;
const DDL =
  /^(?:alter|(?:create(?: or replace)?|drop)(?!(?: or replace)? temporary)|truncate|rename|optimize|repair)\b/i;
const NAME = String.raw`(\x60[^\x60]+\x60|[\p{L}\p{N}_$]+)`;
const TABLE = `(?:(?:if (?:not )?exists|ignore|low_priority) )*(?:${NAME}\\.)?${NAME}`;
const DDL_TABLE = new RegExp(String.raw`\b(?:tables?|truncate(?: table)?|on) ${TABLE}`, 'giu');
const USED_TABLE = new RegExp(String.raw`(?:^update|^lock tables?|\b(?:from|join|into)) ${TABLE}`, 'giu');

function statementsIn(query: string): string[] {
  const bare = query.replace(QUOTED, (_all, name: string | undefined) => name ?? ' ');
  return bare.split(';').map((statement) => oneLine(statement).replace(/^set statement .*? for /i, ''));
}

export function hasDdl(query: string): boolean {
  return statementsIn(query).some((statement) => DDL.test(statement));
}

/**
 * The metadata locks that a statement needs, as far as its text tells. It leaves a table out sooner than guess, since
 * a wrong table would name an innocent session: DDL counts for its first table, and only the first may be written to.
 */
export function locksWantedBy(query: string, database: string) {
  const [statement = ''] = statementsIn(query);
  const isDdl = DDL.test(statement);
  const tables = [...statement.matchAll(isDdl ? DDL_TABLE : USED_TABLE)].slice(0, isDdl ? 1 : undefined);
  return tables.map(([, schema = database, table = ''], index) => ({
    schema: schema.replaceAll('`', ''),
    table: table.replaceAll('`', ''),
    mode: isDdl ? 'EXCLUSIVE' : index === 0 ? modeOf(statement) : 'SHARED_READ',
  }));
}

function modeOf(statement: string): string {
  if (/^lock tables? [^,]* write\b/i.test(statement)) return 'SHARED_NO_READ_WRITE';
  if (/^lock /i.test(statement)) return 'SHARED_READ_ONLY';
  return /^(?:insert|update|delete|replace|load)\b| for update\b/i.test(statement) ? 'SHARED_WRITE' : 'SHARED_READ';
}
