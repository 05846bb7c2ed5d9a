import { createSecureContext, type SecureContext, type SecureContextOptions } from 'node:tls';

/** Trusts each certificate in `ca`, as Go does. OpenSSL would want an issuing CA's root as well. */
export function secureContextFor(files: Pick<SecureContextOptions, 'ca' | 'cert' | 'key'>): SecureContext {
  return createSecureContext({ ...files, allowPartialTrustChain: Boolean(files.ca) });
}
