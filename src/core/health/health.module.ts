import { Module } from '@nestjs/common';
import { EtcdClaimStore } from '../access/etcd-claim.store.js';
import { EtcdSessionPool } from '../access/etcd-session-pool.js';
import { ClustersModule } from '../inventory/clusters/clusters.module.js';
import { HealthPoller } from './health-poller.js';
import { PollRoster } from './poll-roster.js';
import { ReadingWriter } from './reading-writer.js';

@Module({
  imports: [ClustersModule],
  providers: [EtcdClaimStore, EtcdSessionPool, HealthPoller, PollRoster, ReadingWriter],
  exports: [EtcdSessionPool, HealthPoller],
})
export class HealthModule {}
