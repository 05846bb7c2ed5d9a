import { Controller, Get, Header } from '@nestjs/common';
import { Needs } from '../auth/access.guard.js';
import { Audited } from '../auth/audit.interceptor.js';
import { Documented } from '../http/api-docs.js';
import { pathOfOne } from '../http/object-routes.js';
import { Path, QueryOf } from '../http/request-input.js';
import { keyQuerySchema, type KeyPage, type KeyQuery } from '../resources/keys.js';
import type { ObjectName } from '../resources/metadata.js';
import { KeysService } from './keys.service.js';

@Controller('api/v1')
export class KeysController {
  constructor(private readonly keys: KeysService) {}

  @Get(`${pathOfOne('EtcdCluster')}/keys`)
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
