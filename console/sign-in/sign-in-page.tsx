import type { SignIn } from '../../shared/contract/routes.ts';
import { useRequest } from '../data/use-request.ts';
import { Refused } from '../parts/callout.tsx';
import { textOf } from '../parts/confirm.tsx';
import { useTitle } from '../parts/states.tsx';
import { Command } from '../parts/words.tsx';

interface SignInPageProps {
  kind: SignIn['kind'];
  /** Why the last credentials were no good. */
  refusal: string | undefined;
  signIn(typed: string): Promise<void>;
}

export function SignInPage({ kind, refusal, signIn }: SignInPageProps) {
  const request = useRequest();
  useTitle('Sign in');
  return (
    <main class="gate">
      <form
        class="card padded stack"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = textOf(new FormData(event.currentTarget), 'token') ?? '';
          request.send(() => signIn(typed));
        }}
      >
        <img src="/icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Pizarra</h1>
        {kind === 'token' ? (
          <>
            <p class="muted">
              Open the link that <Command>pizarra serve</Command> printed, or paste it here. The token is also in{' '}
              <code>server.json</code> in the data folder.
            </p>
            <label class="field">
              Link or token
              <input name="token" type="password" autocomplete="off" required />
            </label>
          </>
        ) : (
          <p class="muted">Use your team's account. You will come back to the page that you opened.</p>
        )}
        <Refused reason={request.refusal ?? refusal} />
        <button type="submit" class="button primary" aria-busy={request.busy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
