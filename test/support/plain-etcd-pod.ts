import { POD, type Pod } from '../../src/clients/kube/objects.js';
import { desired } from '../../src/clients/kube/owned-objects.js';

/** A one-member etcd with no TLS and no volume, as a person might have started by hand. */
export function plainEtcdPod(namespace: string, name: string, image: string): Pod {
  return desired(POD, {
    metadata: { name, namespace, labels: { app: name } },
    spec: {
      terminationGracePeriodSeconds: 5,
      enableServiceLinks: false,
      containers: [
        {
          name: 'etcd',
          image,
          command: ['etcd', `--name=${name}`, '--data-dir=/data/etcd'],
          args: ['--listen-client-urls=http://127.0.0.1:2379', '--advertise-client-urls=http://127.0.0.1:2379'],
          volumeMounts: [{ name: 'data', mountPath: '/data' }],
        },
      ],
      volumes: [{ name: 'data', emptyDir: {} }],
    },
  }).object;
}
