import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { text } from '../../shared/config/values.ts';
import type { Describe } from '../../shared/resources/description.ts';

export const config = {
  dependency: z.strictObject({
    type: z.literal('disk'),
    path: text.describe('Any file or folder on the disk.'),
    maxPercent: z.number().min(1).max(100).optional().describe('Also fail at this percentage of space or inodes.'),
  }),
} satisfies KindConfig;

export const describe: Describe = {
  dependency: (dependency) =>
    dependency.type === 'disk' ? { role: 'other', names: [`disk:${dependency.path}`] } : undefined,
  anchor(written, absolute) {
    if (written.type === 'disk') written.path = absolute(written.path);
  },
};
