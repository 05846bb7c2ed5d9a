import { createAuthority, issueCertificate } from '../../src/providers/operator-kit/x509.js';
import {
  COREOS_RESOURCE,
  COZYSTACK_RESOURCE,
  DRUID_RESOURCE,
  ETCD_IO_RESOURCE,
  IMPROBABLE_RESOURCE,
  KSTONE_RESOURCE,
} from './crds.js';
import { newestEtcd, type Namespace } from './kubernetes.js';
import { plainEtcdPod } from './plain-etcd-pod.js';
import { eventually } from './test-hub.js';

/** A Secret, and its keys for the CA, the certificate and its key. */
type Files = [secret: string, ca: string, cert: string, key: string];

/** What an operator names the parts of a one-member cluster. */
interface Layout {
  resource: string;
  member: string;
  claim: string;
  /** Where etcd's data is, if the claim is at /data. Set only where a test restores into it. */
  dataDir?: string;
  /** Default: the cluster's name. */
  subdomain?: string;
  labels: Record<string, string>;
  /** Whether Kubernetes takes the claim along with the operator's resource. */
  ownsClaim: boolean;
  server?: Files;
  /** Set only where the operator issues the certificates. */
  client?: Files;
  authority?: [secret: string, cert: string, key: string];
}

const LAYOUTS = {
  coreos: (name: string, spec: any): Layout => ({
    resource: COREOS_RESOURCE,
    member: `${name}-x7k2m9q4zw`,
    claim: `${name}-x7k2m9q4zw`,
    labels: { app: 'etcd', etcd_cluster: name },
    ownsClaim: true,
    server: spec?.TLS && [spec.TLS.static.member.serverSecret, 'server-ca.crt', 'server.crt', 'server.key'],
  }),
  improbable: (name: string, spec: any): Layout => ({
    resource: IMPROBABLE_RESOURCE,
    member: `${name}-0`,
    claim: `${name}-0`,
    dataDir: '/data',
    labels: { 'app.kubernetes.io/name': 'etcd', 'etcd.improbable.io/cluster-name': name },
    ownsClaim: false,
    server: spec?.tls && [`${name}-0`, 'ca.crt', 'tls.crt', 'tls.key'],
    client: spec?.tls && [`${name}-client`, 'ca.crt', 'tls.crt', 'tls.key'],
    authority: [`${name}-ca`, 'tls.crt', 'tls.key'],
  }),
  'etcd-io': (name: string): Layout => ({
    resource: ETCD_IO_RESOURCE,
    member: `${name}-0`,
    claim: `etcd-data-${name}-0`,
    labels: { app: name, controller: name },
    ownsClaim: false,
  }),
  kstone: (name: string, spec: any): Layout => ({
    resource: KSTONE_RESOURCE,
    member: `${name}-etcd-0`,
    claim: `etcd-data-${name}-etcd-0`,
    labels: { 'etcdcluster.etcd.tkestack.io/cluster-name': name },
    ownsClaim: true,
    server: spec?.secure && [`${name}-etcd-server-cert`, 'ca.pem', 'server.pem', 'server-key.pem'],
    client: spec?.secure && [`${name}-etcd-client-cert`, 'ca.pem', 'client.pem', 'client-key.pem'],
    authority: [`${name}-etcd-cacert`, 'ca.pem', 'ca-key.pem'],
  }),
  druid: (name: string, spec: any): Layout => ({
    resource: DRUID_RESOURCE,
    member: `${name}-0`,
    claim: `${name}-${name}-0`,
    subdomain: `${name}-peer`,
    labels: {
      'app.kubernetes.io/managed-by': 'etcd-druid',
      'app.kubernetes.io/part-of': name,
      'app.kubernetes.io/component': 'etcd-statefulset',
    },
    ownsClaim: false,
    server: spec?.etcd.clientUrlTls && [spec.etcd.clientUrlTls.serverTLSSecretRef.name, 'ca.crt', 'tls.crt', 'tls.key'],
  }),
  cozystack: (name: string, spec: any): Layout => ({
    resource: COZYSTACK_RESOURCE,
    member: `${name}-x7k2m`,
    claim: `data-${name}-x7k2m`,
    labels: { 'etcd-operator.cozystack.io/cluster': name, 'app.kubernetes.io/instance': name },
    ownsClaim: true,
    server: spec?.tls && [spec.tls.client.serverSecretRef.name, 'ca.crt', 'tls.crt', 'tls.key'],
  }),
};

export type StandInName = keyof typeof LAYOUTS;

async function issueSecrets({ server, client, authority: files }: Layout, hosts: string[], ownerReferences: object[]) {
  if (!server || !client || !files) return [];
  const authority = await createAuthority('stand-in');
  const secretFor = async ([name, ca, cert, key]: Files, names: string[]) => {
    const pair = await issueCertificate(authority, { commonName: 'root', hosts: names });
    const stringData = { [ca]: authority.cert, [cert]: pair.cert, [key]: pair.key };
    return { apiVersion: 'v1', kind: 'Secret', metadata: { name, ownerReferences }, stringData };
  };
  const [name, cert, key] = files;
  const stringData = { [cert]: authority.cert, [key]: authority.key };
  return [
    { apiVersion: 'v1', kind: 'Secret', metadata: { name, ownerReferences }, stringData },
    await secretFor(server, hosts),
    await secretFor(client, []),
  ];
}

/**
 * A stand-in for an operator, run once. It makes what that operator would for a one-member cluster: a real etcd pod,
 * its claim and any certificates, under the operator's names and owned by the operator's resource.
 */
export async function standInForOperator(operator: StandInName, namespace: Namespace, name: string): Promise<void> {
  const { apiVersion, kind, metadata, spec } = await eventually(async () => {
    const resource = await namespace.get(`${LAYOUTS[operator](name, undefined).resource}/${name}`);
    if (!resource) throw new Error(`There is no operator resource ${name} yet`);
    return resource;
  });
  const layout = LAYOUTS[operator](name, spec);
  const { member, claim: claimName, subdomain = name, labels, ownsClaim, server } = layout;
  const ownerReferences = [{ apiVersion, kind, name, uid: metadata.uid, controller: true }];
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: claimName, labels, ownerReferences: ownsClaim ? ownerReferences : undefined },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const pod = plainEtcdPod(namespace.name, member, newestEtcd.image);
  Object.assign(pod.metadata, { ownerReferences, labels });
  Object.assign(pod.spec!, {
    hostname: member,
    subdomain,
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }],
  });
  if (layout.dataDir) pod.spec!.containers[0]!.command!.push(`--data-dir=${layout.dataDir}`);
  const hosts = [`${name}-etcd.${namespace.name}.svc.cluster.local`, `${member}.${subdomain}.${namespace.name}.svc`];
  if (server) {
    const [secretName, ca, cert, key] = server;
    const container = pod.spec!.containers[0]!;
    container.args = [
      '--listen-client-urls=https://0.0.0.0:2379',
      `--advertise-client-urls=https://${hosts[1]}:2379`,
      '--client-cert-auth=true',
      `--trusted-ca-file=/tls/${ca}`,
      `--cert-file=/tls/${cert}`,
      `--key-file=/tls/${key}`,
    ];
    container.volumeMounts!.push({ name: 'tls', mountPath: '/tls' });
    pod.spec!.volumes!.push({ name: 'tls', secret: { secretName } });
  }
  const secrets = await issueSecrets(layout, hosts, ownerReferences);
  await namespace.apply(...secrets, claim, pod);
}
