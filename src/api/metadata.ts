import { z } from 'zod';

export const API_GROUP = 'etcdhub.dev';
export const API_VERSION = `${API_GROUP}/v1`;

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = `${LABEL}(\\.${LABEL})*`;
const WORD = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';
const MAX_ANNOTATION_BYTES = 256 * 1024;
const MAX_LABELS = 256;

const DNS_LABEL_RULE = 'Use lower-case letters, digits and "-", starting and ending with a letter or digit';
export const dnsLabel = z
  .string()
  .max(63, { abort: true })
  .regex(new RegExp(`^${LABEL}$`), DNS_LABEL_RULE);

const SUBDOMAIN_RULE = 'Use lower-case letters, digits, "-" and ".", starting and ending with a letter or digit';
export const dnsSubdomain = z
  .string()
  .max(253, { abort: true })
  .regex(new RegExp(`^${SUBDOMAIN}$`), SUBDOMAIN_RULE);

const KEY_RULE = 'A key is up to 63 letters, digits, "-", "_" and ".", after an optional prefix such as "example.com/"';
export const labelKey = z
  .string()
  .max(317, { abort: true })
  .regex(new RegExp(`^(${SUBDOMAIN}/)?${WORD}$`), KEY_RULE);

const VALUE_RULE =
  'A label value is up to 63 letters, digits, "-", "_" and ".", starting and ending with a letter or digit';
export const labelValue = z.string().regex(new RegExp(`^(${WORD})?$`), VALUE_RULE);

export const labelsSchema = z
  .record(labelKey, labelValue)
  .refine((labels) => Object.keys(labels).length <= MAX_LABELS, `Use at most ${MAX_LABELS} labels`);

export const annotationsSchema = z
  .record(labelKey, z.string())
  .refine(
    (annotations) => Buffer.byteLength(Object.entries(annotations).flat().join('')) <= MAX_ANNOTATION_BYTES,
    'Annotations may total 256 KiB',
  );

export type Labels = Record<string, string>;

/** `kubectl apply` keeps a whole copy of the manifest here, a Secret's values included. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** What a server adds. Accepted and ignored, so that the output of `get` can be applied again. */
const serverSetFields = {
  uid: z.string().optional(),
  generation: z.int().optional(),
  creationTimestamp: z.string().optional(),
  deletionTimestamp: z.string().optional(),
  deletionGracePeriodSeconds: z.int().optional(),
  generateName: z.string().optional(),
  selfLink: z.string().optional(),
  finalizers: z.array(z.string()).optional(),
  ownerReferences: z.array(z.unknown()).optional(),
  managedFields: z.array(z.unknown()).optional(),
  managedBy: z
    .string()
    .optional()
    .describe('CustomResource, EtcdClusterSet or EtcdBackupPolicy, when that is where it is edited.'),
  managedIn: z.string().optional().describe('For a custom resource, its type as kubectl takes it.'),
};

export const metadataSchema = z.strictObject({
  name: dnsLabel,
  namespace: dnsLabel.default('default'),
  labels: labelsSchema.default({}),
  annotations: annotationsSchema.overwrite(({ [LAST_APPLIED]: _copy, ...others }) => others).default({}),
  resourceVersion: z.string().optional().describe('When given on PUT or PATCH, it must be the current one.'),
  ...serverSetFields,
});

export type Metadata = z.output<typeof metadataSchema>;

export interface ObjectName {
  namespace: string;
  name: string;
}

export function qualifiedName({ namespace, name }: ObjectName): string {
  return `${namespace}/${name}`;
}

/**
 * Who may edit an object: the HTTP API, a custom resource in the hub cluster, or the set that made it.
 * `released` means that its custom resource vanished: the API may edit it, and a new resource may take it back.
 */
export type Origin = 'api' | 'resource' | 'released' | 'set' | 'policy';

export function hasLabels(labels: Labels | undefined, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => labels?.[key] === value);
}

type ManifestShape<Kind extends string, Spec extends z.ZodType> = {
  apiVersion: z.ZodLiteral<typeof API_VERSION>;
  kind: z.ZodLiteral<Kind>;
  metadata: typeof metadataSchema;
  spec: Spec;
  status: z.ZodOptional<z.ZodUnknown>;
};

/** One of the hub's own kinds, as a user writes it. */
export function manifestSchemaOf<Kind extends string, Spec extends z.ZodType>(
  kind: Kind,
  spec: Spec,
): z.ZodObject<ManifestShape<Kind, Spec>, z.core.$strict> {
  return z.strictObject({
    apiVersion: z.literal(API_VERSION),
    kind: z.literal(kind),
    metadata: metadataSchema,
    spec,
    status: z.unknown().optional().describe('Ignored on input.'),
  });
}
