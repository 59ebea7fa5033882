import { ErrorResponse, UserManager, WebStorageStateStore } from 'oidc-client-ts';
import * as z from 'zod';
import type { SignIn } from '../../shared/contract/routes.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Credentials } from './credentials.ts';

const RENEW_WITHIN_SECONDS = 30;
const PAGES_KEY = 'pizarra.signed-in-to';
const PAGES_KEPT = 20;

const pagesSchema = z.array(z.tuple([z.string(), z.string()])).catch([]);

/** Deployed sign-in: the code flow with PKCE. Someone who is not signed in is sent on to the provider. */
export async function oidcCredentials(settings: Extract<SignIn, { kind: 'oidc' }>): Promise<Credentials> {
  const home = `${location.origin}/`;
  const users = new UserManager({
    authority: settings.authority,
    client_id: settings.clientId,
    scope: settings.scope,
    redirect_uri: home,
    // Each notice opens a new tab, which must not ask for a password and a code again.
    userStore: new WebStorageStateStore({ store: localStorage }),
    // A sleeping phone runs no timers, so a token is renewed when it is next needed.
    automaticSilentRenew: false,
    requestTimeoutInSeconds: 15,
  });
  const signIn = () => users.signinRedirect({ state: location.hash, redirectMethod: 'replace' });

  // The ID token, since only it holds the verified email that an approval names.
  async function currentToken(): Promise<string | undefined> {
    const user = await users.getUser();
    if (!user || (user.expires_in ?? Infinity) > RENEW_WITHIN_SECONDS) return user?.id_token;
    try {
      if (user.refresh_token) return (await users.signinSilent())?.id_token;
    } catch (error) {
      // Only the provider's own refusal ends a session; a dropped connection does not.
      if (!(error instanceof ErrorResponse)) throw error;
    }
    return user.expired ? undefined : user.id_token;
  }
  // A refresh token may be good for one use, so requests and tabs take turns.
  const token = async () => navigator.locks.request('pizarra.renew', currentToken);

  async function signOut() {
    // Signing out of this browser must work even when the provider cannot be reached.
    await users.revokeTokens(['refresh_token']).catch(() => {});
    await users.removeUser();
    if (!settings.logoutUrl) return;
    // Cognito does not take OpenID's standard parameters here.
    const url = new URL(settings.logoutUrl);
    url.searchParams.set('client_id', settings.clientId);
    url.searchParams.set('logout_uri', home);
    location.assign(url);
  }

  const credentials = { token, signIn, signOut };
  try {
    const state = new URLSearchParams(location.search).get('state');
    if (state !== null) await finishSignIn(users, state, token);
    else if (!(await token())) await signIn();
    return credentials;
  } catch (error) {
    return { ...credentials, refusal: messageOf(error) };
  }
}

/** Takes the code out of the address, and goes back to the page that was asked for. */
async function finishSignIn(users: UserManager, state: string, token: Credentials['token']): Promise<void> {
  let page: unknown;
  try {
    page = (await users.signinRedirectCallback()).state;
  } catch (error) {
    page = error instanceof ErrorResponse && error.state;
    // The address works once, but the browser's history keeps it. Opening it again says nothing about the session.
    const isSpent = !(error instanceof ErrorResponse) || error.error === 'invalid_grant';
    if (!isSpent || !(await token())) throw error;
  } finally {
    history.replaceState(null, '', `/${pageOfSignIn(state, page) ?? location.hash}`);
  }
}

/** The library forgets a sign-in's page once it is used, so the last few are kept here. */
function pageOfSignIn(state: string, page: unknown): string | undefined {
  const kept = pagesSchema.parse(JSON.parse(localStorage.getItem(PAGES_KEY) ?? '[]'));
  if (typeof page !== 'string') return new Map(kept).get(state);
  localStorage.setItem(PAGES_KEY, JSON.stringify([...kept, [state, page]].slice(-PAGES_KEPT)));
  return page;
}
