import { z } from 'zod';
import { dnsSubdomain } from './metadata.js';
import { faultInTemplate } from './url-template.js';
import { checkedText } from './validation.js';

export const secretRefSchema = z.strictObject({ name: dnsSubdomain });

function isServerUrl(text: string): boolean {
  return /^https?:\/\/[^\s@?#]+$/.test(text) && URL.canParse(text);
}

/** How to reach a store, and to read what is in it. */
export const storeAccessSchema = z.strictObject({
  secretRef: secretRefSchema
    .optional()
    .describe(
      "A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or for azblob:// with AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY. Default: the hub's own identity.",
    ),
  endpoint: z
    .string()
    .max(300)
    .refine(isServerUrl, 'Must be a URL with no login or query, such as https://s3.example.com')
    .optional()
    .describe("The store's server. Default: Amazon's for s3://, Google's for gs://, and the account's for azblob://."),
  region: z
    .string()
    .regex(/^[-a-zA-Z0-9]{1,63}$/, 'Must be a name such as eu-west-1')
    .optional(),
  forcePathStyle: z.boolean().optional().describe('Put the bucket in the path. Default: true with an endpoint.'),
  encryption: z
    .strictObject({ secretRef: secretRefSchema.describe('A Secret whose "key" is a passphrase or an age identity.') })
    .optional()
    .describe('The object is encrypted, in the age format.'),
});

export const destinationSchema = z.strictObject({
  objectURLTemplate: checkedText(2000, faultInTemplate).describe(
    'A file://, s3://, gs:// or azblob:// URL. It may use {{ .Namespace }}, {{ .Name }}, {{ .UID }}, {{ .CreationTimestamp }} and {{ .ClusterName }}.',
  ),
  ...storeAccessSchema.shape,
  compression: z.enum(['none', 'gzip']).optional().describe('Default: none.'),
});

export type StoreAccess = z.output<typeof storeAccessSchema>;
export type Destination = z.output<typeof destinationSchema>;
