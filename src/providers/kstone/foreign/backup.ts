import { z } from 'zod';
import { scheduleSpecSchema } from '../../../api/backup-schedule.js';
import { findProblems, withoutNulls } from '../../../api/validation.js';
import { describeProblem } from '../../../lib/errors.js';
import { parseJson, type JsonObject } from '../../../lib/json.js';
import { quote } from '../../../lib/words.js';

const text = z.string().max(2000).optional();
const amount = z.int().min(0).optional();

const annotationSchema = z.object({
  storageType: z.string(),
  backupPolicy: z.object({ backupIntervalInSecond: amount, maxBackups: amount, timeoutInSecond: amount }).optional(),
  s3: z.object({ path: text, awsSecret: text, endpoint: text, forcePathStyle: z.boolean().optional() }).optional(),
  cos: z.object({ path: text, cosSecret: text }).optional(),
  oss: z.object({ path: text, ossSecret: text, endpoint: text }).optional(),
  gcs: z.object({ path: text, gcpSecret: text }).optional(),
  hostpath: z.object({ path: text }).optional(),
});

type Annotation = z.output<typeof annotationSchema>;

interface Store {
  /** The start of each object's URL. `undefined` or empty if the annotation has no usable path. */
  prefix: string | undefined;
  secret?: string;
  access?: JsonObject;
  remark?: string;
}

/** The schedule's spec, unless the annotation cannot become one, and what its author should know. */
export interface ParsedBackupAnnotation {
  spec?: JsonObject;
  remarks: string[];
}

const MAX_TIMEOUT_SECONDS = 12 * 3600;

function withScheme(endpoint: string): string {
  return endpoint.includes('://') ? endpoint : `https://${endpoint}`;
}

// COS and OSS take the bucket in the host name only.
const STORES: Record<string, (annotation: Annotation) => Store> = {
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
  HostPath: ({ hostpath = {} }) => ({
    prefix: hostpath.path && `file:///${hostpath.path.replace(/^\/+/, '')}`,
    remark: "Its backups go to that path below the hub's own backup folder.",
  }),
};

function noSchedule(cause: string): ParsedBackupAnnotation {
  return { remarks: [`${cause} No backups are scheduled for it.`] };
}

/** Reads kstone's `backup` annotation, for the cluster of this name. */
export function readBackupAnnotation(json: string, cluster: unknown, enabled: boolean): ParsedBackupAnnotation {
  const value = withoutNulls(parseJson(json));
  const [malformed] = findProblems(annotationSchema, value);
  if (malformed) return noSchedule(value ? `Cannot be read: ${describeProblem(malformed)}` : 'Is not a JSON object.');
  const annotation = annotationSchema.parse(value);
  const { storageType, backupPolicy: policy } = annotation;
  const known = Object.keys(STORES);
  const store = known.includes(storageType) && STORES[storageType]?.(annotation);
  if (!store) return noSchedule(`The store ${quote(storageType)} is not supported. The hub has ${known.join(', ')}.`);
  if (!store.prefix) return noSchedule(`Has no usable path for ${storageType}.`);
  if (!policy?.backupIntervalInSecond)
    return noSchedule('Has no backupIntervalInSecond. Take a single backup with: etcdhub backup create.');

  const objectURLTemplate = `${store.prefix}${store.prefix.endsWith('/') ? '' : '_'}{{ .CreationTimestamp }}.db`;
  const spec = withoutUndefined({
    schedule: `@every ${policy.backupIntervalInSecond}s`,
    backupTemplate: {
      source: { cluster },
      destination: { objectURLTemplate, secretRef: store.secret ? { name: store.secret } : undefined, ...store.access },
      timeout: policy.timeoutInSecond ? `${Math.min(policy.timeoutInSecond, MAX_TIMEOUT_SECONDS)}s` : undefined,
    },
    retention: policy.maxBackups ? { keep: policy.maxBackups } : undefined,
    paused: enabled ? undefined : true,
  });
  const [problem] = findProblems(scheduleSpecSchema, spec);
  if (problem) return noSchedule(`Cannot become a schedule: ${describeProblem(problem)}`);
  const paused = 'Becomes a paused schedule, since featureGates does not have backup=true.';
  return { spec, remarks: [...(enabled ? [] : [paused]), ...(store.remark ? [store.remark] : [])] };
}

function withoutUndefined(value: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(value)) as JsonObject;
}
