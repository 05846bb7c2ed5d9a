import { isObject, valueAt, type JsonObject } from '../lib/json.js';

/** Volumes that hold only what is in the pod's own namespace. Any other may lead to a node, or use its identity. */
const PLAIN_VOLUMES = new Set([
  'configMap',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'persistentVolumeClaim',
  'projected',
  'secret',
]);
const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

const isNotEmpty = (value: unknown): boolean => !Array.isArray(value) || value.length > 0;
const isOtherProfile = (profile: unknown): boolean => valueAt(profile, ['type']) !== 'RuntimeDefault';

/** By the name of a field at any depth, whether its value gives a pod more than an ordinary member has. */
const PRIVILEGED: Record<string, (value: unknown) => boolean> = {
  privileged: Boolean,
  allowPrivilegeEscalation: Boolean,
  runAsNonRoot: (value) => value === false,
  runAsUser: (id) => id === 0,
  capabilities: (value) => isNotEmpty(valueAt(value, ['add']) ?? []),
  procMount: (value) => value !== 'Default',
  seccompProfile: isOtherProfile,
  appArmorProfile: isOtherProfile,
  seLinuxOptions: () => true,
  sysctls: isNotEmpty,
  hostPort: Boolean,
  // The kubelet makes a probe's or a hook's call, from the node's own network.
  host: Boolean,
  mountPropagation: (value) => value !== 'None',
  serviceAccountToken: () => true,
  podCertificate: () => true,
  serviceAccountName: (name) => name !== 'default',
  priorityClassName: (name) => String(name).startsWith('system-'),
};

/** Users choose the keys of these maps, so those keys are not taken for field names. */
const FREE_FORM = new Set(['labels', 'annotations', 'matchLabels', 'nodeSelector']);

function privilegesBelow(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => privilegesBelow(item, `${path}[${index}]`));
  return entriesOf(value).flatMap(([key, nested]) => {
    if (Object.hasOwn(PRIVILEGED, key) && PRIVILEGED[key]?.(nested)) return [`${path}.${key}`];
    return FREE_FORM.has(key) ? [] : privilegesBelow(nested, `${path}.${key}`);
  });
}

function entriesOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value).filter(([, nested]) => nested !== null && nested !== undefined) : [];
}

/** The paths of the pod settings that only an admin may give. The settings need not have been checked. */
export function privilegesIn(pod: JsonObject, path: string): string[] {
  const volumes = (Array.isArray(pod.volumes) ? pod.volumes : []).flatMap((volume, index) =>
    entriesOf(volume).flatMap(([key]) =>
      key === 'name' || PLAIN_VOLUMES.has(key) ? [] : `${path}.volumes[${index}].${key}`,
    ),
  );
  const profiles = entriesOf(pod.annotations).flatMap(([key, value]) =>
    key.startsWith(APP_ARMOR_ANNOTATION) && value !== 'runtime/default' ? `${path}.annotations.${key}` : [],
  );
  return [...privilegesBelow(pod, path), ...volumes, ...profiles];
}
