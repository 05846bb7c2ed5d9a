import { LRUCache } from 'lru-cache';
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { fingerprint } from '../../lib/json.js';
import { ConnectionError } from './errors.js';

export interface Login {
  username: string;
  password: string;
}

/** Certificates and keys are PEM. */
export interface EtcdCredentials extends Partial<Login> {
  ca?: string;
  cert?: string;
  key?: string;
  /** Tried if etcd refuses the login: it may not have the new password yet, or may have been taken back in time. */
  formerLogins?: Login[];
}

/** The keys under which a Secret holds the CA, a client certificate and its private key. */
export interface SecretKeys {
  ca: string;
  cert: string;
  key: string;
  /** The Secret may have these keys and leave them blank. Half of a pair then counts as none. */
  mayBeBlank?: true;
}

const USUAL_KEYS: SecretKeys = { ca: 'ca.crt', cert: 'tls.crt', key: 'tls.key' };

function read<T>(source: string, key: string, pem: string | undefined, parse: (pem: string) => T): T | undefined {
  try {
    return pem === undefined ? undefined : parse(pem);
  } catch {
    throw new ConnectionError('TLS', `${key} in ${source} is not valid, unencrypted PEM`);
  }
}

/** Expiry by the files' fingerprint. Parsing costs as much as a poll, and each unhealthy poll reads them again. */
const checkedFiles = new LRUCache<string, { validTo?: string }>({ max: 20_000 });

/** Throws unless the certificates and the key are valid. Returns the client certificate's expiry date. */
function checkFiles(source: string, { ca, cert, key }: EtcdCredentials): string | undefined {
  const cacheKey = fingerprint([ca, cert, key]);
  const checked = checkedFiles.get(cacheKey);
  if (checked) return checked.validTo;
  read(source, 'ca.crt', ca, (pem) => new X509Certificate(pem));
  const certificate = read(source, 'tls.crt', cert, (pem) => new X509Certificate(pem));
  const privateKey = read(source, 'tls.key', key, createPrivateKey);
  if (!certificate !== !privateKey) throw new ConnectionError('TLS', `${source} needs both tls.crt and tls.key`);
  if (certificate && privateKey && !certificate.checkPrivateKey(privateKey)) {
    throw new ConnectionError('TLS', `tls.key in ${source} is not the key of tls.crt`);
  }
  checkedFiles.set(cacheKey, { validTo: certificate?.validTo });
  return certificate?.validTo;
}

/** Reads a Secret's decoded values, under Kubernetes' usual keys or else under `otherKeys`. */
export function credentialsFromSecret(
  source: string,
  values: Record<string, string>,
  otherKeys: SecretKeys[],
): EtcdCredentials {
  const valueOf = (...keys: string[]): string | undefined => keys.map((key) => values[key]).find(Boolean);
  const known = [USUAL_KEYS, ...otherKeys];
  const pairs = known.filter(({ cert, key, mayBeBlank }) => !mayBeBlank || (values[cert] && values[key]));
  const ca = valueOf(...known.map((keys) => keys.ca));
  const cert = valueOf(...pairs.map((keys) => keys.cert));
  const key = valueOf(...pairs.map((keys) => keys.key));
  const username = valueOf('username');
  const password = valueOf('password');

  const validTo = checkFiles(source, { ca, cert, key });
  if (validTo && Date.parse(validTo) < Date.now()) {
    throw new ConnectionError('TLS', `the client certificate in ${source} expired on ${validTo}`);
  }
  if (!username !== !password) throw new ConnectionError('login', `${source} needs both username and password`);
  if (!ca && !cert && !username && !known.some((keys) => keys.mayBeBlank && keys.cert in values)) {
    throw new ConnectionError('login', `${source} has none of the keys ca.crt, tls.crt, tls.key, username, password`);
  }
  return { ca, cert, key, username, password };
}
