import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ClustersModule } from '../../../core/inventory/clusters/clusters.module.js';
import { ObjectWriter } from '../../../core/inventory/object-writer.js';
import { BackupsModule } from '../backups.module.js';
import { RestoresModule } from '../restores/restores.module.js';
import { MissingClusterChecker } from './missing-cluster-checker.js';
import { ScheduleKeeper } from './schedule-keeper.js';
import { ScheduleRecord } from './schedule.entity.js';
import { Scheduler } from './scheduler.js';
import { SchedulesController } from './schedules.controller.js';
import { SchedulesService } from './schedules.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([ScheduleRecord]), BackupsModule, ClustersModule, RestoresModule],
  controllers: [SchedulesController],
  providers: [SchedulesService, Scheduler, ScheduleKeeper, MissingClusterChecker, ObjectWriter],
  exports: [SchedulesService],
})
export class SchedulesModule {}
