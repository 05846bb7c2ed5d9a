import { createAuthority, issueCertificate } from '../../src/providers/common/x509.js';
import { KSTONE_RESOURCE, newestEtcd, type Namespace } from './kubernetes.js';
import { plainEtcdPod } from './plain-etcd-pod.js';
import { eventually } from './test-hub.js';

/**
 * A stand-in for kstone's operator, run once. It makes what that operator would for a one-member cluster: a real etcd
 * pod, its claim and the certificates, under the operator's names and owned by the operator's resource.
 */
export async function standInForKstoneOperator(namespace: Namespace, name: string): Promise<void> {
  const { apiVersion, kind, metadata } = await eventually(async () => {
    const resource = await namespace.get(`${KSTONE_RESOURCE}/${name}`);
    if (!resource) throw new Error(`There is no operator resource ${name} yet`);
    return resource;
  });
  const ownerReferences = [{ apiVersion, kind, name, uid: metadata.uid, controller: true }];
  const authority = await createAuthority('stand-in');
  const secretFor = async (role: string, hosts: string[]) => {
    const { cert, key } = await issueCertificate(authority, { commonName: 'root', hosts });
    const stringData = { 'ca.pem': authority.cert, [`${role}.pem`]: cert, [`${role}-key.pem`]: key };
    return {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: `${name}-etcd-${role}-cert`, ownerReferences },
      stringData,
    };
  };
  const claimName = `etcd-data-${name}-etcd-0`;
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: claimName, ownerReferences },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const pod = plainEtcdPod(namespace.name, `${name}-etcd-0`, newestEtcd.image);
  Object.assign(pod.metadata, { ownerReferences, labels: { 'etcdcluster.etcd.tkestack.io/cluster-name': name } });
  const container = pod.spec!.containers[0]!;
  container.args = [
    '--listen-client-urls=https://0.0.0.0:2379',
    `--advertise-client-urls=https://${name}-etcd:2379`,
    '--client-cert-auth=true',
    '--trusted-ca-file=/tls/ca.pem',
    '--cert-file=/tls/server.pem',
    '--key-file=/tls/server-key.pem',
  ];
  container.volumeMounts!.push({ name: 'tls', mountPath: '/tls' });
  pod.spec!.volumes = [
    { name: 'data', persistentVolumeClaim: { claimName } },
    { name: 'tls', secret: { secretName: `${name}-etcd-server-cert` } },
  ];
  const serverHosts = [`${name}-etcd.${namespace.name}.svc.cluster.local`];
  await namespace.apply(await secretFor('server', serverHosts), await secretFor('client', []), claim, pod);
}
