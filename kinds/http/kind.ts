import * as z from 'zod';
import { endpointSchema } from '../../shared/config/endpoint.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import type { Describe } from '../../shared/resources/description.ts';
import { addressOfUrl } from '../../shared/resources/url.ts';

export const config = { dependency: endpointSchema.extend({ type: z.literal('http') }) } satisfies KindConfig;

export const describe: Describe = {
  dependency(dependency) {
    if (dependency.type !== 'http') return undefined;
    const { hostname, pathname } = new URL(dependency.url);
    return {
      role: 'service',
      names: [addressOfUrl(dependency.url)],
      path: pathname,
      unmarkedHost: dependency.inVpc === undefined ? hostname : undefined,
    };
  },
};
