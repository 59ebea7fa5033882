import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { builtPath } from '../../../local/built.ts';
import { scratchFolder } from '../../support/pizarra.ts';

it.each(['ask-model', 'query-database'])('finds its WebAssembly in the %s bundle, away from node_modules', (name) => {
  const cwd = scratchFolder();
  cpSync(builtPath('functions', name), cwd, { recursive: true });
  const chunk = readdirSync(cwd).find((file) => file.startsWith('parser-'));
  const script = `import('./${chunk}').then((m) => m.parse('SELECT 1')).then((t) => console.log(JSON.stringify(t)))`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd }).toString()).toMatch(
    'SelectStmt',
  );
});
