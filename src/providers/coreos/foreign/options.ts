import { z } from 'zod';
import { imageSchema } from '../../../api/image.js';
import { dnsLabel, dnsSubdomain } from '../../../api/metadata.js';
import { podSettingsSchema } from '../../../api/pod-settings.js';
import type { Declaration } from '../../../core/contract/provider.js';

const installationSchema = podSettingsSchema
  .pick({ resources: true, affinity: true, tolerations: true, nodeSelector: true })
  .extend({ image: imageSchema.optional(), priorityClassName: dnsSubdomain.optional() });

export const coreosOptionsSchema = z.strictObject({
  flavour: z.enum(['original', 'on2it']).optional().describe('By default, the CRD decides.'),
  // Not a union, whose error would not name the field inside.
  installOperator: z
    .preprocess(
      (given) => (typeof given === 'boolean' ? (given ? {} : undefined) : given),
      installationSchema.optional(),
    )
    .meta({
      type: ['boolean', 'object'],
      description: 'Runs the operator in the target namespace. Either true, or its settings.',
    }),
  tlsSecrets: z
    .strictObject({ peer: dnsSubdomain, server: dnsSubdomain, client: dnsSubdomain })
    .partial()
    .optional()
    .describe('Your own Secrets, in place of certificates from the hub.'),
  serviceName: dnsLabel.optional().describe("The fork's client Service. Default: the cluster's name, and -client."),
  busyboxImage: imageSchema.optional().describe("For the members' init container."),
  priorityClassName: dnsSubdomain.optional(),
});

export type CoreosOptions = z.output<typeof coreosOptionsSchema>;
export type Flavour = NonNullable<CoreosOptions['flavour']>;
export type Installation = z.output<typeof installationSchema>;

export function optionsOf({ spec }: Declaration): CoreosOptions {
  return coreosOptionsSchema.parse(spec.providerOptions ?? {});
}
