import { milliseconds } from '../../shared/text.ts';
import { NETWORK_ANSWERS } from '../../shared/views/network.ts';
import type { Views } from '../../shared/views/view.ts';
import { errorBlock } from '../../shared/views/view.ts';

export const view: Views = {
  tcp: ({ address, reachable, latencyMs, error }) => ({
    facts: {
      Address: { code: address },
      Answer: reachable ? 'Connected' : NETWORK_ANSWERS[error?.kind ?? 'other'],
      Latency: latencyMs !== undefined && milliseconds(latencyMs),
    },
    blocks: [errorBlock(error)],
  }),
};
