import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { host, inVpc, port } from '../../shared/config/values.ts';
import type { Describe } from '../../shared/resources/description.ts';

export const config = {
  dependency: z.strictObject({
    type: z.literal('tcp'),
    host: host.describe('Its name or address.'),
    port: port.describe('Its port.'),
    inVpc,
  }),
} satisfies KindConfig;

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'tcp') return undefined;
    const { host, port, inVpc } = dependency;
    return {
      role: 'service',
      opaque: true,
      names: [{ host, port }],
      unmarkedHost: inVpc === undefined ? host : undefined,
    };
  },
};
