import type { UndatedCondition } from '../../api/conditions.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration, Published } from '../../core/contract/provider.js';
import { CLIENT_PORT, managedSpecOf, referenceTo, unlessEmpty } from '../operator-kit/managed-spec.js';
import { singleMemberStartObstacle, type OperatorDescriptor, type OperatorResource } from '../operator-kit/operator.js';
import { ETCD_IO_CLUSTER, fromEtcdIo } from './foreign/cluster.js';

export type OperatorCluster = OperatorResource<{ conditions?: UndatedCondition[] }>;

export function claimName(name: string, ordinal: number): string {
  return `etcd-data-${name}-${ordinal}`;
}

function translate(cluster: Declaration): Desired<OperatorCluster> {
  const { size, version, image, storage, args, pod } = managedSpecOf(cluster);
  const { labels, annotations, affinity, nodeSelector, tolerations } = pod;
  return desired(ETCD_IO_OPERATOR.resource, {
    metadata: referenceTo(cluster),
    spec: {
      size,
      // The operator uses this as the image tag, unchanged.
      version: `v${version}`,
      imageRegistry: image.repository,
      storageSpec: { volumeSizeRequest: storage.size, storageClassName: storage.storageClassName },
      etcdOptions: unlessEmpty(args),
      podTemplate: unlessEmpty({
        metadata: unlessEmpty({ labels, annotations }),
        // The CRD of v0.2.0 does not have this.
        spec: unlessEmpty({ affinity, nodeSelector, tolerations }),
      }),
    },
  });
}

/** The operator's only Service is headless and declares no ports, so applications dial the members. */
function publication(cluster: Declaration): Published {
  const { name } = cluster;
  const { size, targetNamespace } = managedSpecOf(cluster);
  const endpointOf = (_: unknown, ordinal: number): string =>
    `http://${name}-${ordinal}.${name}.${targetNamespace}.svc.cluster.local:${CLIENT_PORT}`;
  return { endpoints: Array.from({ length: size }, endpointOf), providerStatus: {} };
}

export const ETCD_IO_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: ETCD_IO_CLUSTER,
  product: 'the official operator, etcd-io/etcd-operator',
  translate,
  read: fromEtcdIo,
  publication,
  podLabels: (name) => ({ app: name, controller: name }),
  claimName,
  restartObstacle: singleMemberStartObstacle,
  upgradeRemark: 'The operator gives its pods a new version only when spec.size changes',
  deferral: {
    fields: /^spec\.(pod|args|image)\b/,
    until: 'Resize',
    remark: 'The operator applies the change when spec.size next changes',
  },
};
