import type { Named } from '../../shared/aws/names.ts';
import { named } from '../../shared/aws/names.ts';

/** A queue may also be given by its URL, which ends in its account and name. */
export function namedQueue(id: string): Named {
  if (!/^https?:\/\//.test(id)) return named(id);
  const { hostname, pathname } = new URL(id);
  const [account, name = ''] = pathname.replace(/\/$/, '').split('/').slice(-2);
  return { id, name, account, region: hostname.split('.').find((label) => /^[a-z]{2}-[a-z-]+-\d$/.test(label)) };
}
