/** Where an object is. A file has no bucket, and its key is its path below the backup folder. */
export interface ObjectLocation {
  scheme: 'file' | 's3' | 'gs' | 'azblob';
  bucket: string;
  key: string;
}

/** A backup's record file is named as its snapshot, plus this suffix. */
export const RECORD_SUFFIX = '.etcdhub.json';

// These leave room for RECORD_SUFFIX within S3's 1,024 bytes for a key and a file system's 255 for a name.
const MAX_KEY_BYTES = 1000;
const MAX_NAME_BYTES = 200;

const URL_PARTS = /^(file|s3|gs|azblob):\/\/([^/]*)(?:\/(.*))?$/s;

export function parseObjectUrl(url: string): ObjectLocation {
  const [, scheme, bucket = '', key = ''] = URL_PARTS.exec(url) ?? [];
  if (!scheme) throw new Error('not the URL of an object');
  return { scheme: scheme as ObjectLocation['scheme'], bucket, key };
}

export function formatObjectUrl({ scheme, bucket, key }: ObjectLocation): string {
  return `${scheme}://${bucket}/${key}`;
}

/** What is wrong with the URL of a key prefix, or `undefined` if it is valid. */
export function faultInPrefixUrl(url: string): string | undefined {
  if (!URL_PARTS.test(url)) return 'Must be file:///PATH, s3://BUCKET/KEY, gs://BUCKET/KEY or azblob://CONTAINER/KEY.';
  if (url.includes('?')) return 'Takes no query. Set endpoint, region and forcePathStyle beside it.';
  if (/[\p{Cc}\\#%]/u.test(url)) return 'Must not hold "%", "#", "\\" or control characters. Nothing in it is decoded.';
  const { scheme, bucket, key } = parseObjectUrl(url);
  const names = key.split('/');
  if (scheme === 'file' && (bucket !== '' || names.includes('..')))
    return 'Must stay inside the backup folder. Write file:///a/b.db, with three slashes and no "..".';
  if (scheme !== 'file' && !/^[a-zA-Z0-9][-\w.]{1,221}$/.test(bucket))
    return 'Must name a bucket, in letters, digits, "-", "_" and ".". A server goes in endpoint.';
  if (names.some((name, index) => /^\.\.?$/.test(name) || (name === '' && index < names.length - 1)))
    return 'Must not have ".", ".." or nothing between two slashes.';
  if (Buffer.byteLength(key) > MAX_KEY_BYTES || names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES))
    return `Its path may have ${MAX_KEY_BYTES} bytes, and ${MAX_NAME_BYTES} between two slashes.`;
  return undefined;
}

/** What is wrong with the URL of one object, or `undefined` if it is valid. */
export function faultInObjectUrl(url: string): string | undefined {
  const fault = faultInPrefixUrl(url);
  if (fault) return fault;
  const { key } = parseObjectUrl(url);
  if (key === '' || key.endsWith('/')) return 'Must end in the name of an object, such as orders.db.';
  return key.endsWith(RECORD_SUFFIX) ? `Must not end in ${RECORD_SUFFIX}, which is for a backup's record.` : undefined;
}
