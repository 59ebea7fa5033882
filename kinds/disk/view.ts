import { size, whole } from '../../shared/text.ts';
import type { Views } from '../../shared/views/view.ts';
import type { Usage } from './evidence.ts';
import { percentUsed } from './evidence.ts';

const meter = (label: string, usage: Usage, amount: (value: number) => string) => ({
  meter: label,
  value: usage.used,
  limit: usage.used + usage.free,
  text: `${percentUsed(usage)}% used, ${amount(usage.free)} free`,
});

export const view: Views = {
  disk: ({ path, bytes, inodes }) => ({
    title: 'Disk',
    facts: { Path: { code: path } },
    blocks: [meter('Space', bytes, size), inodes && meter('Inodes', inodes, whole)],
  }),
};
