import { Controller } from '@nestjs/common';
import { objectRoutes } from '../../core/inventory/object-routes.js';
import { booleanQueryParam, writeQuerySchema } from '../../platform/http/request-input.js';
import { SetsService } from './sets.service.js';

@Controller('api/v1')
export class SetsController extends objectRoutes('EtcdClusterSet', {
  noun: 'set',
  deleting: 'Ask for a set and its clusters to be deleted',
  deleteQuery: writeQuerySchema.extend({
    keepClusters: booleanQueryParam.describe('Delete only the set. Its clusters run on, and can be edited one by one.'),
  }),
}) {
  constructor(sets: SetsService) {
    super(sets);
  }
}
