import { Injectable } from '@nestjs/common';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { DeclaredStore } from '../../../core/inventory/declared.store.js';
import { PolicyRecord } from './policy.entity.js';

const OWING_A_LOG = `
  SELECT FROM backup_policies AS policy
  WHERE spec -> 'template' ? 'continuous' AND deletion_requested_at IS NULL
    AND (namespace = $1 OR spec -> 'allNamespaces' = 'true') AND $3::jsonb @> (spec #> '{clusterSelector,matchLabels}')
    AND NOT EXISTS (SELECT FROM backup_schedules AS made WHERE policy_uid = policy.uid AND made.namespace = $1
      AND made.spec #>> '{backupTemplate,source,cluster}' = $2)
  LIMIT 1`;

@Injectable()
export class PolicyStore extends DeclaredStore<PolicyRecord> {
  constructor() {
    super('EtcdBackupPolicy', PolicyRecord);
  }

  /** Whether a policy with a log selects the cluster, and has yet to make its schedule. */
  async owesLogTo({ namespace, name, labels }: ClusterRecord): Promise<boolean> {
    return (await this.dataSource.query<unknown[]>(OWING_A_LOG, [namespace, name, labels])).length > 0;
  }
}
