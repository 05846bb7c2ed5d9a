import { z } from 'zod';
import { secretRefSchema } from './destination.js';
import { dnsSubdomain } from './metadata.js';

const issuerRefSchema = z
  .strictObject({
    name: dnsSubdomain,
    kind: z
      .string()
      .regex(/^[A-Z][A-Za-z0-9]{0,62}$/, 'Must be a kind, such as Issuer or ClusterIssuer')
      .optional()
      .describe('Default: Issuer, in the target namespace.'),
    group: dnsSubdomain.optional().describe('Default: cert-manager.io.'),
  })
  .refine(
    ({ kind = 'Issuer', group = 'cert-manager.io' }) => group !== 'cert-manager.io' || /^(Cluster)?Issuer$/.test(kind),
    {
      path: ['kind'],
      error: 'Must be Issuer or ClusterIssuer. For an external issuer, give its group too',
    },
  );

export const tlsSchema = z
  .strictObject({
    enabled: z.boolean().optional().describe('Default: on, wherever the provider can.'),
    caSecretRef: secretRefSchema
      .optional()
      .describe(
        'A Secret in the same namespace with the tls.crt and tls.key of the CA to issue from. Default: a CA that the hub makes.',
      ),
    issuerRef: issuerRefSchema
      .optional()
      .describe("The cert-manager issuer that is to sign, in the cluster's context."),
  })
  .refine(({ caSecretRef, issuerRef }) => !(caSecretRef && issuerRef), 'Give either caSecretRef or issuerRef')
  .refine(({ enabled, caSecretRef, issuerRef }) => enabled !== false || !(caSecretRef ?? issuerRef), {
    path: ['enabled'],
    error: 'Is false, and a CA is named. Remove one of the two',
  });

export type IssuerRef = z.output<typeof issuerRefSchema>;
