import type { UndatedCondition } from '../../api/conditions.js';
import { desired, type Desired } from '../../clients/kube/owned-objects.js';
import type { Declaration, Published } from '../../core/contract/provider.js';
import { CLIENT_PORT, managedSpecOf, PEER_PORT, referenceTo, unlessEmpty } from '../operator-kit/managed-spec.js';
import { singleMemberStartObstacle, type OperatorDescriptor, type OperatorResource } from '../operator-kit/operator.js';
import type { RestoredMember } from '../operator-kit/restore-pod.js';
import { ETCD_IO_CLUSTER, fromEtcdIo } from './foreign/cluster.js';

export type OperatorCluster = OperatorResource<{ conditions?: UndatedCondition[] }>;

export function claimName({ name }: Declaration, ordinal: number): string {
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

function memberUrl(cluster: Declaration, ordinal: number, port: number): string {
  const { name, namespace } = referenceTo(cluster);
  return `http://${name}-${ordinal}.${name}.${namespace}.svc.cluster.local:${port}`;
}

/** The operator starts one member, which keeps its data in a folder of its own name, and adds the others. */
function restoredMembers(cluster: Declaration): RestoredMember[] {
  const name = `${cluster.name}-0`;
  return [{ name, peerUrl: memberUrl(cluster, 0, PEER_PORT), claim: claimName(cluster, 0), dataDir: name }];
}

/** The operator's only Service is headless and declares no ports, so applications dial the members. */
function publication(cluster: Declaration): Published {
  const { size: length } = managedSpecOf(cluster);
  return {
    endpoints: Array.from({ length }, (_, ordinal) => memberUrl(cluster, ordinal, CLIENT_PORT)),
    providerStatus: {},
  };
}

export const ETCD_IO_OPERATOR: OperatorDescriptor<OperatorCluster> = {
  resource: ETCD_IO_CLUSTER,
  product: 'the official operator, etcd-io/etcd-operator',
  translate,
  read: fromEtcdIo,
  publication,
  podLabels: (name) => ({ app: name, controller: name }),
  claimName,
  keepsDataOnRestart: true,
  restoredMembers,
  restartObstacle: singleMemberStartObstacle,
  upgradeRemark: 'The operator gives its pods a new version only when spec.size changes',
  deferral: {
    fields: /^spec\.(pod|args|image)\b/,
    until: 'Resize',
    remark: 'The operator applies the change when spec.size next changes',
  },
};
