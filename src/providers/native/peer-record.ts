import { z } from 'zod';
import type { ConfigMap } from '../../kube/objects.js';
import { clusterSpecSchema, type ClusterSpec } from '../../resources/cluster.js';
import { canonicalJson, parseJson } from '../../support/json.js';
import type { Peer } from '../peer.js';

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

const recordSchema = z.object({
  state: z.enum(['Joining', 'Joined']),
  bootstrap: z.enum(['New', 'Existing']),
  initialCluster: z.array(z.string()),
  memberId: z.string().nullable(),
  spec: runSpecSchema,
  moving: z.literal(true).optional(),
});

export type PeerRecord = z.output<typeof recordSchema>;

/** The part of a cluster's spec that decides what a peer runs. */
export function runSpecOf({ version, image, storage, tls, pod, args }: ClusterSpec): PeerRecord['spec'] {
  return { version, image, storage, tls, pod, args };
}

export function recordOf({ state, bootstrap, initialCluster, memberId, spec, bridge }: Peer): string {
  const moving = bridge ? true : undefined;
  return canonicalJson({ state, bootstrap, initialCluster, memberId, spec: runSpecOf(spec), moving });
}

export function readRecord({ data }: ConfigMap): PeerRecord | undefined {
  return recordSchema.safeParse(parseJson(data?.[PEER_RECORD_KEY] ?? '')).data;
}
