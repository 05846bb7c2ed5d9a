import { parseObjectUrl } from '../../api/object-url.js';
import { Failure, messageOf } from '../../lib/errors.js';
import { objectExists, objectMissing } from './object-store.js';

/** By S3's error code, where the status alone would point elsewhere. */
const REMEDIES: [codes: RegExp, reason: string, remedy: string][] = [
  [
    /^(ExpiredToken|TokenRefreshRequired|InvalidToken)$/,
    'AccessDenied',
    'The session token has expired or is wrong. Renew it in the Secret, or use keys that last.',
  ],
  [/^InvalidAccessKeyId$/, 'AccessDenied', 'It does not know the access key. Check the Secret, and the endpoint.'],
  [
    /^SignatureDoesNotMatch$/,
    'AccessDenied',
    'Check the secret key in the Secret, and that no proxy changes the requests.',
  ],
  [/^RequestTimeTooSkewed$/, 'AccessDenied', "The hub's clock and the store's differ. Correct the one that is wrong."],
  [
    /^KMS/,
    'AccessDenied',
    "Check that the bucket's KMS key is enabled, and that the credentials may use it to encrypt and decrypt.",
  ],
  [/^InvalidObjectState$/, 'StoreRefused', 'The object is archived. Restore it in the store first.'],
  [/QuotaExceeded$/, 'StoreRefused', "The bucket's quota is used up. Raise it, or keep fewer backups."],
  [
    /Redirect$|^AuthorizationHeaderMalformed$|LocationConstraint|^InvalidRegion|^HTTP/,
    'StoreRefused',
    'Check the endpoint and the region.',
  ],
  [
    /^(InvalidBucketName|SecondLevelDomainForbidden|PathStyleDomainForbidden)$/,
    'StoreRefused',
    "Check the bucket's name, and forcePathStyle.",
  ],
];

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
}

/** Turns an SDK error into a `Failure` where a retry would not help. Omits the server's text: it can quote a key. */
export function explainBucketError(error: unknown, url: string): unknown {
  if (error instanceof Failure || !(error instanceof Error)) return error;
  const status = statusOf(error);
  const code = /^[\w.]{1,60}$/.test(error.name) && !/^(Unknown|Error)/.test(error.name) ? error.name : `HTTP ${status}`;
  if (error.name === 'CredentialsProviderError')
    return new Failure('BadCredentials', `The hub has no credentials of its own for ${url}. Set secretRef.`);
  if (!status) return new Error(`The store of ${url} cannot be reached: ${messageOf(error)}`);
  if (status === 412) return objectExists(url);
  if (code === 'NoSuchKey') return objectMissing(url);
  if (code === 'NoSuchBucket')
    return new Failure(code, `The bucket ${parseObjectUrl(url).bucket} does not exist. Create it first.`);
  const isTransient = status >= 500 || [404, 408, 409, 429].includes(status) || /Timeout|Digest|Mismatch/.test(code);
  const [, reason, known] = REMEDIES.find(([codes]) => codes.test(code)) ?? [];
  const isDenial = status === 401 || status === 403;
  if (reason && !isTransient && !(isDenial && code.startsWith('HTTP')))
    return new Failure(reason, `The store answered ${code} for ${url}. ${known}`);
  if (isDenial) {
    const remedy = 'Check the credentials in the Secret, and that they may read, write and list in the bucket.';
    return new Failure('AccessDenied', `The store refused access to ${url} (${code}). ${remedy}`);
  }
  const cause = `The store answered ${code} for ${url}`;
  return isTransient
    ? new Error(cause)
    : new Failure(
        'StoreRefused',
        `${cause}. The store's own log says why. Check that the endpoint is that of its S3 API.`,
      );
}
