import { z } from 'zod';
import { storeAccessSchema } from './destination.js';
import { dnsLabel } from './metadata.js';
import { faultInObjectUrl } from './object-url.js';
import { oneOf, pointShape } from './recovery-window.js';
import { checkedText } from './validation.js';

/** The data that an EtcdRestore, or a cluster's `bootstrap.from`, starts from. */
export const restoreSourceSchema = z
  .strictObject({
    backup: dnsLabel.optional().describe('An EtcdBackup in the same namespace. The fields below override its own.'),
    objectURL: checkedText(2000, faultInObjectUrl)
      .optional()
      .describe('A snapshot: plain, compressed, or in a zip or tar archive.'),
    cluster: dnsLabel
      .optional()
      .describe(
        'A cluster of this namespace, or the name of a lost one, that has a continuous backup. Default: its latest point.',
      ),
    ...pointShape,
    skipHashCheck: z
      .boolean()
      .optional()
      .describe("Take a database with no hash, such as a copy of a member's member/snap/db."),
    ...storeAccessSchema.shape,
  })
  .refine(
    ({ backup, objectURL, cluster }) => [backup, objectURL, cluster].filter(Boolean).length === 1,
    'Give one of backup, objectURL and cluster',
  )
  .superRefine(oneOf(['time', 'revision']))
  .superRefine(({ cluster, ...source }, context) => {
    const [fields, message] = cluster
      ? [
          ['skipHashCheck', ...Object.keys(storeAccessSchema.shape)],
          "Cannot stand with cluster, whose log is read with its schedule's settings",
        ]
      : [Object.keys(pointShape), 'Needs cluster: a backup holds one point only'];
    for (const field of fields.filter((name) => Reflect.get(source, name) !== undefined))
      context.addIssue({ code: 'custom', path: [field], message });
  });
