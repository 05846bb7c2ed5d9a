import { useSyncExternalStore } from 'react';

const KEY = 'etcdhub-token';
/** The time of the last sign-out. localStorage has the latest, and each tab has the last before its own sign-in. */
const SIGNED_OUT_AT = 'etcdhub-signed-out-at';

interface Login {
  token?: string;
  /** Why the last token was refused. */
  refusal?: string;
}

const listeners = new Set<() => void>();
let login: Login = { token: storedToken() };

function isSignedOutElsewhere(): boolean {
  return (sessionStorage.getItem(SIGNED_OUT_AT) ?? '') !== (localStorage.getItem(SIGNED_OUT_AT) ?? '');
}

/** Drops the tab's token if it dates from before the last sign-out, which a closed or sleeping tab does not hear of. */
function storedToken(): string | undefined {
  if (isSignedOutElsewhere()) {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(SIGNED_OUT_AT, localStorage.getItem(SIGNED_OUT_AT) ?? '');
  }
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? undefined;
}

function announce(next: Login): void {
  login = next;
  for (const listener of listeners) listener();
}

function followOtherTabs(): void {
  if (isSignedOutElsewhere()) announce({ token: storedToken() });
}

// A page that comes back from the browser's history has missed the storage events.
for (const event of ['storage', 'pageshow']) addEventListener(event, followOtherTabs);

export function currentToken(): string | undefined {
  return login.token;
}

/** Unless it is remembered, the token lasts as long as the tab. */
export function signIn(given: string, { remember = false } = {}): void {
  const token = given.trim();
  if (!/^[!-~]+$/.test(token)) return dropToken('A token is one line with no spaces.');
  followOtherTabs();
  sessionStorage.setItem(KEY, token);
  if (remember) localStorage.setItem(KEY, token);
  announce({ token });
}

/** Drops a token that is refused. Other tabs may have a token that works. */
export function dropToken(refusal: string): void {
  sessionStorage.removeItem(KEY);
  if (localStorage.getItem(KEY) === login.token) localStorage.removeItem(KEY);
  announce({ refusal });
}

/** Signs out every tab of the browser, whatever token it has. */
export function signOut(): void {
  localStorage.removeItem(KEY);
  localStorage.setItem(SIGNED_OUT_AT, new Date().toISOString());
  followOtherTabs();
}

export function onLoginChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLogin(): Login {
  return useSyncExternalStore(onLoginChange, () => login);
}
