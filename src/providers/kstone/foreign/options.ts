import { z } from 'zod';
import { dnsSubdomain } from '../../../api/metadata.js';

export const kstoneOptionsSchema = z.strictObject({
  extraServerCertSANs: z
    .array(z.string().regex(/^[-\w.*:]{1,253}$/, 'Must be a host name'))
    .max(100)
    .optional(),
  externalCASecret: dnsSubdomain.optional().describe('A CA in the target namespace, from which the operator issues.'),
  externalCerts: z
    .strictObject({ serverSecret: dnsSubdomain, peerSecret: dnsSubdomain, clientSecret: dnsSubdomain })
    .optional(),
});
