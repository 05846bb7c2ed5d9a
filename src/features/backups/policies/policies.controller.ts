import { Controller } from '@nestjs/common';
import { objectRoutes } from '../../../core/inventory/object-routes.js';
import { PoliciesService } from './policies.service.js';

@Controller('api/v1')
export class PoliciesController extends objectRoutes('EtcdBackupPolicy', {
  noun: 'backup policy',
  deleting: 'Ask for a backup policy to be deleted, with its schedules. Their backups stay',
}) {
  constructor(policies: PoliciesService) {
    super(policies);
  }
}
