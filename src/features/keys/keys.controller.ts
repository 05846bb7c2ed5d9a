import { Controller, Get, Header } from '@nestjs/common';
import { keyQuerySchema, type KeyPage, type KeyQuery } from '../../api/keys.js';
import type { ObjectName } from '../../api/metadata.js';
import { objectRoutePath } from '../../core/inventory/object-routes.js';
import { Needs } from '../../platform/auth/access.guard.js';
import { Audited } from '../../platform/auth/audit.interceptor.js';
import { Documented } from '../../platform/http/api-docs.js';
import { Path, QueryOf } from '../../platform/http/request-input.js';
import { KeysService } from './keys.service.js';

@Controller('api/v1')
export class KeysController {
  constructor(private readonly keys: KeysService) {}

  @Get(`${objectRoutePath('EtcdCluster')}/keys`)
  @Needs('keys')
  @Audited('read keys', 'EtcdCluster')
  @Header('cache-control', 'no-store')
  @Documented("List one level of a cluster's keys, or with key give one and its value", {
    query: keyQuerySchema,
    returns: 'KeyPage',
  })
  read(@Path() path: ObjectName, @QueryOf(keyQuerySchema) query: KeyQuery): Promise<KeyPage> {
    return this.keys.read(path, query);
  }
}
