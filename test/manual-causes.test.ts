// Rules name their causes as they go, so no list exists to write the manual's tables from. These hold them to the source.
import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { KINDS } from '../kinds/list.ts';
import { CAUSES } from '../shared/incident/causes.ts';
import { SIGNATURES } from '../shared/logs/signatures.ts';

const REACHABILITY = 'shared/rules/reachability.ts';
const SQL = ['kinds/rds/*.ts', REACHABILITY];
const STALE = 'kinds/database/stale-connections.ts';
const BUSY = ['kinds/ec2/cpu-rule.ts', 'shared/rules/causes/surge.ts'];

/** Rules outside a kind's folder that judge its evidence. */
const BORROWED = {
  'auto-scaling': BUSY,
  ec2: BUSY,
  elasticache: [STALE],
  mysql: SQL,
  postgres: SQL,
  rds: [STALE],
  tcp: [REACHABILITY],
};

const read = (path) => readFileSync(path, 'utf8');
const sourceOf = (globs) =>
  globSync(globs, { ignore: ['**/discover*'] })
    .map(read)
    .join('\n');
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
    const known = quotedIn(sourceOf([...own, ...(BORROWED[kind] ?? [])]), "'");
    const rows = [...section.matchAll(/^(?:\||-) `([a-z-]+)`/gm)].map(([, cause]) => cause);
    expect(missing([...rows, ...quotedIn(section, '`')], known)).toEqual([]);
  });
});

it('the page of known errors has just the causes that a logged error can name', () => {
  const named = SIGNATURES.flatMap(({ cause }) => cause ?? []);
  const listed = quotedIn(sectionOf('docs/known-errors.md', 'Which errors'), '`');
  expect([missing(named, listed), missing(listed, [...named, 'application-error'])]).toEqual([[], []]);
});
