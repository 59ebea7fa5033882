import { useMemo, useState } from 'preact/hooks';
import { ApiError } from '../shared/contract/client.ts';
import { type SignIn, signInSchema } from '../shared/contract/routes.ts';
import { type Api, connect, reach } from './data/api.ts';
import { SignedIn } from './data/signed-in.ts';
import { useLive } from './data/use-live.ts';
import { Loaded } from './parts/states.tsx';
import { Shell } from './shell.tsx';
import type { Credentials } from './sign-in/credentials.ts';
import { SignInPage } from './sign-in/sign-in-page.tsx';
import { tokenCredentials } from './sign-in/token.ts';

const RETRY_MS = 5000;

const LAPSED: Record<SignIn['kind'], string> = {
  token: 'That token is not valid. Use the link from the running server.',
  oidc: 'Your sign-in has expired.',
};

interface Access {
  readonly kind: SignIn['kind'];
  readonly credentials: Credentials;
  readonly hadToken: boolean;
}

async function findAccess(): Promise<Access> {
  const response = await reach('/console.json');
  if (!response.ok) throw new Error(`Pizarra answered ${response.status}.`);
  const signIn = signInSchema.parse(await response.json());
  const credentials =
    signIn.kind === 'token'
      ? await tokenCredentials()
      : await (await import('./sign-in/oidc.ts')).oidcCredentials(signIn);
  const hadToken = !credentials.refusal && (await credentials.token()) !== undefined;
  return { kind: signIn.kind, credentials, hadToken };
}

export function App() {
  const access = useLive('access', findAccess, (found) => (found ? undefined : RETRY_MS));
  if (access.value) return <Gate {...access.value} />;
  return (
    <main class="gate">
      <Loaded live={access} what="the console" />
    </main>
  );
}

/** Shows the console while the credentials hold, and the way back in when they do not. The address is left alone. */
function Gate({ kind, credentials, hadToken }: Access) {
  const [shut, setShut] = useState(hadToken ? undefined : { refusal: credentials.refusal });
  const api = useMemo(() => connect(credentials, () => setShut((was) => was ?? { refusal: LAPSED[kind] })), []);

  async function signIn(typed: string) {
    await credentials.signIn(typed);
    setShut(undefined);
  }
  async function signOut() {
    await credentials.signOut();
    setShut({ refusal: undefined });
  }

  return shut ? (
    <SignInPage kind={kind} refusal={shut.refusal} signIn={signIn} />
  ) : (
    <Console api={api} signOut={signOut} />
  );
}

function Console({ api, signOut }: { api: Api; signOut(): void }) {
  const session = useLive('session', api.session, (found) => (found ? undefined : RETRY_MS));
  if (!session.value) {
    return (
      <main class="gate stack">
        <Loaded live={session} what="the console" />
        {session.error instanceof ApiError && session.error.status === 403 && (
          <button type="button" class="button" onClick={signOut}>
            Sign out
          </button>
        )}
      </main>
    );
  }
  return (
    <SignedIn.Provider value={{ api, session: session.value }}>
      <Shell onSignOut={signOut} />
    </SignedIn.Provider>
  );
}
