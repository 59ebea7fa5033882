import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';
import * as z from 'zod';

const MODULES = 'node_modules/';
const RULE = '-'.repeat(80);
const manifestSchema = z.object({ name: z.string(), version: z.string(), license: z.string().optional() });

/** Their licences ask that bundled packages' notices travel with their code. */
export async function writeNotices(metafiles: readonly Metafile[], file: string): Promise<void> {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs)),
  );
  // An input such as `late:PATH` was made by a plug-in of the build, and is no file.
  const files = inputs.filter((input) => !/^\w{2,}:/.test(input));
  const folders = new Set(files.flatMap((input) => packageFolderOf(input) ?? []));
  // Packages of one vendor share one long text.
  const packagesByText = new Map<string, Set<string>>();
  for (const folder of [...folders].sort()) {
    const { title, text } = await noticeOf(folder);
    packagesByText.set(text, (packagesByText.get(text) ?? new Set()).add(title));
  }
  const notices = [...packagesByText].map(([text, titles]) => [RULE, ...titles, RULE, text, ''].join('\n'));
  await writeFile(file, ['The files in this folder include code from these packages.\n', ...notices].join('\n'));
}

function packageFolderOf(input: string): string | undefined {
  const start = input.lastIndexOf(MODULES) + MODULES.length;
  if (start < MODULES.length) return undefined;
  const parts = input.slice(start).split('/');
  return input.slice(0, start) + parts.slice(0, parts[0]?.startsWith('@') ? 2 : 1).join('/');
}

async function noticeOf(folder: string): Promise<{ title: string; text: string }> {
  const read = (name: string) => readFile(join(folder, name), 'utf8');
  const { name, version, license } = manifestSchema.parse(JSON.parse(await read('package.json')));
  const files = (await readdir(folder)).sort();
  const textOf = async (pattern: RegExp) =>
    (await Promise.all(files.filter((file) => pattern.test(file)).map(read))).join('\n').trim();
  // Some packages keep their licence at the end of the README.
  const text =
    (await textOf(/^(licen[cs]e|notice|copying)/i)) ||
    /^#+ licen[cs]e\b([\s\S]*)/im.exec(await textOf(/^readme/i))?.[1]?.trim();
  if (!text && !license) throw new Error(`${name} is bundled, but states no licence.`);
  return {
    title: `${name} ${version}${license ? ` (${license})` : ''}`,
    text: text || 'No licence file comes with these packages; each names its licence as above.',
  };
}
