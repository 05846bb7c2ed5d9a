import { Controller, HttpCode, Post } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { drillPlaceSchema, type EtcdBackup } from '../../../api/backup.js';
import { readOneDocument } from '../../../api/documents.js';
import type { ObjectName } from '../../../api/metadata.js';
import { parseWith, withoutNulls } from '../../../api/validation.js';
import { objectRoutePath, objectRoutes } from '../../../core/inventory/object-routes.js';
import { ReachGuard } from '../../../core/inventory/reach-guard.js';
import { CurrentCaller, Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { BodyBytes, Path, QueryOf, writeQuerySchema, type WriteQuery } from '../../../platform/http/request-input.js';
import { BackupsService } from '../backups.service.js';
import { DrillStarter } from './drill-starter.js';
import { RestoresService } from './restores.service.js';

@Controller('api/v1')
export class RestoresController extends objectRoutes('EtcdRestore', {
  noun: 'restore',
  deleting: 'Ask for a restore to be deleted. One that is running is called off, and a cluster that has its data stays',
}) {
  constructor(
    restores: RestoresService,
    private readonly backups: BackupsService,
    private readonly drills: DrillStarter,
    private readonly reach: ReachGuard,
  ) {
    super(restores);
  }

  @Post(`${objectRoutePath('EtcdBackup')}/verify`)
  @Needs('operator')
  @Audited('verify', 'EtcdBackup')
  @HttpCode(202)
  @Documented("Start a drill. Its result comes in the backup's status.drill", {
    query: writeQuerySchema,
    body: 'DrillRequest',
    statuses: [202],
    returns: 'EtcdBackup',
  })
  async verify(
    @Path() path: ObjectName,
    @QueryOf(writeQuerySchema) query: WriteQuery,
    @BodyBytes() body: Uint8Array,
    @CurrentCaller() caller: Caller,
  ): Promise<EtcdBackup> {
    const place = parseWith(drillPlaceSchema, body.length > 0 ? withoutNulls((await readOneDocument(body)).value) : {});
    this.reach.checkRequest(caller, place);
    const start = async (manager: EntityManager): Promise<EtcdBackup> => {
      await this.drills.start(manager, await this.backups.store.require(path, manager), place);
      return this.backups.get(path, manager);
    };
    return this.inventory.change(path, start, query);
  }
}
