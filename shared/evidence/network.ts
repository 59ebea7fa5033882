import * as z from 'zod';

export const networkErrorSchema = z.object({
  kind: z.enum(['refused', 'dns', 'tls', 'timeout', 'reset', 'redirect', 'other']),
  code: z.string().optional(),
  message: z.string(),
});

export type NetworkError = z.infer<typeof networkErrorSchema>;
