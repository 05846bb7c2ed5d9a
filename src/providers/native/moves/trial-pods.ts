import type { V1PodSpec } from '@kubernetes/client-node';
import { POD, type Container, type Pod } from '../../../clients/kube/objects.js';
import { desired, type Desired } from '../../../clients/kube/owned-objects.js';
import type { PodDefaults } from '../../../core/contract/peer.js';
import type { Declaration } from '../../../core/contract/provider.js';
import { referenceTo } from '../../operator-kit/managed-spec.js';
import { etcdContainerBasics, helperPodBasics, podMetadata } from '../../operator-kit/pod-basics.js';
import { MOVE_LABEL } from '../names.js';
import { spreadingOf } from '../spreading.js';

/** A pod with a member's labels and settings, so that the context's policies treat it as they would a member. */
export function trialPod(
  cluster: Declaration,
  defaults: PodDefaults,
  container: Container,
  spec: Partial<V1PodSpec> = {},
): Desired<Pod> {
  const { labels, annotations } = podMetadata(cluster, defaults);
  return desired(POD, {
    metadata: {
      ...referenceTo(cluster, `${cluster.name}-${container.name}`),
      labels: { ...labels, [MOVE_LABEL]: container.name },
      annotations,
    },
    spec: {
      ...helperPodBasics(cluster, defaults, spreadingOf(cluster, defaults)),
      ...spec,
      containers: [{ ...etcdContainerBasics(cluster, defaults), ...container }],
    },
  });
}
