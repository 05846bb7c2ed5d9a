import { z } from 'zod';
import type { JsonObject } from '../../lib/json.js';
import { quote } from '../../lib/words.js';

const text = z.string().max(2000).optional();
const amount = z.int().min(0).optional();

/** How CoreOS's operator says where backups go. kstone has the same form, and two more stores. */
export const backupSettingsSchema = z.object({
  storageType: z.string(),
  backupPolicy: z.object({ backupIntervalInSecond: amount, maxBackups: amount, timeoutInSecond: amount }).optional(),
  s3: z.object({ path: text, awsSecret: text, endpoint: text, forcePathStyle: z.boolean().optional() }).optional(),
  cos: z.object({ path: text, cosSecret: text }).optional(),
  oss: z.object({ path: text, ossSecret: text, endpoint: text }).optional(),
  gcs: z.object({ path: text, gcpSecret: text }).optional(),
  abs: z.object({ path: text, absSecret: text }).optional(),
  hostpath: z.object({ path: text }).optional(),
});

type BackupSettings = z.output<typeof backupSettingsSchema>;

interface Store {
  /** The start of each object's URL. `undefined` or empty if the annotation has no usable path. */
  prefix: string | undefined;
  secret?: string;
  access?: JsonObject;
  remark?: string;
}

const MAX_TIMEOUT_SECONDS = 12 * 3600;

function withScheme(endpoint: string): string {
  return endpoint.includes('://') ? endpoint : `https://${endpoint}`;
}

// COS and OSS take the bucket in the host name only.
const STORES: Record<string, (settings: BackupSettings) => Store> = {
  S3: ({ s3 = {} }) => ({
    prefix: s3.path && `s3://${s3.path}`,
    secret: s3.awsSecret,
    access: { endpoint: s3.endpoint ? withScheme(s3.endpoint) : undefined, forcePathStyle: s3.forcePathStyle ?? false },
  }),
  COS: ({ cos = {} }) => {
    const [, bucket, host, region, key] =
      /^(?:https?:\/\/)?([^./]+)\.(cos(?:-internal)?\.([^./]+)\.[^/]+)\/(.+)$/.exec(cos.path ?? '') ?? [];
    const access = { endpoint: `https://${host}`, region, forcePathStyle: false };
    return { prefix: bucket && `s3://${bucket}/${key}`, secret: cos.cosSecret, access };
  },
  OSS: ({ oss = {} }) => {
    const endpoint = withScheme(oss.endpoint || 'oss-cn-hangzhou.aliyuncs.com');
    const region = /\boss-([-a-z0-9]+?)(-internal)?\./.exec(endpoint)?.[1];
    const access = { endpoint, region, forcePathStyle: false };
    return { prefix: oss.path && `s3://${oss.path}`, secret: oss.ossSecret, access };
  },
  GCS: ({ gcs = {} }) => ({
    prefix: gcs.path && `gs://${gcs.path}`,
    secret: gcs.gcpSecret,
    remark:
      'The hub reaches GCS with an HMAC key. Put one in the Secret, as AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
  }),
  ABS: ({ abs = {} }) => ({ prefix: abs.path && `azblob://${abs.path}`, secret: abs.absSecret }),
  HostPath: ({ hostpath = {} }) => ({
    prefix: hostpath.path && `file:///${hostpath.path.replace(/^\/+/, '')}`,
    remark: "Its backups go to that path below the hub's own backup folder.",
  }),
};

/** Returns why not, if the settings name no store that the hub can use. */
export function storeOf(settings: BackupSettings): { path: string; access: JsonObject; remark?: string } | string {
  const [{ storageType }, known] = [settings, Object.keys(STORES)];
  const store = known.includes(storageType) && STORES[storageType]?.(settings);
  if (!store) return `The store ${quote(storageType)} is not supported. The hub has ${known.join(', ')}.`;
  const { prefix: path, secret, access, remark } = store;
  if (!path) return `Has no usable path for ${storageType}.`;
  return { path, access: { secretRef: secret ? { name: secret } : undefined, ...access }, remark };
}

export function timeoutOf(backupPolicy: BackupSettings['backupPolicy']): string | undefined {
  return backupPolicy?.timeoutInSecond ? `${Math.min(backupPolicy.timeoutInSecond, MAX_TIMEOUT_SECONDS)}s` : undefined;
}

/** The operator adds a revision and a time to the path of each periodic backup. */
export function periodicTemplateOf(path: string): string {
  return `${path}${path.endsWith('/') ? '' : '_'}{{ .CreationTimestamp }}.db`;
}
