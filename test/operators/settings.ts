/** What the suite must know about an operator, beyond what the hub does. */
export interface Subject {
  spec: { provider: string; providerOptions?: object };
  resource: string;
  podSelector: string;
  /** The keys of the client Secret: CA, certificate, key. */
  clientKeys?: string[];
  upgrade: 'rolling' | 'with a resize' | 'never';
  /** Whether it can start a cluster of several members on retained claims, and whether it can a lone one. */
  restartsOnClaims: 'any' | 'one' | 'none';
  /** Of the things that not every operator can do, those that it cannot. */
  lacks: ('shrinking' | 'Restart' | 'ReplaceMember' | 'restore' | 'logins')[];
  /** After a move to `native`, applications go on with the same address and certificates. */
  keepsAddress?: true;
  /** For an operator with an etcd of its own. */
  versions?: [from: string, to: string];
}

const image = process.env.ETCDHUB_TEST_OPERATOR_IMAGE;

function coreos(flavour: string): Subject {
  return {
    spec: { provider: 'coreos', providerOptions: { flavour, installOperator: image ? { image } : true } },
    resource: 'etcdclusters.etcd.database.coreos.com',
    podSelector: 'etcd_cluster=db',
    upgrade: 'rolling',
    restartsOnClaims: 'none',
    lacks: ['Restart', 'restore'],
    keepsAddress: true,
  };
}

function improbable(flavour: string): Subject {
  return {
    spec: { provider: 'improbable', providerOptions: { flavour } },
    resource: 'etcdclusters.etcd.improbable.io',
    podSelector: 'etcd.improbable.io/cluster-name=db',
    upgrade: 'rolling',
    restartsOnClaims: 'any',
    lacks: ['logins'],
  };
}

const SUBJECTS: Record<string, Subject> = {
  coreos: coreos('original'),
  on2it: coreos('on2it'),
  improbable: improbable('original'),
  ondat: improbable('ondat'),
  'etcd-io': {
    spec: { provider: 'etcd-io' },
    resource: 'etcdclusters.operator.etcd.io',
    podSelector: 'controller=db',
    upgrade: 'with a resize',
    restartsOnClaims: 'one',
    lacks: ['ReplaceMember'],
  },
  druid: {
    spec: { provider: 'druid' },
    resource: 'etcds.druid.gardener.cloud',
    podSelector: 'app.kubernetes.io/part-of=db,app.kubernetes.io/managed-by=etcd-druid',
    upgrade: 'rolling',
    restartsOnClaims: 'any',
    lacks: ['shrinking'],
    keepsAddress: true,
    versions: ['3.4.34', '3.5.27'],
  },
  cozystack: {
    spec: { provider: 'cozystack' },
    resource: 'etcdclusters.etcd-operator.cozystack.io',
    podSelector: 'etcd-operator.cozystack.io/cluster=db,app.kubernetes.io/instance=db',
    upgrade: 'rolling',
    restartsOnClaims: 'none',
    lacks: [],
    keepsAddress: true,
  },
  kstone: {
    spec: { provider: 'kstone' },
    resource: 'etcdclusters.etcd.tkestack.io',
    podSelector: 'etcdcluster.etcd.tkestack.io/cluster-name=db',
    clientKeys: ['ca.pem', 'client.pem', 'client-key.pem'],
    upgrade: 'never',
    restartsOnClaims: 'one',
    lacks: ['ReplaceMember'],
  },
};

export function required(name: string, meaning: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} to ${meaning}.`);
  return value;
}

export function readSettings() {
  const known = Object.keys(SUBJECTS).join(', ');
  const kubeconfigPath = required(
    'ETCDHUB_TEST_KUBECONFIG',
    'the kubeconfig of a Kubernetes cluster that is for tests',
  );
  const names = required(
    'ETCDHUB_TEST_OPERATORS',
    `the operators that are installed there, with commas between: ${known}`,
  );
  const [from, to] = required(
    'ETCDHUB_TEST_VERSIONS',
    'two etcd versions to upgrade between, such as 3.5.37,3.6.18',
  ).split(',');
  if (!from || !to) throw new Error('ETCDHUB_TEST_VERSIONS needs two versions, with a comma between.');
  const subjects = names.split(',').map((name) => {
    const subject = SUBJECTS[name.trim()];
    if (!subject) throw new Error(`ETCDHUB_TEST_OPERATORS: "${name}" is not one of ${known}.`);
    return { name: name.trim(), ...subject };
  });
  return { kubeconfigPath, subjects, from, to, helperImage: process.env.ETCDHUB_TEST_HELPER_IMAGE ?? 'busybox:1.37' };
}

/** The named operator if it is installed, for tests of what only it does. */
export function subjectsNamed(wanted: string) {
  return readSettings().subjects.filter(({ name }) => name === wanted);
}
