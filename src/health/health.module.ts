import { Module } from '@nestjs/common';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ClaimStore } from './claim-store.js';
import { EtcdSessions } from './etcd-sessions.js';
import { HealthPoller } from './health-poller.js';
import { PollRoster } from './poll-roster.js';
import { ReadingWriter } from './reading-writer.js';

@Module({
  imports: [ClustersModule],
  providers: [ClaimStore, EtcdSessions, HealthPoller, PollRoster, ReadingWriter],
  exports: [EtcdSessions, HealthPoller],
})
export class HealthModule {}
