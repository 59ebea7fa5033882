import { milliseconds } from '../../shared/text.ts';
import { NETWORK_ANSWERS } from '../../shared/views/network.ts';
import type { Views } from '../../shared/views/view.ts';
import { errorBlock } from '../../shared/views/view.ts';

export const view: Views = {
  http: ({ url, statusCode, error, latencyMs, unmet, body }, tool) => ({
    // An endpoint is the service's own, however a dependency is called.
    title: tool === 'check_dependency' ? undefined : 'Endpoint',
    facts: {
      URL: { code: url },
      Answer: statusCode ? `HTTP ${statusCode}` : error && NETWORK_ANSWERS[error.kind],
      Latency: latencyMs !== undefined && milliseconds(latencyMs),
      'Not as expected': unmet.length > 0 && unmet.join(', '),
    },
    blocks: [errorBlock(error), body ? { code: body } : undefined],
  }),
};
