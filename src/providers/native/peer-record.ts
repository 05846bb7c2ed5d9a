import { z } from 'zod';
import { clusterSpecSchema, type ClusterSpec } from '../../api/cluster.js';
import { annotationsSchema } from '../../api/metadata.js';
import { networkTypeSchema } from '../../api/spread.js';
import type { ConfigMap, VolumeClaim } from '../../clients/kube/objects.js';
import type { Bridge, Peer } from '../../core/contract/peer.js';
import { canonicalJson, parseJson } from '../../lib/json.js';
import { unlessEmpty } from '../operator-kit/managed-spec.js';

/** In a peer's ConfigMap: what a hub that has lost its database must know to take the peer back as it runs. */
export const PEER_RECORD_KEY = 'peer.json';

const runSpecSchema = clusterSpecSchema.pick({
  version: true,
  image: true,
  storage: true,
  tls: true,
  pod: true,
  args: true,
});

/** On the claim of a spread cluster that is deleted. Its data says at which URLs the members dial each other. */
export const BRIDGE_ANNOTATION = 'etcdhub.dev/bridge';

const lastingBridgeSchema = z.object({
  url: z.string(),
  spareUrls: z.array(z.string()).optional(),
  network: z.object({ type: networkTypeSchema, annotations: annotationsSchema.optional() }),
  isLasting: z.literal(true),
});

const recordSchema = z.object({
  state: z.enum(['Joining', 'Joined']),
  bootstrap: z.enum(['New', 'Existing']),
  initialCluster: z.array(z.string()),
  memberId: z.string().nullable(),
  spec: runSpecSchema,
  moving: z.literal(true).optional(),
  bridge: lastingBridgeSchema.optional(),
  podDefaults: z
    .object({
      requests: z.record(z.string(), z.string()),
      meshAware: z.boolean(),
      assignedIds: z.boolean(),
      succeeds: z.array(z.string()),
    })
    .partial()
    .default({}),
});

export type PeerConfigRecord = z.output<typeof recordSchema>;

/** The part of a cluster's spec that decides what a peer runs. */
export function runSpecOf({ version, image, storage, tls, pod, args }: ClusterSpec): PeerConfigRecord['spec'] {
  // The CA is the cluster's, and changes by rotation.
  return { version, image, storage, tls: tls && { enabled: tls.enabled }, pod, args };
}

export function peerConfigRecordOf({
  state,
  bootstrap,
  initialCluster,
  memberId,
  spec,
  bridge,
  podDefaults,
}: Peer): string {
  return canonicalJson({
    state,
    bootstrap,
    initialCluster,
    memberId,
    spec: runSpecOf(spec),
    ...(bridge && (bridge.isLasting ? { bridge } : { moving: true })),
    podDefaults: unlessEmpty(podDefaults),
  });
}

export function readPeerConfigRecord({ data }: ConfigMap): PeerConfigRecord | undefined {
  return recordSchema.safeParse(parseJson(data?.[PEER_RECORD_KEY] ?? '')).data;
}

export function bridgeOnClaim({ metadata }: VolumeClaim): Bridge | undefined {
  return lastingBridgeSchema.safeParse(parseJson(metadata.annotations?.[BRIDGE_ANNOTATION] ?? '')).data;
}
