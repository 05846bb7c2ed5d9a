import { Controller, Get, Inject, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { ObjectName } from '../../../api/metadata.js';
import {
  activityQuerySchema,
  pointQuerySchema,
  type Activity,
  type ActivityQuery,
  type PointFields,
} from '../../../api/recovery-window.js';
import { objectRoutePath } from '../../../core/inventory/object-routes.js';
import { momentOf } from '../../../lib/moment.js';
import { Needs } from '../../../platform/auth/access.guard.js';
import { Audited } from '../../../platform/auth/audit.interceptor.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { DOWNLOAD_TYPE, sendDownload } from '../../../platform/http/download.js';
import { Path, QueryOf } from '../../../platform/http/request-input.js';
import { asStoreRefusal } from '../backup-reader.js';
import { PointFinder, wantedPointOf } from './point-finder.js';
import { PointReader } from './point-reader.js';
import { WindowStore } from './window.store.js';

const CLUSTER = objectRoutePath('EtcdCluster');
const MOST_STEPS = 400;
const STEPS_IN_MINUTES = [1, 5, 15, 30, 60, 180, 360, 1440];

@Controller('api/v1')
export class LogController {
  constructor(
    private readonly finder: PointFinder,
    private readonly points: PointReader,
    @Inject(LOG) private readonly log: Log,
    private readonly windows: WindowStore,
  ) {}

  @Get(`${CLUSTER}/snapshot`)
  @Needs('keys')
  @Audited('download', 'EtcdCluster')
  @ApiProduces(DOWNLOAD_TYPE)
  @Documented('Download a plain snapshot as of a time or a revision, by default the latest in the log', {
    query: pointQuerySchema,
  })
  download(
    @Path() path: ObjectName,
    @QueryOf(pointQuerySchema) query: PointFields,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return sendDownload(reply, this.log, async (signal, receive) => {
      const point = await this.finder.find(path, wantedPointOf(query), signal).catch(asStoreRefusal);
      const warning = point.warnings.length > 0 && { 'etcdhub-warning': encodeURI(point.warnings.join(' ')) };
      const headers = { 'etcdhub-revision': point.revision, 'etcdhub-time': point.time, ...warning };
      await this.points
        .use(point, signal, async (rebuild) =>
          receive(rebuild.snapshot(), (await rebuild.measure()).snapshotSizeBytes, headers),
        )
        .catch(asStoreRefusal);
    });
  }

  @Get(`${CLUSTER}/activity`)
  @Needs('viewer')
  @Documented("Count the puts and deletes in a cluster's log over time", {
    query: activityQuerySchema,
    returns: 'Activity',
  })
  async activity(@Path() path: ObjectName, @QueryOf(activityQuerySchema) query: ActivityQuery): Promise<Activity> {
    const [since, until] = [momentOf(query.since), momentOf(query.until)];
    const minutes = (+until - +since) / 60_000 / MOST_STEPS;
    const stepSeconds = 60 * (STEPS_IN_MINUTES.find((step) => step >= minutes) ?? Math.ceil(minutes));
    const items = await this.windows.activity(path, since, until, stepSeconds);
    return { since: since.toISOString(), until: until.toISOString(), stepSeconds, items };
  }
}
