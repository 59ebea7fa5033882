import type { Node, WithClause } from 'libpg-query';

/** One member of a parse tree. A key with a capital letter names a kind of node. */
export interface Branch {
  readonly key: string;
  readonly value: unknown;
  /** The names of the WITH queries that can be seen from here. */
  readonly withNames: ReadonlySet<string>;
}

type Keys<Union> = Union extends unknown ? keyof Union : never;
export type NodeOf<Kind extends Keys<Node>> = Extract<Node, Record<Kind, unknown>>[Kind];

/** Every member of the tree, whatever its kind, so that no clause can be overlooked. */
export function branchesOf(root: Node): Branch[] {
  const branches: Branch[] = [{ key: '', value: root, withNames: new Set() }];
  // The list grows as it is read: a long chain of operators is too deep for recursion.
  for (const { value, withNames } of branches) {
    if (typeof value !== 'object' || value === null) continue;
    const { withClause, ...members } = value as { withClause?: WithClause };
    const queries = withClause?.ctes ?? [];
    const names = queries.map((query) => ('CommonTableExpr' in query && query.CommonTableExpr.ctename) || '');
    const seeing = (count: number) => (count === 0 ? withNames : new Set([...withNames, ...names.slice(0, count)]));
    // Without RECURSIVE, a WITH query sees only those before it; its own name there means a real table.
    for (const [index, query] of queries.entries()) {
      branches.push({ key: '', value: query, withNames: seeing(withClause?.recursive ? names.length : index) });
    }
    const all = seeing(names.length);
    for (const [key, member] of Object.entries(members)) branches.push({ key, value: member, withNames: all });
  }
  return branches;
}

export function nodesOf<Kind extends Keys<Node>>(branches: readonly Branch[], kind: Kind) {
  return branches
    .filter(({ key }) => key === kind)
    .map(({ value, withNames }) => ({ node: value as NodeOf<Kind>, withNames }));
}

/** The parts of a dotted name. */
export function partsOf(name: readonly Node[] = []): string[] {
  return name.map((part) => ('String' in part ? (part.String.sval ?? '') : '*'));
}
