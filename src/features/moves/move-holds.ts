import { Injectable } from '@nestjs/common';
import { qualifiedName } from '../../api/metadata.js';
import { Reason } from '../../api/reason.js';
import {
  areWritesStopped,
  isDatabaseBehind,
  type ClusterRecord,
} from '../../core/inventory/clusters/cluster.entity.js';
import { HoldsClusters, type Hold, type HoldSource } from '../../core/inventory/clusters/holds.js';

const BY = 'a move';

/** Keeps a cluster from being changed or deleted while a move has something half done. */
@HoldsClusters()
@Injectable()
export class MoveHolds implements HoldSource {
  holdsOn(cluster: ClusterRecord): (Hold | false)[] {
    const { other, operation } = cluster;
    const isMoving = other?.role === 'Bridged' || operation?.type === 'Move' || operation?.type === 'Failover';
    // Giving the writes back takes a bounded time, so even orphaning waits for it.
    const owesWrites = areWritesStopped(cluster) && operation !== null && !isDatabaseBehind(cluster);
    return [
      isMoving && {
        by: BY,
        blocks: ['spec'],
        reason: 'OperationInProgress',
        message: `${qualifiedName(cluster)} is being moved, and only deletionPolicy, finalBackup and paused can be changed. Wait until the move has ended.`,
      },
      (isMoving || owesWrites || other?.role === 'Target') && {
        by: BY,
        blocks: owesWrites ? ['deletion', 'orphaning'] : ['deletion'],
        reason: Reason.MoveUnfinished,
        message:
          "The deletion waits until a move has ended and has removed what it made. The cluster's last operation " +
          'says what holds that up. Under deletionPolicy Orphan the hub lets go of all of it',
      },
    ];
  }
}
