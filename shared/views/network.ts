import type { NetworkError } from '../evidence/network.ts';

export const NETWORK_ANSWERS: Record<NetworkError['kind'], string> = {
  refused: 'Connection refused',
  dns: 'Name not resolved',
  tls: 'TLS failed',
  timeout: 'Timed out',
  reset: 'Connection reset',
  redirect: 'Redirected',
  other: 'Failed',
};
