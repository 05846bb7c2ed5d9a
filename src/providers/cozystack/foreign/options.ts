import { z } from 'zod';
import { restoreRepositorySchema } from '../../../api/image.js';
import { dnsSubdomain } from '../../../api/metadata.js';

const secret = z.strictObject({ name: dnsSubdomain }).optional();
const issuer = z.strictObject({ name: dnsSubdomain, kind: z.enum(['Issuer', 'ClusterIssuer']).optional() });

const clientSchema = z
  .strictObject({
    serverSecretRef: secret,
    operatorClientSecretRef: secret,
    certManager: z.strictObject({ serverIssuerRef: issuer, operatorClientIssuerRef: issuer.optional() }).optional(),
  })
  .refine(
    ({ serverSecretRef, operatorClientSecretRef, certManager }) =>
      certManager ? !(serverSecretRef ?? operatorClientSecretRef) : serverSecretRef,
    'Give either serverSecretRef, with or without operatorClientSecretRef, or certManager',
  );

const peerSchema = z
  .strictObject({ secretRef: secret, certManager: z.strictObject({ issuerRef: issuer }).optional() })
  .refine(({ secretRef, certManager }) => !secretRef !== !certManager, 'Give either secretRef or certManager');

export const cozystackOptionsSchema = z.strictObject({
  progressDeadlineSeconds: z
    .int()
    .min(1)
    .max(86_400)
    .optional()
    .describe('When the operator gives up on a start or a change. Default: 600.'),
  restoreRepository: restoreRepositorySchema,
  tls: z
    .strictObject({ client: clientSchema.optional(), peer: peerSchema.optional() })
    .optional()
    .describe("The operator's own tls, in place of certificates from the hub."),
});

export type CozystackOptions = z.output<typeof cozystackOptionsSchema>;
