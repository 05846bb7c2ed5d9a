import { Failure } from '../../lib/errors.js';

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

/** The settings of the default profile in an AWS credentials or config file, with upper-case names. */
function defaultProfile(file = ''): Record<string, string> {
  const section = file.split(/^[ \t\uFEFF]*\[/m).find((text) => /^\s*(profile\s+)?default\s*\]/.test(text)) ?? '';
  const settings = [...section.matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*(\S+)/gm)];
  return Object.fromEntries(settings.map(([, name = '', value = '']) => [name.toUpperCase(), value]));
}

/** Reads a Secret's decoded values. They are trimmed, since `echo | base64` leaves a line break in each. */
export function bucketCredentialsFrom(source: string, values: Record<string, string>): BucketCredentials {
  const all = { ...defaultProfile(values.config), ...defaultProfile(values.credentials), ...values };
  const valueOf = (name: string): string | undefined => all[name]?.trim() || undefined;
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
