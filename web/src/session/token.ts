import { useSyncExternalStore } from 'react';

const KEY = 'etcdhub-token';

interface Login {
  token?: string;
  /** Why the last token no longer serves. */
  refusal?: string;
}

const listeners = new Set<() => void>();
let login: Login = { token: sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined };

function announce(next: Login): void {
  login = next;
  for (const listener of listeners) listener();
}

export function currentToken(): string | undefined {
  return login.token;
}

/** Unless it is remembered, the token lasts as long as the tab. */
export function signIn(given: string, { remember = false } = {}): void {
  const token = given.trim();
  if (!/^[!-~]+$/.test(token)) return signOut('A token is one line with no spaces.');
  sessionStorage.setItem(KEY, token);
  if (remember) localStorage.setItem(KEY, token);
  announce({ token });
}

export function signOut(refusal?: string): void {
  sessionStorage.removeItem(KEY);
  if (!refusal || localStorage.getItem(KEY) === login.token) localStorage.removeItem(KEY);
  announce({ refusal });
}

export function onLoginChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLogin(): Login {
  return useSyncExternalStore(onLoginChange, () => login);
}
