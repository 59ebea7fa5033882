import type { Node, TypeName } from 'libpg-query';
import { FUNCTIONS, SETTINGS, TYPES } from './allowed.ts';
import { type Branch, nodesOf, partsOf } from './tree.ts';

/** Why the query may not run the code that it names: by a call, an operator, a cast, or a call written as a field. */
export function* callFaults(branches: readonly Branch[]): Generator<string> {
  for (const { node } of nodesOf(branches, 'FuncCall')) {
    const name = builtIn(node.funcname);
    if (!FUNCTIONS.has(name)) yield `The function ${name} is not on the list of allowed functions.`;
    const [first] = node.args ?? [];
    const setting = first && 'A_Const' in first ? first.A_Const.sval?.sval : undefined;
    if (name === 'current_setting' && !SETTINGS.has(setting ?? '')) {
      yield `current_setting may read only: ${[...SETTINGS].join(', ')}.`;
    }
  }
  const operators = [
    ...nodesOf(branches, 'A_Expr').map(({ node }) => node.name),
    ...nodesOf(branches, 'SubLink').map(({ node }) => node.operName),
    ...nodesOf(branches, 'SortBy').map(({ node }) => node.useOp),
  ];
  for (const name of operators.map(builtIn)) {
    if (name.includes('.')) yield `The operator ${name} is not one of PostgreSQL's own.`;
  }
  for (const { key, value } of branches) {
    const name = key === 'typeName' && builtIn((value as TypeName).names);
    if (name !== false && !TYPES.has(name)) yield `The type ${name} is not on the list of allowed types.`;
  }
  yield* fieldFaults(branches);
}

/** PostgreSQL reads `(10).pg_sleep` as a call, and `n.pg_sleep` too where `n` is a function's result in FROM. */
function* fieldFaults(branches: readonly Branch[]): Generator<string> {
  for (const { node } of nodesOf(branches, 'A_Indirection')) {
    if (node.indirection?.some((part) => !('A_Indices' in part))) yield 'Write table.column, not (value).field.';
  }
  const references = nodesOf(branches, 'ColumnRef').map(({ node }) => partsOf(node.fields));
  for (const { node } of nodesOf(branches, 'RangeFunction')) {
    const [item] = node.functions ?? [];
    const call = item && 'List' in item ? item.List.items?.[0] : undefined;
    if (node.is_rowsfrom || !call || !('FuncCall' in call)) {
      yield 'A function in FROM must be one plain call.';
      continue;
    }
    const alias = node.alias?.aliasname ?? builtIn(call.FuncCall.funcname);
    const columns = partsOf(node.alias?.colnames);
    for (const parts of references) {
      const column = parts.at(-1) ?? '';
      const isWhole = column === '*' && parts.length > 1;
      if (parts.at(-2) === alias && !isWhole && !columns.includes(column)) {
        yield `Name the columns of a function in FROM before using them: AS ${alias}(${column}).`;
      }
    }
  }
}

/** The query runs with only `pg_catalog` on its path, so a bare name is PostgreSQL's own. Any other keeps its dot. */
function builtIn(name?: readonly Node[]): string {
  const parts = partsOf(name);
  return (parts.length === 2 && parts[0] === 'pg_catalog' ? parts.slice(1) : parts).join('.');
}
