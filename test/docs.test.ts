import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { createProgram } from '../cli/program.ts';
import { parseConfig } from '../config-file/load.ts';
import { createApi } from '../functions/api/app.ts';
import { exampleVariables } from './support/manual.ts';

const pages = ['README.md', ...readdirSync('docs', { recursive: true }).map((file) => join('docs', file))]
  .filter((file) => file.endsWith('.md'))
  .map((file) => ({ file, text: readFileSync(file, 'utf8') }));

const blocksOf = (language) =>
  pages.flatMap(({ file, text }) =>
    [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)]
      .filter((match) => match[1] === language)
      .map((match, n) => ({ file, n, code: match[2] })),
  );

it.each(blocksOf('yaml'))('$file: configuration example $n is valid', ({ file, code }) => {
  expect(Object.keys(parseConfig(code, file, exampleVariables(code)).input)).not.toEqual([]);
});

it('every TypeScript example compiles', () => {
  // Inside the checkout, so that the examples find its packages. `.` stands for its root in a contributor's example.
  mkdirSync('dist', { recursive: true });
  const folder = mkdtempSync(resolve('dist', 'examples-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const examples = blocksOf('ts');
  for (const { file, n, code } of examples) {
    const home = /^\/\/ (\S+\.ts)$/m.exec(code)?.[1] ?? 'example.ts';
    const located = code.replace(/from '(\.[^']+)'/g, (_all, path) => `from '${resolve(dirname(home), path)}'`);
    writeFileSync(join(folder, `${file.replace(/\W/g, '-')}-${n}.ts`), `${located}\nexport {};`);
  }
  const paths = {
    pizarra: ['../../index.ts'],
    'pizarra/blackboard': ['../../library/blackboard.ts'],
    'pizarra/guards': ['../../shared/guards/index.ts'],
  };
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({ extends: '../../tsconfig.json', compilerOptions: { paths }, include: ['*.ts'] }),
  );

  const { status, stdout } = spawnSync('npx', ['tsc', '-p', folder], { encoding: 'utf8' });
  expect([examples.length > 0, status, stdout]).toEqual([true, 0, '']);
});

it.each(pages)('$file links only to pages and headings that exist', ({ file, text }) => {
  const anchorsOf = (page) =>
    [...readFileSync(page, 'utf8').matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

it.each([
  ['README.md', 'docs'],
  ['docs/kinds.md', 'docs/kinds'],
])('%s lists every page in %s', (index, folder) => {
  const text = readFileSync(index, 'utf8');
  const links = pages.filter(({ file }) => dirname(file) === folder).map(({ file }) => relative(dirname(index), file));
  expect(links).not.toEqual([]);
  expect(links.filter((link) => !text.includes(`(${link})`))).toEqual([]);
});

it('the commands page lists every command and option', () => {
  const namesIn = (command) => [
    command.name(),
    ...command.options.map((option) => option.long),
    ...command.commands.flatMap(namesIn),
  ];
  const page = readFileSync('docs/commands.md', 'utf8');
  expect(namesIn(createProgram()).filter((name) => !page.includes(name))).toEqual([]);
});

it('the manual has every route of the API', () => {
  const manual = pages.map(({ text }) => text).join('\n');
  const { routes } = createApi({ runtime: {} });
  const named = routes.filter(({ path }) => !path.endsWith('*')).map(({ method, path }) => `${method} ${path}`);
  const isListed = (route) => new RegExp(`\`${route.replace(/:\w+/g, '[A-Z]+')}[\`?]`).test(manual);
  expect(named).toContain('POST /api/alarms');
  expect(named.filter((route) => !isListed(route))).toEqual([]);
});
