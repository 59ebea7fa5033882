import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scoreLogs } from '../../bench/diagnosis-logs.ts';
import { scratchFolder } from '../../support/pizarra.ts';

function folderWith(logs, expected, expectedAt = 'logs/expected.json') {
  const root = scratchFolder();
  mkdirSync(join(root, 'logs'));
  for (const [name, text] of Object.entries(logs)) writeFileSync(join(root, 'logs', name), text);
  if (expected) writeFileSync(join(root, expectedAt), JSON.stringify(expected));
  return join(root, 'logs');
}

it.each(['logs/expected.json', 'logs-expected.json'])('scores each log against %s', async (expectedAt) => {
  const full = '2011-03-01T10:00:00Z ERROR write: no space left on device\n';
  const logs = { right: full, other: full, plain: 'ERROR it broke\n', noise: 'ERROR it broke\n', quiet: 'INFO up\n' };
  const expected = {
    right: ['disk-full'],
    other: ['throttling'],
    plain: ['throttling'],
    noise: ['inconclusive', 'no-fault'],
    quiet: ['throttling'],
  };
  const { counts, results } = await scoreLogs(folderWith(logs, expected, expectedAt));
  expect(results.map(({ outcome }) => outcome)).toEqual(['right', 'wrong', 'unnamed', 'wrong', 'unnamed']);
  expect(counts).toEqual({ cases: 5, right: 1, wrong: 2, unnamed: 2 });
});

it.each([
  [undefined, 'The accepted causes are in neither'],
  [{ 'a.log': 'disk-full' }, "must be JSON that gives each file's accepted causes"],
  [{ 'a.log': ['disk-full'] }, 'a.log has accepted causes, but is not in'],
])('says what is wrong with the answers %j', async (expected, message) => {
  await expect(scoreLogs(folderWith({}, expected))).rejects.toThrow(message);
});
