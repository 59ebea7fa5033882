import * as z from 'zod';

export const networkErrorSchema = z.object({
  kind: z.enum(['refused', 'dns', 'tls', 'timeout', 'reset', 'redirect', 'other']),
  code: z.string().optional(),
  message: z.string(),
  /** For a timeout: the connection was made, and it was the answer that did not come. */
  connected: z.boolean().optional(),
});

export type NetworkError = z.infer<typeof networkErrorSchema>;

/** The certificate is wrong for every client, whichever authorities it trusts. */
export function isBadForAll({ code = '' }: { code?: string } = {}): boolean {
  return ['CERT_HAS_EXPIRED', 'CERT_NOT_YET_VALID', 'CERT_REVOKED'].includes(code);
}

/** The handshake failed, and might not for a client with other settings. */
export const isTlsMismatch = (error?: NetworkError) => error?.kind === 'tls' && !isBadForAll(error);
