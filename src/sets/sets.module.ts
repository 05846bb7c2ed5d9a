import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ObjectWrites } from '../http/object-writes.js';
import { SetChecks } from './set-checks.js';
import { SetReconciler } from './set-reconciler.js';
import { SetSteps } from './set-steps.js';
import { SetSurveyor } from './set-survey.js';
import { SetRecord } from './set.entity.js';
import { SetsController } from './sets.controller.js';
import { SetsService } from './sets.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([SetRecord]), ClustersModule],
  controllers: [SetsController],
  providers: [SetsService, SetChecks, SetSurveyor, SetSteps, SetReconciler, ObjectWrites],
  exports: [SetsService],
})
export class SetsModule {}
