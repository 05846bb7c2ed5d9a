import { Global, Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { ScheduleModule } from '@nestjs/schedule';
import { LoopRuntime } from './control-loop.js';
import { JobRunner } from './job-runner.js';
import { JobStore } from './job.store.js';
import { Ownership } from './ownership.js';

const SHARED = [JobStore, LoopRuntime, Ownership];

@Global()
@Module({
  imports: [DiscoveryModule, ScheduleModule.forRoot()],
  providers: [...SHARED, JobRunner],
  exports: [...SHARED, DiscoveryModule],
})
export class RuntimeModule {}
