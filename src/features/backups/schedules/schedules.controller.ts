import { Controller } from '@nestjs/common';
import { objectRoutes } from '../../../core/inventory/object-routes.js';
import { SchedulesService } from './schedules.service.js';

@Controller('api/v1')
export class SchedulesController extends objectRoutes('EtcdBackupSchedule', {
  noun: 'backup schedule',
  deleting: 'Delete a backup schedule. Its backups stay',
}) {
  constructor(schedules: SchedulesService) {
    super(schedules);
  }
}
