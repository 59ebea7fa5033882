import { existsSync } from 'node:fs';
import { KINDS } from '../kinds/list.ts';

/** What a kind may export, and from which file. Each has a list of its own, so a bundle takes only what it uses. */
export const PARTS = {
  config: 'kind.ts',
  describe: 'kind.ts',
  causes: 'causes.ts',
  evidence: 'evidence.ts',
  view: 'view.ts',
  wordings: 'wordings.ts',
  rules: 'rules.ts',
  checks: 'check.ts',
  states: 'state.ts',
  changes: 'changes.ts',
  queries: 'query.ts',
  dialect: 'dialect.ts',
  actions: 'actions.ts',
  cdk: 'cdk.ts',
  scenarios: 'lab/scenarios.ts',
};

const identifier = (kind: string) => kind.replace(/-(\w)/g, (_dash, letter: string) => letter.toUpperCase());

/** The path and the text of each list. */
export function partLists(): [string, string][] {
  return Object.entries(PARTS).map(([part, file]) => {
    const kinds = KINDS.filter((kind) => existsSync(`kinds/${kind}/${file}`));
    const lines = [
      '// Written by `npm run generate`, from list.ts and the files that each kind has.',
      ...kinds.map((kind) => `import { ${part} as ${identifier(kind)} } from '../${kind}/${file}';`),
      '',
      `export const KIND_${part.toUpperCase()} = [${kinds.map(identifier).join(', ')}] as const;\n`,
    ];
    return [`kinds/parts/${part}.ts`, lines.join('\n')];
  });
}
