import { z } from 'zod';
import { backupSpecSchema, type BackupSpec } from '../../../api/backup.js';
import { overrideSpecSchema, type ClusterSetSpec } from '../../../api/cluster-set.js';
import {
  deletionSettings,
  deletionSettingsSchema,
  type ClusterSpec,
  type DeletionSettings,
} from '../../../api/cluster.js';
import type { Resource } from './resource.js';

// These functions read only the deletion settings, so that an error elsewhere in a resource's spec cannot hide them.

/** The CRD's schema cannot check a final backup's template. An invalid template pauses the deletion. */
const policySchema = deletionSettingsSchema.or(
  deletionSettingsSchema
    .omit({ finalBackup: true })
    .transform((policy): DeletionSettings => ({ ...policy, paused: true })),
);

const overrideSchema = overrideSpecSchema.pick({ deletionPolicy: true, finalBackup: true, paused: true }).strip();

const setPoliciesSchema = z.object({
  template: z.object({ spec: policySchema }),
  overrides: z
    .array(
      z.object({
        contextSelector: z.object({ matchLabels: z.record(z.string(), z.string()) }),
        spec: overrideSchema.catch({ paused: true }),
      }),
    )
    .default([]),
});

export function clusterSpecOnDeletion({ spec = {} }: Resource, stored: { spec: ClusterSpec }): ClusterSpec {
  return { ...stored.spec, ...deletionSettings(policySchema.parse(spec)) };
}

/** A set that is being deleted passes only the deletion settings on to its clusters. */
export function setSpecOnDeletion({ spec }: Resource, { spec: stored }: { spec: ClusterSetSpec }): ClusterSetSpec {
  const { template, overrides } = setPoliciesSchema.parse(spec);
  return {
    ...stored,
    template: { ...stored.template, spec: { ...stored.template.spec, ...deletionSettings(template.spec) } },
    overrides,
  };
}

export function backupSpecOnDeletion({ spec }: Resource, stored: { spec: BackupSpec }): BackupSpec {
  return { ...stored.spec, deletionPolicy: backupSpecSchema.shape.deletionPolicy.parse(spec?.deletionPolicy) };
}
