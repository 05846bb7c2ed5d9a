import { readFile } from 'node:fs/promises';
import { kubectl, type KubeCluster } from '../sandbox/index.js';
import { waitFor } from '../sandbox/wait.js';
import { runCommand } from './hub-process.js';
import { upstreamFile } from './upstream.js';

export const CLUSTER_RESOURCE = 'etcdclusters.etcdhub.dev';
export const HUB_RESOURCES = [
  'clusters',
  'clustersets',
  'backups',
  'backupschedules',
  'backuppolicies',
  'restores',
  'users',
].map((plural) => `etcd${plural}.etcdhub.dev`);
export const COREOS_RESOURCE = 'etcdclusters.etcd.database.coreos.com';
export const COZYSTACK_RESOURCE = 'etcdclusters.etcd-operator.cozystack.io';
export const DRUID_RESOURCE = 'etcds.druid.gardener.cloud';
export const ETCD_IO_RESOURCE = 'etcdclusters.operator.etcd.io';
export const IMPROBABLE_RESOURCE = 'etcdclusters.etcd.improbable.io';
export const KSTONE_RESOURCE = 'etcdclusters.etcd.tkestack.io';
export const KSTONE_OWN_RESOURCE = 'etcdclusters.kstone.tkestack.io';

interface Definition {
  name: string;
  version: string;
  kind?: string;
  /** The project's own CRD, under `../shared/upstream`. */
  file?: string;
  /** The spec's fields for the stand-in CRD, which checks only that there is no other. A dot nests a field. */
  fields?: string;
  statusSubresource?: false;
}

const coreos = { name: COREOS_RESOURCE, version: 'v1beta2', statusSubresource: false } as const;
const improbable = { name: IMPROBABLE_RESOURCE, version: 'v1alpha1' };
const etcdIo = { name: ETCD_IO_RESOURCE, version: 'v1alpha1' };
const kstoneOwn = (version: string): Definition => ({
  name: KSTONE_OWN_RESOURCE,
  version,
  file: `kstone/${version}/kstone.tkestack.io_etcdclusters.yaml`,
  statusSubresource: false,
});

const DEFINITIONS = {
  coreos: {
    ...coreos,
    file: 'coreos/crds/hypershift/etcd.database.coreos.com_etcdclusters.yaml',
    fields: 'size version repository TLS pod paused',
  },
  on2it: {
    ...coreos,
    file: 'coreos/crds/on2it/etcd.database.coreos.com_etcdclusters.yaml',
    fields: 'size version repository TLS pod paused service podDisruptionBudget',
  },
  'coreos restores': {
    ...coreos,
    name: 'etcdrestores.etcd.database.coreos.com',
    kind: 'EtcdRestore',
    file: 'coreos/crds/on2it/etcd.database.coreos.com_etcdrestores.yaml',
  },
  improbable: {
    ...improbable,
    file: 'improbable/crds/v1/etcd.improbable.io_etcdclusters.yaml',
    fields: 'replicas version storage podTemplate',
  },
  ondat: {
    ...improbable,
    file: 'improbable/crds/ondat-v1/etcdclusters.etcd.improbable.io.yml',
    fields: 'replicas version storage podTemplate tls',
  },
  'improbable peers': {
    ...improbable,
    name: 'etcdpeers.etcd.improbable.io',
    kind: 'EtcdPeer',
    file: 'improbable/crds/v1/etcd.improbable.io_etcdpeers.yaml',
  },
  'etcd-io': {
    ...etcdIo,
    file: 'etcd-io/crds/operator.etcd.io_etcdclusters.yaml',
    fields: 'size version imageRegistry storageSpec etcdOptions podTemplate',
  },
  'etcd-io v0.2.0': {
    ...etcdIo,
    file: 'etcd-io/crds/v0.2.0/operator.etcd.io_etcdclusters.yaml',
    fields: 'size version imageRegistry storageSpec etcdOptions podTemplate.metadata',
  },
  kstone: {
    name: KSTONE_RESOURCE,
    version: 'v1alpha1',
    file: 'kstone-etcd-operator/etcd.tkestack.io_etcdclusters.yaml',
    fields: 'size version repository learners secure template',
  },
  'kstone v1alpha1': kstoneOwn('v1alpha1'),
  'kstone v1alpha2': kstoneOwn('v1alpha2'),
  druid: {
    name: DRUID_RESOURCE,
    version: 'v1alpha1',
    kind: 'Etcd',
    file: 'druid/crds/druid.gardener.cloud_etcds.yaml',
    fields:
      'replicas labels annotations etcd backup sharedConfig schedulingConstraints priorityClassName storageClass storageCapacity volumeClaimTemplate runAsRoot',
  },
  cozystack: {
    name: COZYSTACK_RESOURCE,
    version: 'v1alpha2',
    file: 'cozystack/crds/etcd-operator.cozystack.io_etcdclusters.yaml',
    fields:
      'replicas version storage tls options resources affinity topologySpreadConstraints imagePullSecrets additionalMetadata progressDeadlineSeconds bootstrap',
  },
  'cozystack members': {
    name: 'etcdmembers.etcd-operator.cozystack.io',
    version: 'v1alpha2',
    kind: 'EtcdMember',
    file: 'cozystack/crds/etcd-operator.cozystack.io_etcdmembers.yaml',
  },
} satisfies Record<string, Definition>;

export type CrdName = keyof typeof DEFINITIONS;

function standInFor({ name, version, kind = 'EtcdCluster', fields, statusSubresource }: Definition): string {
  const anything = { 'x-kubernetes-preserve-unknown-fields': true };
  const having = (paths: string[]): object => ({
    type: 'object',
    properties: Object.fromEntries(
      paths.map((path) => path.split('.')).map(([field, inner]) => [field, inner ? having([inner]) : anything]),
    ),
  });
  const properties = { spec: fields ? having(fields.split(' ')) : anything, status: anything };
  const [plural, ...group] = name.split('.');
  const served = {
    name: version,
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: 'object', properties } },
  };
  return JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name },
    spec: {
      group: group.join('.'),
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ ...served, subresources: statusSubresource === false ? undefined : { status: {} } }],
    },
  });
}

async function install(cluster: KubeCluster, manifest: string, names: string[]): Promise<void> {
  await kubectl(cluster, ['apply', '--server-side', '-f', '-'], { input: manifest });
  await waitFor(names.join(), () => kubectl(cluster, ['get', names.join()]).then(() => true), { intervalMs: 100 });
}

/** Installs another project's real CRD where it is at hand, and otherwise a small schema of our own. */
export async function installCrd(cluster: KubeCluster, which: CrdName): Promise<void> {
  const definition: Definition = DEFINITIONS[which];
  const file = definition.file && upstreamFile(definition.file);
  await install(cluster, file ? await readFile(file, 'utf8') : standInFor(definition), [definition.name]);
}

export async function removeCrd(cluster: KubeCluster, name: string): Promise<void> {
  await kubectl(cluster, ['delete', 'customresourcedefinition', name, '--ignore-not-found']);
}

export async function installHubCrds(cluster: KubeCluster): Promise<void> {
  await install(cluster, (await runCommand(['crds'])).stdout, HUB_RESOURCES);
}
