import { Controller, HttpCode, Post } from '@nestjs/common';
import { Needs, Who } from '../auth/access.guard.js';
import { Audited } from '../auth/audit.interceptor.js';
import type { Caller } from '../auth/caller.js';
import { ReachGuard } from '../auth/reach-guard.js';
import { BackupsService } from '../backups/backups.service.js';
import { Documented } from '../http/api-docs.js';
import { objectRoutes, pathOfOne } from '../http/object-routes.js';
import { BodyBytes, Path, QueryOf, writeQuerySchema, type WriteQuery } from '../http/request-input.js';
import { drillPlaceSchema, type EtcdBackup } from '../resources/backup.js';
import { readOneDocument } from '../resources/documents.js';
import type { ObjectName } from '../resources/metadata.js';
import { parseWith, withoutNulls } from '../resources/validation.js';
import { Drills } from './drills.js';
import { RestoresService } from './restores.service.js';

@Controller('api/v1')
export class RestoresController extends objectRoutes('EtcdRestore', {
  noun: 'restore',
  deleting: 'Ask for a restore to be deleted. One that is running is called off, and a cluster that has its data stays',
}) {
  constructor(
    restores: RestoresService,
    private readonly backups: BackupsService,
    private readonly drills: Drills,
    private readonly reach: ReachGuard,
  ) {
    super(restores);
  }

  @Post(`${pathOfOne('EtcdBackup')}/verify`)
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
    @Who() caller: Caller,
  ): Promise<EtcdBackup> {
    const place = parseWith(drillPlaceSchema, body.length > 0 ? withoutNulls((await readOneDocument(body)).value) : {});
    this.reach.checkRequest(caller, place);
    return this.inventory.change(
      path,
      async (manager) => {
        await this.drills.start(manager, await this.backups.require(path, manager), place);
        return this.backups.get(path, manager);
      },
      query,
    );
  }
}
