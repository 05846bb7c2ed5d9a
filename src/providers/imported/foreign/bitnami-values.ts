import { z } from 'zod';
import { HUB_LOGIN_SUFFIX } from '../../../api/cluster.js';
import type { ChartTranslation } from '../../../api/foreign.js';
import { labelsSchema, type Labels } from '../../../api/metadata.js';
import { etcdVariableOf } from '../../../api/quota.js';
import { invalid, withPaths } from '../../../lib/errors.js';
import { isObject, type JsonObject } from '../../../lib/json.js';
import { Translator } from '../../operator-kit/translator.js';

// The values of Bitnami's etcd chart, from version 6 on. The translator sees them as a manifest's spec.

/** The etcd of the chart's last release. */
const LAST_VERSION = '3.6.4';

/** These only make the chart or its image work, and the hub has its own way. */
const PLUMBING = `
  name common global kubeVersion clusterDomain usePasswordFiles diagnosticMode image
  auth.token auth.client auth.peer auth.rbac initialClusterToken initialClusterState updateStrategy podManagementPolicy removeMemberOnContainerTermination
  containerPorts podSecurityContext containerSecurityContext livenessProbe readinessProbe startupProbe
  persistentVolumeClaimRetentionPolicy persistence.accessModes volumePermissions serviceAccount preUpgradeJob pdb
  service.enabled service.port service.peerPort service.ports service.nodePorts service.externalTrafficPolicy
  service.sessionAffinity networkPolicy.allowExternalEgress`;

/** Variables that only the scripts of Bitnami's image read. */
const SCRIPT_VARIABLE = /^(BITNAMI_|ALLOW_NONE_|ETCD_(ROOT_PASSWORD|DISABLE_|ON_K8S|CLUSTER_DOMAIN|INITIAL_))/;

const REPLACED = {
  disasterRecovery: 'Does not carry over. Declare an EtcdBackupSchedule.',
  startFromSnapshot: 'Does not carry over. Name the snapshot in spec.bootstrap.from.',
  defrag: 'The hub defragments by itself. Give it a time with spec.maintenance.window.',
  metrics: 'Does not carry over. Each member serves /metrics on port 2381.',
};

const text = z.coerce.string();
const flag = z.boolean();

/** The chart's `fullname`: that of its Service and its StatefulSet. */
function fullNameOf({ fullnameOverride, nameOverride }: JsonObject, release: string | undefined): string {
  const [full, chart] = [
    z.string().catch('').parse(fullnameOverride),
    z.string().catch('').parse(nameOverride) || 'etcd',
  ];
  if (!full && !release)
    throw invalid('', "These look like a chart's values. Give the Helm release's name with --release.");
  return (full || (release?.includes(chart) ? release : `${release}-${chart}`)).slice(0, 63).replace(/-$/, '');
}

function moveImage(from: Translator): void {
  const repository = from.read('spec.image.repository', text) ?? 'etcd';
  if (!repository.includes('etcd') || from.read('spec.enabled', flag) === false)
    throw invalid(
      repository.includes('etcd') ? 'spec.enabled' : 'spec.image.repository',
      'These values run no etcd. For a chart that bundles it, give the output of helm get values --all.',
    );
  const tag = from.read('spec.image.tag', text);
  const version = /^v?(3\.\d+\.\d+)/.exec(tag ?? '')?.[1];
  from.set('spec.version', version ?? LAST_VERSION);
  if (!version)
    from.warn(
      'spec.image.tag',
      `${tag ? 'Names no release of etcd' : 'Is not set'}. ${LAST_VERSION}, that of the last chart, is assumed: check it.`,
    );
  const registry = from.read('spec.global.imageRegistry', text) ?? from.read('spec.image.registry', text);
  if (registry && registry !== 'docker.io')
    from.warn('spec.image', `The hub runs etcd's own image. To pull it from ${registry}, set spec.image.repository.`);
  const secrets = z.array(z.union([z.string().transform((name) => ({ name })), z.object({ name: z.string() })]));
  const lists = ['spec.global.imagePullSecrets', 'spec.image.pullSecrets'].map(
    (path) => from.read(path, secrets) ?? [],
  );
  from.set('spec.pod.imagePullSecrets', lists.flat());
}

function moveStorage(from: Translator): void {
  if (from.read('spec.persistence.enabled', flag) === false)
    from.warn('spec.persistence.enabled', 'The hub gives each member a volume claim.');
  from.move('spec.persistence.size', 'spec.storage.size');
  const paths = ['spec.global.storageClass', 'spec.persistence.storageClass', 'spec.global.defaultStorageClass'];
  const name = paths.map((path) => from.read(path, text)).find(Boolean);
  if (name === '-') from.warn('spec.persistence.storageClass', 'Does not carry over: the hub needs a storage class.');
  else from.set('spec.storage.storageClassName', name, 'spec.persistence.storageClass');
}

/** Returns the Secret with root's password, if the values have it. A move of the release fills the same Secret. */
function moveLogin(from: Translator, metadata: { name: string; namespace?: string }): JsonObject[] {
  const tls = from.read('spec.auth.client.secureTransport', flag) ?? false;
  from.set('spec.tls.enabled', tls);
  if (tls)
    from.warn(
      'spec.auth.client.secureTransport',
      "The members get the hub's CA, and ask every client for a certificate. See spec.tls.caSecretRef and EtcdUser.",
    );
  from.read('spec.auth.rbac', z.looseObject({}));
  const [create, enabled] = [from.read('spec.auth.rbac.create', flag), from.read('spec.auth.rbac.enabled', flag)];
  if (!enabled && !(create ?? enabled ?? true)) return [];
  const name = metadata.name + HUB_LOGIN_SUFFIX;
  from.set('spec.auth', { enabled: true, secretRef: { name } });
  const existing = from.read('spec.auth.rbac.existingSecret', text);
  // Helm rewrites a number such as 012345 or 1e3.
  const quoted = z.string({ error: "Is not text. Write it in quotes, as the chart's Secret has it" });
  const password = existing ? undefined : from.read('spec.auth.rbac.rootPassword', quoted);
  if (password)
    return [
      { apiVersion: 'v1', kind: 'Secret', metadata: { ...metadata, name }, stringData: { username: 'root', password } },
    ];
  from.warn(
    'spec.auth.rbac',
    `Does not have root's password${existing ? `, which is in the Secret ${existing}` : ''}. A move of the release keeps it in the Secret ${name}. For a new cluster, apply that Secret with a username and a password.`,
  );
  return [];
}

function moveSettings(from: Translator): void {
  const variables = from.read('spec.extraEnvVars', z.array(z.looseObject({ name: z.string() }))) ?? [];
  const env = variables.filter(({ name }) => !SCRIPT_VARIABLE.test(name));
  const maxProcs = from.read('spec.maxProcs', text);
  from.set(
    'spec.pod.env',
    [...env, ...(maxProcs ? [{ name: 'GOMAXPROCS', value: maxProcs }] : [])],
    'spec.extraEnvVars',
  );
  const flags = {
    'auto-compaction-mode': from.read('spec.autoCompactionMode', text),
    // The chart does not compact unless it is told to, and the hub does.
    'auto-compaction-retention': from.read('spec.autoCompactionRetention', text) ?? '0',
    'log-level': from.read('spec.logLevel', text)?.replace(/^info$/, ''),
  };
  const given = Object.entries(flags).filter(
    ([key, value]) => value && env.every(({ name }) => name !== etcdVariableOf(key)),
  );
  from.set(
    'spec.args',
    given.map(([key, value]) => `--${key}=${value}`),
  );
}

function movePod(from: Translator): void {
  from.moveAll('spec', 'spec.pod', [
    'resources',
    'nodeSelector',
    'tolerations',
    'priorityClassName',
    'runtimeClassName',
    'affinity.nodeAffinity',
  ]);
  from.move('spec.podLabels', 'spec.pod.labels');
  from.move('spec.podAnnotations', 'spec.pod.annotations');
  if (
    !/^(none|micro)$/.test(from.read('spec.resourcesPreset', text) ?? 'none') &&
    !from.read('spec.resources', z.unknown())
  )
    from.warn('spec.resourcesPreset', 'Does not carry over. Set spec.pod.resources.');
  from.drop('spec.nodeAffinityPreset');
  from.drop('spec.nodeAffinityPreset.type', 'Does not carry over. Set spec.pod.affinity.');
  if (from.read('spec.podAntiAffinityPreset', text) === 'hard')
    from.warn('spec.podAntiAffinityPreset', 'Does not carry over. Set spec.pod.affinity.');
}

function moveService(from: Translator, serviceName: string): void {
  const type = from.read('spec.service.type', text) ?? 'ClusterIP';
  from.set('spec.expose.serviceName', serviceName, 'spec.fullnameOverride');
  from.set('spec.expose.type', type, 'spec.service.type');
  from.moveAll('spec.service', 'spec.expose', ['annotations', 'loadBalancerClass', 'loadBalancerSourceRanges']);
  const number = z.coerce.number();
  if (type !== 'ClusterIP')
    from.set(
      'spec.expose.nodePort',
      from.read('spec.service.nodePorts.client', number),
      'spec.service.nodePorts.client',
    );
  for (const path of ['spec.service.ports.client', 'spec.service.port'])
    if ((from.read(path, number) ?? 2379) !== 2379)
      from.warn(path, 'Does not carry over: the Service has the port 2379.');
}

function moveNetworkPolicy(from: Translator, name: string): void {
  const isOn = from.read('spec.networkPolicy.enabled', flag) ?? true;
  const isOpen = from.read('spec.networkPolicy.allowExternal', flag) ?? true;
  const selector = (path: string): { matchLabels: Labels } | undefined => {
    const matchLabels = from.read(`spec.networkPolicy.${path}`, labelsSchema);
    return matchLabels && { matchLabels };
  };
  const [namespaceSelector, podSelector] = [selector('ingressNSMatchLabels'), selector('ingressNSPodMatchLabels')];
  const clients = { podSelector: { matchLabels: { [`${name}-client`]: 'true' } } };
  if (isOn && !isOpen)
    from.set('spec.networkPolicy.from', [clients, ...(namespaceSelector ? [{ namespaceSelector, podSelector }] : [])]);
}

function translate(values: JsonObject, release: string | undefined, given: string | undefined): ChartTranslation {
  const name = fullNameOf(values, release);
  const metadata = { name, namespace: z.string().catch('').parse(values.namespaceOverride) || given };
  const from = new Translator({ metadata, spec: values });
  from.set('spec.provider', 'native');
  from.set('spec.size', from.read('spec.replicaCount', z.coerce.number()) ?? 1, 'spec.replicaCount');
  moveImage(from);
  moveStorage(from);
  const secrets = moveLogin(from, metadata);
  moveSettings(from);
  movePod(from);
  moveService(from, name);
  moveNetworkPolicy(from, name);
  for (const [key, message] of Object.entries(REPLACED)) {
    if (from.read(`spec.${key}.enabled`, flag)) from.warn(`spec.${key}.enabled`, message);
    from.drop(`spec.${key}`);
  }
  for (const key of ['nameOverride', 'fullnameOverride', 'namespaceOverride', ...PLUMBING.trim().split(/\s+/)])
    from.drop(`spec.${key}`);
  return { ...from.finish(), secrets };
}

/** A chart that bundles this one, as APISIX's and Milvus's do, has its values under `etcd`. */
export function fromChartValues(
  values: JsonObject,
  release: string | undefined,
  namespace: string | undefined,
): ChartTranslation {
  const { etcd, global } = values;
  const inFile = (path: string): string =>
    path.replace(/^spec\.(?=(global)?)/, (_all, isGlobal) => (isObject(etcd) && !isGlobal ? 'etcd.' : ''));
  try {
    const translation = translate(isObject(etcd) ? { global, ...etcd } : values, release, namespace);
    return {
      ...translation,
      warnings: translation.warnings.map(({ path, message }) => ({ path: inFile(path), message })),
      sourceOf: (path) => inFile(translation.sourceOf(path)),
    };
  } catch (error) {
    throw withPaths(error, inFile);
  }
}
