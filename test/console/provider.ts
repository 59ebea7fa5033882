import { createHash, randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { listen } from './listen.ts';

const CLIENT_ID = 'console';

const GROUPS = { approver: '[staff approvers]', viewer: '[staff]', payer: '[payments]', treasurer: '[payments]' };

/**
 * An OpenID provider shaped like Cognito: metadata on one origin; sign-in, tokens and sign-out on another. It insists on
 * PKCE and the registered address, and each code and refresh token works once.
 */
export async function startProvider() {
  const [codes, refreshTokens, idTokens] = [new Map(), new Map(), new Map()];
  const provider = { home: '', tokenSeconds: 900, grants: [], signOuts: 0 };

  function tokensFor(name) {
    const claims = {
      sub: name,
      token_use: 'id',
      email: `${name}@example.com`,
      email_verified: 'true',
      'cognito:groups': GROUPS[name],
      jti: randomUUID(),
    };
    const id_token = [{ alg: 'RS256' }, claims, 'signature']
      .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
      .join('.');
    const refresh_token = randomUUID();
    idTokens.set(id_token, claims);
    refreshTokens.set(refresh_token, name);
    const expires_in = provider.tokenSeconds;
    return { id_token, refresh_token, access_token: randomUUID(), token_type: 'Bearer', expires_in };
  }

  function redeem({ grant_type, refresh_token, code, code_verifier = '', redirect_uri }) {
    const [store, key] = grant_type === 'refresh_token' ? [refreshTokens, refresh_token] : [codes, code];
    const found = store.get(key);
    store.delete(key);
    if (store === refreshTokens) return found;
    const proven = found?.challenge === createHash('sha256').update(code_verifier).digest('base64url');
    return proven && redirect_uri === provider.home ? found.name : undefined;
  }

  const domain = await listen(
    new Hono()
      .use(cors())
      .get('/oauth2/authorize', (c) => {
        const { client_id, redirect_uri, response_type, code_challenge_method, code_challenge, state } = c.req.query();
        const asked = [client_id, redirect_uri, response_type, code_challenge_method];
        if (asked.join() !== [CLIENT_ID, provider.home, 'code', 'S256'].join()) return c.text('Bad request', 400);
        const back = (label, query) =>
          `<a href="${redirect_uri}?${new URLSearchParams({ ...query, state })}">${label}</a>`;
        const people = Object.keys(GROUPS).map((name) => {
          const code = randomUUID();
          codes.set(code, { name, challenge: code_challenge });
          return back(name, { code });
        });
        const refusal = back('disabled', { error: 'access_denied', error_description: 'User is disabled.' });
        return c.html(`<link rel="icon" href="data:,">${people.join(' ')} ${refusal}`);
      })
      .post('/oauth2/token', async (c) => {
        const form = await c.req.parseBody();
        const name = redeem(form);
        if (!name) return c.json({ error: 'invalid_grant' }, 400);
        provider.grants.push(form.grant_type);
        return c.json(tokensFor(name));
      })
      .post('/oauth2/revoke', async (c) => {
        refreshTokens.delete((await c.req.parseBody()).token);
        return c.body(null, 200);
      })
      .get('/logout', (c) => {
        const { client_id, logout_uri } = c.req.query();
        if (client_id !== CLIENT_ID || logout_uri !== provider.home) return c.text('Bad request', 400);
        provider.signOuts++;
        return c.redirect(logout_uri);
      }),
  );
  const issuer = await listen(
    new Hono().use(cors()).get('/pool/.well-known/openid-configuration', (c) =>
      c.json({
        issuer: `${issuer.url}/pool`,
        authorization_endpoint: `${domain.url}/oauth2/authorize`,
        token_endpoint: `${domain.url}/oauth2/token`,
        revocation_endpoint: `${domain.url}/oauth2/revoke`,
      }),
    ),
  );

  return Object.assign(provider, {
    refreshTokens,
    /** The claims of each ID token that an authorizer would accept. */
    idTokens,
    signIn: {
      kind: 'oidc',
      authority: `${issuer.url}/pool`,
      clientId: CLIENT_ID,
      scope: 'openid email',
      logoutUrl: `${domain.url}/logout`,
    },
    stop: () => Promise.all([domain.stop(), issuer.stop()]),
  });
}
