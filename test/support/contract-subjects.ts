import type { ContractSubject } from '../../src/provider-testing.js';
import {
  COREOS_RESOURCE,
  COZYSTACK_RESOURCE,
  DRUID_RESOURCE,
  ETCD_IO_RESOURCE,
  IMPROBABLE_RESOURCE,
  KSTONE_RESOURCE,
  type CrdName,
} from './crds.js';
import { newestEtcd, type Namespace } from './kubernetes.js';
import { standInForOperator, type StandInName } from './operator-stand-in.js';
import { plainEtcdPod } from './plain-etcd-pod.js';

/** What the contract needs to know about a provider. Every cluster here is named "db". */
export interface Subject {
  type: string;
  crds?: CrdName[];
  spec: () => object;
  unsupported: ContractSubject['unsupported'];
  /** Does what something other than the hub must do for etcd to run. */
  bringUp?: (namespace: Namespace) => Promise<unknown>;
  downstream?: ContractSubject['downstream'];
}

const managed = () => ({ size: 1, version: newestEtcd.version, storage: { size: '1Gi' } });

/** `resource` is the CRD's name, and `rival` a spec whose first field is its size. */
function throughOperator(
  type: StandInName,
  crds: CrdName[],
  resource: string,
  version: string,
  rival: object,
  kind = 'EtcdCluster',
): Subject {
  const apiVersion = `${resource.slice(resource.indexOf('.') + 1)}/${version}`;
  return {
    type,
    crds,
    spec: managed,
    unsupported: ['spec.expose.type', { expose: { type: 'NodePort' } }],
    bringUp: (namespace) => standInForOperator(type, namespace, 'db'),
    downstream: {
      object: `${resource}/db`,
      rival: { apiVersion, kind, metadata: { name: 'db' }, spec: rival },
      drift: { spec: { [Object.keys(rival)[0]!]: 7 } },
    },
  };
}

const coreos = (crd: CrdName) => throughOperator('coreos', [crd], COREOS_RESOURCE, 'v1beta2', { size: 5 });
const improbable = (crd: CrdName) =>
  throughOperator('improbable', [crd, 'improbable peers'], IMPROBABLE_RESOURCE, 'v1alpha1', {
    replicas: 5,
    version: '3.2.28',
  });

const DRUID = throughOperator(
  'druid',
  ['druid'],
  DRUID_RESOURCE,
  'v1alpha1',
  { replicas: 5, labels: {}, etcd: {}, backup: {} },
  'Etcd',
);

export const SUBJECTS = {
  native: {
    type: 'native',
    spec: managed,
    unsupported: ['spec.connection', { connection: { endpoints: ['http://127.0.0.1:1'] } }],
    downstream: {
      object: 'service/db-client',
      rival: { apiVersion: 'v1', kind: 'Service', metadata: { name: 'db-client' }, spec: { ports: [{ port: 80 }] } },
      drift: { spec: { selector: { 'etcdhub.dev/cluster': 'another' } } },
    },
  },
  imported: {
    type: 'imported',
    spec: () => ({ connection: { pods: { selector: 'app=db' } } }),
    unsupported: ['spec.size', { size: 3 }],
    bringUp: (namespace) => namespace.apply(plainEtcdPod(namespace.name, 'db', newestEtcd.image)),
  },
  kstone: throughOperator('kstone', ['kstone'], KSTONE_RESOURCE, 'v1alpha1', { size: 5, version: '3.4.13' }),
  'coreos, original': coreos('coreos'),
  'coreos, ON2IT': coreos('on2it'),
  'improbable, original': improbable('improbable'),
  'improbable, Ondat': {
    ...improbable('ondat'),
    spec: () => ({ ...managed(), providerOptions: { flavour: 'ondat' } }),
  },
  'etcd-io': throughOperator('etcd-io', ['etcd-io'], ETCD_IO_RESOURCE, 'v1alpha1', { size: 5, version: 'v3.5.21' }),
  cozystack: throughOperator('cozystack', ['cozystack', 'cozystack members'], COZYSTACK_RESOURCE, 'v1alpha2', {
    replicas: 5,
    version: '3.5.21',
  }),
  druid: {
    ...DRUID,
    // druid's CRD refuses to lower the number of members.
    downstream: { ...DRUID.downstream!, drift: { spec: { etcd: { quota: '1Gi' } } } },
    // The stand-in runs a plain etcd, whatever the images are.
    spec: () => ({ ...managed(), providerOptions: { etcd: { image: 'wrapper:1' }, backup: { image: 'sidecar:1' } } }),
  },
} satisfies Record<string, Subject>;

export type SubjectName = keyof typeof SUBJECTS;

/** These subjects run with `npm test`, and the others in the end-to-end suite. */
export const QUICK_SUBJECTS: SubjectName[] = ['native', 'imported', 'coreos, ON2IT'];
