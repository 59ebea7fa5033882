import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { keysTable } from '../scripts/manual/keys.ts';
import { manualPages, withTables } from '../scripts/manual/pages.ts';
import { duration } from '../shared/config/values.ts';

it.each(manualPages())('%s has current tables (write them with: npm run generate)', (path, text) => {
  expect(readFileSync(path, 'utf8')).toBe(text);
});

const tables = { one: () => 'costs $1', two: () => '2' };
const region = (name, text) => `<!-- generated: ${name} -->\n${text}<!-- end -->\n`;

it('rewrites each marked region, and nothing around it', () => {
  expect(withTables(`a\n${region('one', 'old\n')}b\n${region('two', '')}c`, tables)).toBe(
    `a\n${region('one', 'costs $1\n')}b\n${region('two', '2\n')}c`,
  );
});

it('refuses an unknown table, and a region with no end', () => {
  expect(() => withTables(region('three', ''), tables)).toThrow('no table named "three"');
  expect(() => withTables(`<!-- generated: one -->\nprose\n${region('two', '')}`, tables)).toThrow('no <!-- end -->');
});

it('gives each key its default and its meaning', () => {
  const schema = z.object({
    type: z.literal('queue'),
    name: z.string().describe('A name | an ARN.'),
    maxAge: duration.prefault('5m').describe('How old.'),
    region: z.string().optional().describe("Where it is. Default: the stack's."),
    retry: z.object({ times: z.number().default(3).describe('How often.') }).optional(),
  });
  const options = { omit: ['type'], expand: ['retry'], links: { name: 'names.md' } };

  expect(keysTable(schema, options).split('\n').slice(2)).toEqual([
    '| [`name`](names.md) | required | A name \\| an ARN. |',
    '| `maxAge` | `5m` | How old. |',
    "| `region` | the stack's | Where it is. |",
    '| `retry.times` | `3` | How often. |',
  ]);
  expect(() => keysTable(schema)).toThrow('type needs a .describe() text');
});
