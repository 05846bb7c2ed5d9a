import { z } from 'zod';

const discoveredSchema = z.object({
  source: z.string().describe("What was found, such as an operator's resource or kubeadm's static pods."),
  namespace: z.string().describe('In the context.'),
  name: z.string(),
  provider: z.string(),
  knownAs: z.string().optional().describe('The cluster of this hub that it already is.'),
  notes: z.array(z.string()).describe('What to know or do before applying the manifest.'),
  manifest: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Adopts or imports it. Left out when it is known already, or cannot be declared.'),
});

export const discoverySchema = z.object({
  context: z.string(),
  items: z.array(discoveredSchema),
  problems: z.array(z.string()).describe('Where the hub could not look. There may be more etcd than is listed.'),
});

export type DiscoveryItem = z.output<typeof discoveredSchema>;
export type Discovery = z.output<typeof discoverySchema>;
