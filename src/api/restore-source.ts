import { z } from 'zod';
import { storeAccessSchema } from './destination.js';
import { dnsLabel } from './metadata.js';
import { faultInObjectUrl } from './object-url.js';
import { checkedText } from './validation.js';

/** The snapshot that an EtcdRestore, or a cluster's `bootstrap.from`, starts from. */
export const restoreSourceSchema = z
  .strictObject({
    backup: dnsLabel.optional().describe('An EtcdBackup in the same namespace. The fields below override its own.'),
    objectURL: checkedText(2000, faultInObjectUrl)
      .optional()
      .describe('A snapshot: plain, compressed, or in a zip or tar archive.'),
    skipHashCheck: z
      .boolean()
      .optional()
      .describe("Take a database with no hash, such as a copy of a member's member/snap/db."),
    ...storeAccessSchema.shape,
  })
  .refine(({ backup, objectURL }) => !backup !== !objectURL, 'Give either backup or objectURL');
