import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ScheduleModule } from '@nestjs/schedule';
import { JobQueue } from './job-queue.js';
import { LeasedOwnership } from './leases/leased-ownership.js';
import { Ownership } from './ownership.js';

const SHARED = [JobStore, LoopRuntime, { provide: Ownership, useClass: LeasedOwnership }];

@Global()
@Module({
  imports: [DiscoveryModule, ScheduleModule.forRoot()],
  providers: [...SHARED, JobRunner],
  exports: [...SHARED, DiscoveryModule],
})
export class RuntimeModule {}
