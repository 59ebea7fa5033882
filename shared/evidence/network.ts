import * as z from 'zod';

export const networkErrorSchema = z.object({
  kind: z.enum(['refused', 'dns', 'tls', 'timeout', 'reset', 'redirect', 'other']),
  code: z.string().optional(),
  message: z.string(),
  /** For a timeout: the connection was made, and it was the answer that did not come. */
  connected: z.boolean().optional(),
});

export type NetworkError = z.infer<typeof networkErrorSchema>;
