import { z } from 'zod';
import { dnsSubdomain, metadataSchema } from './metadata.js';

const MAX_SECRET_BYTES = 1024 * 1024;

const secretKey = z.string().regex(/^[-._a-zA-Z0-9]{1,253}$/, 'A key is up to 253 letters, digits, "-", "_" and "."');

// `base64` wraps its output, and Kubernetes accepts that.
const base64 = z
  .string()
  .overwrite((text) => text.replace(/[\r\n]/g, ''))
  .refine(
    (text) => text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text),
    'Must be base64. Put plain text under stringData',
  );

const secretFields = {
  apiVersion: z.literal('v1'),
  kind: z.literal('Secret'),
  metadata: metadataSchema.extend({ name: dnsSubdomain }),
  type: z.string().max(253).default('Opaque'),
  immutable: z.boolean().default(false),
};

/** Values in base64, by key. */
export type SecretData = Record<string, string>;

export function secretDataOf({ data, stringData }: { data?: SecretData; stringData?: SecretData }): SecretData {
  const encoded = Object.entries(stringData ?? {}).map(([key, text]) => [key, Buffer.from(text).toString('base64')]);
  return { ...data, ...(Object.fromEntries(encoded) as SecretData) };
}

export function decodeSecretData(data: SecretData): Record<string, string> {
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
}

function sizeInBytes(data: SecretData): number {
  return Object.values(data).reduce((sum, value) => sum + Buffer.byteLength(value, 'base64'), 0);
}

export const secretManifestSchema = z
  .strictObject({
    ...secretFields,
    data: z.record(secretKey, base64).optional(),
    stringData: z.record(secretKey, z.string()).optional(),
    keys: z.array(z.string()).optional().describe('With no data or stringData, keeps the stored values.'),
  })
  .refine((secret) => sizeInBytes(secretDataOf(secret)) <= MAX_SECRET_BYTES, {
    path: ['data'],
    error: 'A Secret may hold 1 MiB',
  });

export const secretSchema = z.object({
  ...secretFields,
  keys: z.array(z.string()).describe('The values are never returned.'),
});

export type SecretManifest = z.output<typeof secretManifestSchema>;
export type Secret = z.output<typeof secretSchema>;
