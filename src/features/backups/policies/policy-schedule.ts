import { POLICY_LABEL, type PolicyManifest } from '../../../api/backup-policy.js';
import type { ScheduleManifest } from '../../../api/backup-schedule.js';
import { API_VERSION, type ObjectName } from '../../../api/metadata.js';
import { shortName } from '../../../lib/words.js';

type Policy = Pick<PolicyManifest['metadata'], 'name' | 'labels' | 'annotations'> & Pick<PolicyManifest, 'spec'>;

/** The schedule that a policy gives a cluster. */
export function scheduleFor(
  { name, labels, annotations, spec: { template } }: Policy,
  cluster: ObjectName,
): ScheduleManifest {
  const metadata = {
    namespace: cluster.namespace,
    name: shortName(`${name}-${cluster.name}`, 63),
    labels: { ...labels, [POLICY_LABEL]: name },
    annotations,
  };
  const backupTemplate = { ...template.backupTemplate, source: { cluster: cluster.name } };
  return { apiVersion: API_VERSION, kind: 'EtcdBackupSchedule', metadata, spec: { ...template, backupTemplate } };
}
