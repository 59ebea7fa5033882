import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Session } from '../../shared/contract/routes.ts';
import type { Api } from './api.ts';

export const SignedIn = createContext<{ api: Api; session: Session } | undefined>(undefined);

export function useSignedIn() {
  const signedIn = useContext(SignedIn);
  if (!signedIn) throw new Error('This page needs someone to be signed in.');
  return signedIn;
}

/** Whether the person may change a service's incidents. A member of a service's own group may do so only there. */
export function useMayChange(service: string): boolean {
  const { mayDecide, onlyFor } = useSignedIn().session;
  return mayDecide && (onlyFor?.includes(service) ?? true);
}
