import type { Vault } from './scope.js';

/** A certificate and its key, in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface ClientSubject {
  /** With its logins on, etcd takes this for the user's name. Its HTTP gateway refuses a certificate that has one. */
  commonName?: string;
  organization?: string;
}

/** A CA that the members trust for clients only, so that its key can be given away, and a certificate from it. */
export interface Delegation {
  authority: KeyPair;
  client: KeyPair;
}

export interface Delegations {
  byUsername: Map<string, Delegation>;
  hasChanged: boolean;
}

/** The CA from which a cluster's clients get their certificates. */
export interface ClientAuthority {
  /** The common name in the cluster's own client Secret. */
  sharedName?: string;
  /** Returns the certificate that `vault` holds, unless it must be issued again. May throw a `RequeueError`. */
  issue(vault: Vault, subject: ClientSubject): Promise<KeyPair>;
  /** Makes and ends users' delegations, and leaves the others. The cluster's next pass tells the members. */
  delegate?(usernames: { wanted: string[]; ended: string[] }): Promise<Delegations>;
}
