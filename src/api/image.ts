import { z } from 'zod';

export const imageSchema = z
  .string()
  .max(400)
  .regex(/^[a-zA-Z0-9][-\w./:@]*$/, 'Must be an image, such as busybox:1.37');

export const etcdImageSchema = z.strictObject({
  repository: z
    .string()
    .max(255)
    .regex(
      /^([-a-zA-Z0-9.]+(:\d+)?\/)?[a-z0-9][-a-z0-9._/]*$/,
      'Must be an image name without a tag or digest. Those go in image.tag and image.digest',
    )
    .optional()
    .describe('Default: quay.io/coreos/etcd.'),
  tag: z
    .string()
    .regex(/^\w[-.\w]{0,127}$/, 'Must be a tag, such as v3.6.17-arm64')
    .optional()
    .describe('Default: v<version>. It must hold that version.'),
  digest: z
    .string()
    .regex(/^sha(256:[0-9a-f]{64}|512:[0-9a-f]{128})$/, 'Must be sha256: and 64 hexadecimal digits')
    .optional()
    .describe('Pins the image, which must hold the version.'),
  pullPolicy: z.enum(['IfNotPresent', 'Always', 'Never']).optional(),
});

/** For the `providerOptions` of an operator that does not take `image.repository`. */
export const restoreRepositorySchema = etcdImageSchema.shape.repository.describe(
  "etcd's own image, which fills the volumes in a restore. Default: quay.io/coreos/etcd.",
);

interface Versioned {
  version?: string;
  image?: z.output<typeof etcdImageSchema>;
}

/** The spec on another version. A tag or digest belongs to one version, so it is that of a `known` spec, or none. */
export function atVersion<Spec extends Versioned>(
  spec: Spec,
  version: string | undefined,
  known: Versioned[] = [],
): Spec {
  if (version === spec.version) return spec;
  const { tag, digest } = known.find((one) => one.version === version)?.image ?? {};
  return { ...spec, version, image: spec.image && { ...spec.image, tag, digest } };
}
