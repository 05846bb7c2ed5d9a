import { parseObjectUrl } from '../../api/object-url.js';
import { Failure, messageOf } from '../../lib/errors.js';
import { objectExists, objectMissing } from './object-store.js';

export function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
}

/** Turns an SDK error into a `Failure` where a retry would not help. Omits the server's text: it can quote a key. */
export function explainBucketError(error: unknown, url: string): unknown {
  if (error instanceof Failure || !(error instanceof Error)) return error;
  const status = statusOf(error);
  const code = /^\w{1,60}$/.test(error.name) && !/^(Unknown|Error)/.test(error.name) ? error.name : `HTTP ${status}`;
  if (error.name === 'CredentialsProviderError')
    return new Failure('BadCredentials', `The hub has no credentials of its own for ${url}. Set secretRef.`);
  if (!status) return new Error(`The store of ${url} cannot be reached: ${messageOf(error)}`);
  if (status === 412) return objectExists(url);
  if (code === 'NoSuchKey') return objectMissing(url);
  if (code === 'NoSuchBucket')
    return new Failure(code, `The bucket ${parseObjectUrl(url).bucket} does not exist. Create it first.`);
  if (status === 401 || status === 403) {
    const remedy = 'Check the credentials in the Secret, and that they may read, write and list in the bucket.';
    return new Failure('AccessDenied', `The store refused access to ${url} (${code}). ${remedy}`);
  }
  const isTransient = status >= 500 || [404, 408, 409, 429].includes(status) || /Timeout|Digest|Mismatch/.test(code);
  const cause = `The store answered ${code} for ${url}`;
  return isTransient ? new Error(cause) : new Failure('StoreRefused', `${cause}. Check the endpoint and the region.`);
}
