import { z } from 'zod';
import { booleanText } from './validation.js';

export const KSTONE_GROUP = 'kstone.tkestack.io';
/** Newest first. */
export const KSTONE_API_VERSIONS = [`${KSTONE_GROUP}/v1alpha2`, `${KSTONE_GROUP}/v1alpha1`] as const;
/** kstone's controller writes these on a cluster that it has created. They are results, not settings. */
export const KSTONE_RESULT_ANNOTATIONS = ['importedAddr', 'certName', 'extClientURL'];

export const BACKUP_ANNOTATION = 'metadata.annotations.backup';

export const KSTONE_OPERATOR_CLUSTER = {
  apiVersion: 'etcd.tkestack.io/v1alpha1',
  kind: 'EtcdCluster',
  plural: 'etcdclusters',
};

/** The hub's own settings, for which kstone's spec has no field. */
export const HUB_ANNOTATIONS: [key: string, path: string, schema: z.ZodType][] = [
  ['context', 'spec.context', z.string()],
  ['deletion-policy', 'spec.deletionPolicy', z.string()],
  ['paused', 'spec.paused', booleanText],
  ['adopt', 'spec.adopt', booleanText],
  ['server-name', 'spec.connection.serverName', z.string()],
];

export const KNOWN_HUB_ANNOTATIONS = [...HUB_ANNOTATIONS.map(([key]) => key), 'display-name', 'description'].map(
  (key) => `etcdhub.dev/${key}`,
);

export function isUnknownHubAnnotation(key: string): boolean {
  return key.startsWith('etcdhub.dev/') && !KNOWN_HUB_ANNOTATIONS.includes(key);
}
