import type { RawStmt } from 'libpg-query';
import { messageOf } from '../../../shared/errors.ts';
import { clip } from '../../../shared/text.ts';
import { NODES, STATISTICS_VIEWS } from './allowed.ts';
import { callFaults } from './calls.ts';
import { type Branch, branchesOf, type NodeOf, nodesOf } from './tree.ts';

const MAX_QUERY_CHARACTERS = 4000;

/** A query that may run, with its tables' schemas spelled out and no closing semicolon; or why it may not. */
export type CheckedQuery = { readonly sql: string } | { readonly refused: string };

interface Relation {
  readonly schema: string;
  readonly name: string;
}

/**
 * Reads a model's query with PostgreSQL's own parser. It holds only where the query then runs with `search_path` set
 * to `pg_catalog`. `tables` are the user's, as `orders` or `billing.invoices`.
 */
export async function checkQuery(query: string, tables: readonly string[]): Promise<CheckedQuery> {
  if (query.length > MAX_QUERY_CHARACTERS)
    return { refused: `A query has at most ${MAX_QUERY_CHARACTERS} characters.` };
  const { parse, loadModule } = await import('./parser.ts');
  await loadModule();
  let statements: RawStmt[];
  try {
    statements = (await parse(query)).stmts ?? [];
  } catch (error) {
    return { refused: `That is not valid SQL: ${clip(messageOf(error), 200)}.` };
  }
  const [statement] = statements;
  if (statements.length !== 1 || !statement?.stmt || !('SelectStmt' in statement.stmt)) {
    return { refused: 'Give exactly one SELECT or WITH query.' };
  }

  const branches = branchesOf(statement.stmt);
  const allowed = [...[...STATISTICS_VIEWS].map((name) => ({ schema: 'pg_catalog', name })), ...tables.map(relationOf)];
  const reads = nodesOf(branches, 'RangeVar')
    .filter(({ node, withNames }) => node.schemaname || !withNames.has(node.relname ?? ''))
    .map(({ node }) => ({ node, relation: allowed.find((relation) => isNamedBy(node, relation)) }));
  const unlisted = reads.filter(({ relation }) => !relation).map(({ node }) => unlistedFault(node, tables));
  const [refused] = [...syntaxFaults(branches), ...callFaults(branches), ...unlisted];
  return refused ? { refused } : { sql: withSchemas(query, statement, reads) };
}

function* syntaxFaults(branches: readonly Branch[]): Generator<string> {
  for (const { key } of branches) {
    if (key === 'intoClause') yield 'SELECT INTO creates a table.';
    else if (key === 'lockingClause') yield 'FOR UPDATE and FOR SHARE take locks.';
    else if (key.endsWith('Stmt') && !NODES.has(key)) yield 'A WITH query may only select.';
    else if (/^[A-Z]/.test(key) && !NODES.has(key)) yield `This kind of expression is not allowed: ${key}.`;
  }
  for (const { node } of nodesOf(branches, 'CommonTableExpr')) {
    // Every relation on the path has this prefix, so a name taken for a WITH query can never reach one.
    if (node.ctename?.startsWith('pg_')) yield `A WITH query's name may not begin with pg_.`;
  }
}

/** As in SQL, a name is folded to lower case unless it is in double quotes. */
function relationOf(table: string): Relation {
  const parts = table.split('.').map((part) => (/^".*"$/.test(part) ? part.slice(1, -1) : part.toLowerCase()));
  const name = parts.pop() ?? '';
  const inCatalog = name.startsWith('pg_') && !name.startsWith('pg_stat_statements');
  return { name, schema: parts.pop() ?? (inCatalog ? 'pg_catalog' : 'public') };
}

function isNamedBy({ catalogname, schemaname, relname }: NodeOf<'RangeVar'>, { schema, name }: Relation): boolean {
  return !catalogname && relname === name && (schemaname ?? schema) === schema;
}

function unlistedFault({ schemaname, relname }: NodeOf<'RangeVar'>, tables: readonly string[]): string {
  const name = schemaname ? `${schemaname}.${relname}` : relname;
  return `${name} may not be read. These may: ${[...tables, ...STATISTICS_VIEWS].join(', ')}.`;
}

/** The parser's positions count bytes. */
function withSchemas(
  query: string,
  { stmt_location: start = 0, stmt_len: length }: RawStmt,
  reads: readonly { node: NodeOf<'RangeVar'>; relation?: Relation }[],
): string {
  const bytes = new TextEncoder().encode(query);
  const text = (from: number, to?: number) =>
    new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(from, to));
  const bare = reads.filter(({ node }) => !node.schemaname);
  let sql = '';
  let from = start;
  for (const { node, relation } of bare.sort((a, b) => (a.node.location ?? 0) - (b.node.location ?? 0))) {
    sql += `${text(from, node.location)}"${relation?.schema.replaceAll('"', '""')}".`;
    from = node.location ?? from;
  }
  return sql + text(from, length ? start + length : undefined);
}
