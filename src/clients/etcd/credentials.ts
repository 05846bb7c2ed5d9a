import { createPrivateKey, X509Certificate } from 'node:crypto';
import { fingerprint } from '../../lib/json.js';
import { ConnectionError } from './errors.js';

/** Certificates and keys are PEM. */
export interface EtcdCredentials {
  ca?: string;
  cert?: string;
  key?: string;
  username?: string;
  password?: string;
}

function read<T>(source: string, key: string, pem: string | undefined, parse: (pem: string) => T): T | undefined {
  try {
    return pem === undefined ? undefined : parse(pem);
  } catch {
    throw new ConnectionError('TLS', `${key} in ${source} is not valid, unencrypted PEM`);
  }
}

/** Expiry by the files' fingerprint. Parsing costs as much as a poll, and each unhealthy poll reads them again. */
const checkedFiles = new Map<string, string | undefined>();
const MAX_CHECKED_FILES = 20_000;

/** Throws unless the certificates and the key are valid. Returns the client certificate's expiry date. */
function checkFiles(source: string, { ca, cert, key }: EtcdCredentials): string | undefined {
  const cacheKey = fingerprint([ca, cert, key]);
  if (checkedFiles.has(cacheKey)) return checkedFiles.get(cacheKey);
  read(source, 'ca.crt', ca, (pem) => new X509Certificate(pem));
  const certificate = read(source, 'tls.crt', cert, (pem) => new X509Certificate(pem));
  const privateKey = read(source, 'tls.key', key, createPrivateKey);
  if (!certificate !== !privateKey) throw new ConnectionError('TLS', `${source} needs both tls.crt and tls.key`);
  if (certificate && privateKey && !certificate.checkPrivateKey(privateKey)) {
    throw new ConnectionError('TLS', `tls.key in ${source} is not the key of tls.crt`);
  }
  if (checkedFiles.size >= MAX_CHECKED_FILES) checkedFiles.clear();
  checkedFiles.set(cacheKey, certificate?.validTo);
  return certificate?.validTo;
}

/** Reads a Secret's decoded values, under Kubernetes' usual keys, kstone's or the CoreOS operator's. */
export function credentialsFromSecret(source: string, values: Record<string, string>): EtcdCredentials {
  const valueOf = (...keys: string[]): string | undefined => keys.map((key) => values[key]).find(Boolean);
  // kstone's dashboard stores every key, filled in or not, and kstone ignores half of a pair.
  const kstonePair = Boolean(values['client.pem'] && values['client-key.pem']);
  const ca = valueOf('ca.crt', 'ca.pem', 'etcd-client-ca.crt');
  const cert = valueOf('tls.crt', 'etcd-client.crt', ...(kstonePair ? ['client.pem'] : []));
  const key = valueOf('tls.key', 'etcd-client.key', ...(kstonePair ? ['client-key.pem'] : []));
  const username = valueOf('username');
  const password = valueOf('password');

  const validTo = checkFiles(source, { ca, cert, key });
  if (validTo && Date.parse(validTo) < Date.now()) {
    throw new ConnectionError('TLS', `the client certificate in ${source} expired on ${validTo}`);
  }
  if (!username !== !password) throw new ConnectionError('login', `${source} needs both username and password`);
  if (!ca && !cert && !username && !('client.pem' in values)) {
    throw new ConnectionError('login', `${source} has none of the keys ca.crt, tls.crt, tls.key, username, password`);
  }
  return { ca, cert, key, username, password };
}
