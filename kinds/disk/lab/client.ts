import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { LabClient } from '../../../local/lab/service-settings.ts';

/** Each order spools a receipt. */
export const connect: LabClient = (folder) => async () => {
  const receipt = join(folder, `receipt-${randomUUID()}`);
  await writeFile(receipt, 'paid').finally(() => rm(receipt, { force: true }));
};
