import { parse } from 'ini';
import type { SecretData } from '../../api/secret.js';
import { Failure } from '../../lib/errors.js';
import { decodeText } from '../../lib/text-decoding.js';

export interface BucketCredentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  /** Set if the Secret has an AWS config file. */
  region?: string;
}

/** The usual names, then those of kstone's Secrets for COS and for OSS. */
const KEY_PAIRS = [
  ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'],
  ['secret-id', 'secret-key'],
  ['accessKeyID', 'accessKeySecret'],
] as const;

/** As in AWS's tools, a comment begins a line, or follows a section or a space. `ini` would cut a key at any # or ;. */
function forIniParser(line: string): string {
  const bare = line.trim().replace(/^(\[.*?\]).*|(?:^|(?<!=)\s)[#;].*/, '$1');
  return bare.replace(/[#;\\]/g, '\\$&');
}

/** The settings of the default profile in an AWS credentials or config file, with upper-case names. */
function defaultProfile(file: string): Record<string, string> {
  const lines = file.split(/[\r\n]/).map(forIniParser);
  const sections = Object.entries<object>(parse(lines.join('\n')));
  const [, profile] = sections.find(([name]) => /^(profile\s+)?default$/.test(name)) ?? [];
  // `ini` nests a section such as [default.old] in [default].
  const settings = Object.entries(profile ?? {}).filter(([, value]) => typeof value === 'string');
  return Object.fromEntries(settings.map(([name, value]) => [name.toUpperCase(), value]));
}

/** Only the values that are used must be text. */
export function readSecretValue<T>(
  source: string,
  values: SecretData,
  name: string,
  parser: (text: string) => T,
): T | undefined {
  try {
    return values[name] ? parser(decodeText(Buffer.from(values[name], 'base64'))) : undefined;
  } catch {
    throw new Failure('BadCredentials', `The value "${name}" in ${source} cannot be read. Save it as UTF-8 text.`);
  }
}

/** Values are trimmed, since `echo | base64` leaves a line break in each. */
export function bucketCredentialsFrom(source: string, values: SecretData): BucketCredentials {
  const read = <T>(name: string, parser: (text: string) => T): T | undefined =>
    readSecretValue(source, values, name, parser);
  const inFiles = { ...read('config', defaultProfile), ...read('credentials', defaultProfile) };
  const valueOf = (name: string): string | undefined => (read(name, String) ?? inFiles[name])?.trim() || undefined;
  for (const [accessKeyId, secretAccessKey] of KEY_PAIRS.map((names) => names.map(valueOf))) {
    if (!accessKeyId || !secretAccessKey) continue;
    if (!/^[!-~]+$/.test(accessKeyId + (valueOf('AWS_SESSION_TOKEN') ?? '')))
      throw new Failure('BadCredentials', `The access key in ${source} must be one word of ASCII.`);
    return { accessKeyId, secretAccessKey, sessionToken: valueOf('AWS_SESSION_TOKEN'), region: valueOf('REGION') };
  }
  const google = 'credentials.json' in values || 'access-token' in values;
  const remedy = google ? ' For Google Cloud Storage, make an HMAC key for the service account and add those.' : '';
  throw new Failure('BadCredentials', `${source} needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.${remedy}`);
}
