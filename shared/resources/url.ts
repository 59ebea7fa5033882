import type { Address } from './description.ts';

export function addressOfUrl(written: string): Address {
  const { hostname, port, protocol } = new URL(written);
  return { host: hostname, port: port || (protocol === 'https:' ? 443 : 80) };
}

/** What the URL of a database or a cache says, with its escapes undone. What it leaves out is undefined. */
export interface StoreUrl {
  readonly scheme: string;
  readonly host?: string;
  readonly port?: number;
  readonly user?: string;
  readonly password?: string;
  /** Without its first slash. */
  readonly path?: string;
  readonly options: URLSearchParams;
}

/** Gives nothing for text that is no URL of these schemes. */
export function readStoreUrl(text: string, schemes: RegExp): StoreUrl | undefined {
  // Drivers allow credentials with no host, for a socket that the query names; `URL` does not.
  const complete = text.replace(/^([a-z]+:\/\/[^/]*@)\//i, '$1localhost/');
  if (!/^[a-z]+:\/\//i.test(complete) || !URL.canParse(complete)) return undefined;
  const url = new URL(complete);
  const scheme = url.protocol.slice(0, -1);
  // A bare "/" or "#" in a password ends the address early, and the rest would be shown as if it were no secret.
  if (!schemes.test(scheme) || `${url.pathname}${url.hash}`.includes('@')) return undefined;
  return {
    scheme,
    host: unescaped(url.hostname.replace(/^\[|\]$/g, '')),
    port: url.port ? Number(url.port) : undefined,
    user: unescaped(url.username),
    password: unescaped(url.password),
    path: unescaped(url.pathname.slice(1)),
    options: url.searchParams,
  };
}

/** A password with a bare `%` is taken as it stands. */
function unescaped(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    return text;
  }
}
