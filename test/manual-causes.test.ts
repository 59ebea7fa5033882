// Rules name their causes as they go, so no list exists to write the manual's tables from. These hold them to the source.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { KINDS } from '../kinds/list.ts';
import { CAUSES } from '../shared/incident/causes.ts';
import { SIGNATURES } from '../shared/logs/signatures.ts';

const SURGE = 'shared/rules/causes/surge.ts';

/** Rules that judge a kind's evidence, although the kind does not import them. */
const ALSO = { 'auto-scaling': [SURGE], ec2: [SURGE], mysql: ['kinds/rds/*.ts'], postgres: ['kinds/rds/*.ts'] };

const read = (path) => readFileSync(path, 'utf8');
const sourceOf = (globs) =>
  globSync(globs, { ignore: ['**/discover*'] })
    .map(read)
    .join('\n');
/** The shared rules, and those of other kinds, that these files import. */
const importedBy = (globs) =>
  globSync(globs)
    .flatMap((file) => [...read(file).matchAll(/from '(\.\.\/[^']+)'/g)].map(([, path]) => join(dirname(file), path)))
    .filter((path) => /^(?:kinds|shared\/rules)\//.test(path));
const missing = (wanted, given) => [...new Set(wanted)].filter((one) => !given.includes(one));
const quotedIn = (text, quote) => CAUSES.filter((cause) => text.includes(quote + cause + quote));
const sectionOf = (page, heading) =>
  read(page)
    .split(/^## /m)
    .find((section) => section.startsWith(heading));

describe.each(KINDS)('the page of %s', (kind) => {
  const section = sectionOf(`docs/kinds/${kind}.md`, 'Causes');
  const own = [`kinds/${kind}/*.ts`, ...(['postgres', 'mysql'].includes(kind) ? ['kinds/database/*.ts'] : [])];

  it('gives every cause that its rules find', () => {
    const findings = sourceOf(own).match(/\bcause(?::| =) [^,\n]+|\b(?:seen|suspicion)\('[^']+'/g) ?? [];
    // A check of the user's own has whatever cause they give it.
    const found = kind === 'custom' ? [] : quotedIn(findings.join(), "'");
    expect(missing(found, quotedIn(section, '`'))).toEqual([]);
  });

  it('gives no cause that its rules do not know', () => {
    const known = quotedIn(sourceOf([...own, ...importedBy(own), ...(ALSO[kind] ?? [])]), "'");
    const rows = [...section.matchAll(/^(?:\||-) `([a-z-]+)`/gm)].map(([, cause]) => cause);
    expect(missing([...rows, ...quotedIn(section, '`')], known)).toEqual([]);
  });
});

it('the page of known errors has just the causes that a logged error can name', () => {
  const named = SIGNATURES.flatMap(({ cause }) => cause ?? []);
  const listed = quotedIn(sectionOf('docs/known-errors.md', 'Which errors'), '`');
  expect([missing(named, listed), missing(listed, [...named, 'application-error'])]).toEqual([[], []]);
});
