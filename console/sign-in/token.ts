import { reach } from '../data/api.ts';
import { links } from '../routes.ts';
import type { Credentials } from './credentials.ts';

const KEY = 'pizarra.token';

/** Local sign-in. The token is kept for the origin, so that a notice's link works in a new tab. */
export async function tokenCredentials(): Promise<Credentials> {
  await takeLinkFromAddress();
  // A link pasted into a tab that is already open loads no new page.
  addEventListener('hashchange', () => readLink(location.hash) && location.reload());

  return {
    token: async () => localStorage.getItem(KEY) ?? undefined,
    async signIn(typed) {
      // People paste the whole link as often as the token.
      const { token, incident } = readLink(typed) ?? { token: typed };
      if (token === '') throw new Error('Paste the link or the token.');
      if (!isToken(token)) throw new Error('That is not a token: it has spaces or unusual characters.');
      await keep(token);
      if (incident) location.replace(links.incident(incident));
    },
    signOut: async () => localStorage.removeItem(KEY),
  };
}

function readLink(link: string): { token: string; incident?: string | null } | undefined {
  const fragment = new URLSearchParams(link.split('#')[1]);
  const token = fragment.get('token');
  return token === null ? undefined : { token, incident: fragment.get('incident') };
}

async function takeLinkFromAddress(): Promise<void> {
  const link = readLink(location.hash);
  if (!link) return;
  if (isToken(link.token)) await keep(link.token);
  history.replaceState(null, '', link.incident ? links.incident(link.incident) : links.incidents());
}

/** Each `serve` has a new token. One from an earlier run must not replace the one that every open tab is using. */
async function keep(token: string): Promise<void> {
  const kept = localStorage.getItem(KEY);
  const works = async () => (await reach('/api/session', { headers: { Authorization: `Bearer ${token}` } })).ok;
  if (kept === null || (kept !== token && (await works()))) localStorage.setItem(KEY, token);
}

/** Anything else could not be sent in a header. */
function isToken(text: string): boolean {
  return /^[!-~]+$/.test(text);
}
