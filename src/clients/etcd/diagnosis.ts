import { AddressRefused } from '../../lib/address-policy.js';
import { codeOf, messageOf } from '../../lib/errors.js';
import { DeadlineExceeded } from '../../lib/time.js';
import { ConnectionError, ConnectionLost } from './errors.js';

/** How far a connection has come: opening, shaking hands, awaiting its first reply, or in use. */
export type ConnectionStage = 'opening' | 'handshake' | 'greeting' | 'established';

const UNRESOLVED = /^(ENOTFOUND|EAI_\w+)$/;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_SIGNATURE|CERT_UNTRUSTED/;
const CLIENT_REFUSED = /^ERR_SSL_.*ALERT_.*(CERTIFICATE|UNKNOWN_CA|DECRYPT_ERROR)/;
const NOT_TLS = /^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/;
const UNREACHED = /^(ECONNREFUSED|ECONNABORTED|EHOSTUNREACH|ENETUNREACH|ETIMEDOUT)$/;

const CLIENT_CERTIFICATE_REMEDY = 'Put a tls.crt and tls.key that its CA signed in the Secret';
const PLAIN_HANG_UP =
  "the server hung up on a plain connection. If this is etcd's client port, it expects TLS: use https, or for pods a ca.crt";

/** Names the step at which a connection failed, and the likely remedy. */
export function diagnose(error: unknown, stage: ConnectionStage, tls: boolean): ConnectionError {
  if (error instanceof ConnectionError) return error;
  const code = codeOf(error) ?? '';
  const message = messageOf(error);
  if (error instanceof AddressRefused) return new ConnectionError('address', message);
  if (UNRESOLVED.test(code)) return new ConnectionError('address', `the host name does not resolve (${code})`);
  // A tunnel opens at once and reports a closed port afterwards, so these can come at any stage.
  if (UNREACHED.test(code) || error instanceof DeadlineExceeded || stage === 'opening') {
    return new ConnectionError('TCP', message);
  }
  if (stage === 'established') return new ConnectionLost();
  return new ConnectionError('TLS', tls ? whyTlsFailed(code, message, stage) : PLAIN_HANG_UP);
}

function whyTlsFailed(code: string, message: string, stage: ConnectionStage): string {
  if (UNTRUSTED.test(code)) return `the certificate is not trusted (${message}). Put its CA in the Secret as ca.crt`;
  if (CLIENT_REFUSED.test(code)) return `the server refused the client certificate. ${CLIENT_CERTIFICATE_REMEDY}`;
  // In TLS 1.3 the server judges the client after the handshake, and its alert can be lost in the reset.
  if (stage === 'greeting')
    return `the server hung up, as it does on a bad client certificate. ${CLIENT_CERTIFICATE_REMEDY}`;
  const mayBePlain = NOT_TLS.test(code) || code === 'ECONNRESET';
  return mayBePlain ? 'the server did not complete a handshake. If it does not speak TLS, use http' : message;
}
