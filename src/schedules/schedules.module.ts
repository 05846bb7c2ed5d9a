import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { BackupsModule } from '../backups/backups.module.js';
import { ClustersModule } from '../clusters/clusters.module.js';
import { ObjectWrites } from '../http/object-writes.js';
import { RestoresModule } from '../restores/restores.module.js';
import { MissingClusters } from './missing-clusters.js';
import { ScheduleKeeper } from './schedule-keeper.js';
import { ScheduleRecord } from './schedule.entity.js';
import { Scheduler } from './scheduler.js';
import { SchedulesController } from './schedules.controller.js';
import { SchedulesService } from './schedules.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([ScheduleRecord]), BackupsModule, ClustersModule, RestoresModule],
  controllers: [SchedulesController],
  providers: [SchedulesService, Scheduler, ScheduleKeeper, MissingClusters, ObjectWrites],
  exports: [SchedulesService],
})
export class SchedulesModule {}
