import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readAnyTail, readTail } from '../../../functions/probes/file-tail.ts';
import { scratchFolder } from '../../support/pizarra.ts';

function fileWith(bytes) {
  const path = join(scratchFolder(), 'file');
  writeFileSync(path, bytes);
  return path;
}

it.each(['utf8', 'utf16le'])('reads all of a file in %s, or its last whole lines', async (encoding) => {
  const text = `${'first '.repeat(9)}\ncafé\n`;
  const path = fileWith(Buffer.from(`\ufeff${text}`, encoding));
  expect(await readTail(path, 4096)).toMatchObject({ text, cut: false });
  expect(await readTail(path, 21)).toMatchObject({ text: 'café\n', cut: true });
});

it('names the cause when no line can be read, unless the file may hold anything', async () => {
  const path = fileWith(Buffer.from('4312\r\n', 'utf16le'));
  await expect(readTail(path, 4096)).rejects.toThrow(/file cannot be read: .*byte order mark/);
  expect(await readAnyTail(path, 4096)).toMatchObject({ cut: false });
});
