import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ObjectName } from '../../../api/metadata.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { PolicyStore } from '../policies/policy.store.js';
import { ScheduleStore } from '../schedules/schedule.store.js';
import { WindowStore } from './window.store.js';

/** Tells whether a store may yet show a log of a name. Until then, the lack of a window proves nothing. */
@Injectable()
export class ScanProgress {
  constructor(
    private readonly schedules: ScheduleStore,
    private readonly policies: PolicyStore,
    private readonly windows: WindowStore,
  ) {}

  /** A failed scan counts only while no window is known, so that a lost bucket does not hold up a restore from another. */
  async isUnscanned({ namespace, name }: ObjectName, manager?: EntityManager): Promise<boolean> {
    const logged = (await this.schedules.ofCluster({ namespace, name }, manager)).filter(({ spec }) => spec.continuous);
    if (logged.some(({ logScan, generation }) => logScan?.generation !== generation)) return true;
    const hasFailed = logged.some(({ logScan }) => logScan?.trouble);
    return hasFailed && (await this.windows.all({ namespace, cluster: name }, manager)).length === 0;
  }

  /** A policy makes its schedule a moment after the cluster is declared. */
  async isUnscannedFor(cluster: ClusterRecord): Promise<boolean> {
    return (await this.policies.owesLogTo(cluster)) || this.isUnscanned(cluster);
  }
}
