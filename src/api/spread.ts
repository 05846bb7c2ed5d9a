import { z } from 'zod';
import { annotationsSchema, dnsLabel, dnsSubdomain } from './metadata.js';

export const MAX_MEMBERS = 7;

export const networkTypeSchema = z.enum(['NodePort', 'LoadBalancer', 'ClusterIP']);

const shareSchema = z.strictObject({
  context: dnsLabel,
  size: z.int().min(1).max(MAX_MEMBERS).describe('The voters there.'),
  storageClassName: dnsSubdomain.optional().describe('Default: spec.storage.storageClassName.'),
  preferLeader: z.boolean().optional().describe('The hub keeps the leader there while every member is healthy.'),
});

export const spreadSchema = z.array(shareSchema).min(1).max(MAX_MEMBERS);

export const peerNetworkSchema = z.strictObject({
  type: networkTypeSchema.optional().describe("The type of each member's Service. Default: NodePort."),
  annotations: annotationsSchema.optional().describe('For those Services.'),
});

export const spreadStatusSchema = z.object({
  contexts: z.array(
    z.object({
      context: z.string(),
      size: z.int().describe('The voters that it is to have. With 0, the hub has yet to clear it.'),
      voters: z.int(),
      healthy: z.int().describe('Of those voters.'),
      endpoints: z.array(z.string()),
    }),
  ),
  roundTripMs: z.int().optional().describe('The slowest between two of them, when a context was last added.'),
});

/** One context's part of a cluster. */
export type Share = z.output<typeof shareSchema>;
export type NetworkType = z.output<typeof networkTypeSchema>;
type PeerNetwork = z.output<typeof peerNetworkSchema>;
export type SpreadStatus = z.output<typeof spreadStatusSchema>;

interface Placed {
  context?: string;
  size?: number;
  spread?: Share[];
  storage?: { storageClassName?: string };
}

/** Where the voters are to be. Without `spread`, that is the cluster's one context. */
export function sharesOf({ spread, context = '', size = 0 }: Placed): Share[] {
  return spread ?? [{ context, size }];
}

export function shareIn(spec: Placed, context: string | null | undefined): Share | undefined {
  return sharesOf(spec).find((share) => share.context === context);
}

export function totalSizeOf(shares: Share[]): number {
  return shares.reduce((sum, { size }) => sum + size, 0);
}

export function peerNetworkOf({ peerNetwork }: { peerNetwork?: PeerNetwork }): PeerNetwork & { type: NetworkType } {
  return { type: peerNetwork?.type ?? 'NodePort', annotations: peerNetwork?.annotations };
}

export function storageClassIn(spec: Placed, context: string | undefined): string | undefined {
  return shareIn(spec, context)?.storageClassName ?? spec.storage?.storageClassName;
}
