import { z } from 'zod';
import { imageSchema } from '../../api/image.js';
import { dnsLabel, dnsSubdomain } from '../../api/metadata.js';
import { podSettingsSchema } from '../../api/pod-settings.js';
import type { Declaration } from '../../core/contract/provider.js';

const installationSchema = podSettingsSchema
  .pick({ resources: true, affinity: true, tolerations: true, nodeSelector: true })
  .extend({ image: imageSchema.optional(), priorityClassName: dnsSubdomain.optional() });

export const optionsSchema = z.strictObject({
  flavour: z.enum(['original', 'on2it']).optional(),
  // Not a union, whose error would not name the field inside.
  installOperator: z.preprocess(
    (given) => (typeof given === 'boolean' ? (given ? {} : undefined) : given),
    installationSchema.optional(),
  ),
  tlsSecrets: z.strictObject({ peer: dnsSubdomain, server: dnsSubdomain, client: dnsSubdomain }).partial().optional(),
  serviceName: dnsLabel.optional(),
  busyboxImage: imageSchema.optional(),
  priorityClassName: dnsSubdomain.optional(),
});

export type CoreosOptions = z.output<typeof optionsSchema>;
export type Flavour = NonNullable<CoreosOptions['flavour']>;
export type Installation = z.output<typeof installationSchema>;

export function optionsOf({ spec }: Declaration): CoreosOptions {
  return optionsSchema.parse(spec.providerOptions ?? {});
}
