import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { changeFileProbes } from '../../../functions/probes/changes-file.ts';
import { lookWith, serviceWith } from '../../support/looks.ts';
import { scratchFolder } from '../../support/pizarra.ts';

const record = (minutesAgo, more) => JSON.stringify({ at: new Date(Date.now() - minutesAgo * 60_000), ...more });

function look(lines) {
  const file = join(scratchFolder(), 'deploys');
  if (lines) writeFileSync(file, lines.join('\r\n'));
  return lookWith(changeFileProbes(serviceWith({ changes: [{ file }] }))[0]);
}

describe('a change file', () => {
  it('lists recent changes newest first, and says what it could not read', async () => {
    const seen = await look([
      record(5, { version: 42 }),
      record(2000, { version: 'old' }),
      '{"at": "soon"}',
      record(1, { type: 'configuration', description: 'smaller pool' }),
      record(-60, { version: 'planned' }),
    ]);
    expect(seen.data.changes.map(({ description }) => description)).toEqual(['smaller pool', 'deployment of 42']);
    expect(seen.partial).toBe('1 line could not be read');
  });

  it('says when a release began to serve, and keeps one whose time for that is wrong', async () => {
    const at = '2100-01-01T02:00:00+02:00';
    const wrong = ['soon', 7, '2001-01-01T00:00:00Z'].map((servingAt) => record(9, { servingAt }));
    const seen = await look([record(5, { servingAt: at }), record(6, { servingAt: null }), ...wrong]);
    expect(seen.data.changes.map(({ servingAt }) => servingAt)).toEqual([
      '2100-01-01T00:00:00.000Z',
      ...Array(4).fill(undefined),
    ]);
    expect(seen.partial).toBe('"servingAt" was left out of 3 changes, as it is not a time at or after "at"');
  });

  it('is empty when nothing changed, and a gap when it is missing or is something else', async () => {
    expect((await look([record(2000)])).status).toBe('empty');
    await expect(look(undefined)).rejects.toThrow('does not exist');
    await expect(look(['deployed v2'])).rejects.toThrow('JSON object');
  });

  it('is read from its end, and says what was cut', async () => {
    const seen = await look(Array.from({ length: 10_000 }, (_, n) => record(100 - n / 100, { version: n })));
    expect(seen.data.changes[0].version).toBe('9999');
    expect(seen.partial).toBe('only the newest 20 changes are listed; only the last 256 KiB were read');
  });
});
