import { Controller, Get, HttpCode, Inject, Post, Res } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { EtcdBackup, StoredBackup } from '../../api/backup.js';
import { storeAccessSchema } from '../../api/destination.js';
import { listQuerySchema, pageQuerySchema, type Page } from '../../api/listing.js';
import { dnsLabel, dnsSubdomain, type ObjectName } from '../../api/metadata.js';
import { faultInObjectUrl, faultInPrefixUrl } from '../../api/object-url.js';
import { booleanText, checkedText } from '../../api/validation.js';
import { objectRoutePath, objectRoutes } from '../../core/inventory/object-routes.js';
import { ReachGuard } from '../../core/inventory/reach-guard.js';
import { withPaths } from '../../lib/errors.js';
import { CurrentCaller, Needs } from '../../platform/auth/access.guard.js';
import { Audited } from '../../platform/auth/audit.interceptor.js';
import type { Caller } from '../../platform/auth/caller.js';
import { LOG, type Log } from '../../platform/config/log.js';
import { Documented } from '../../platform/http/api-docs.js';
import { DOWNLOAD_TYPE, sendDownload } from '../../platform/http/download.js';
import { Path, QueryOf, writeQuerySchema, type WriteQuery } from '../../platform/http/request-input.js';
import { BackupOutcomeRecorder } from './backup-outcome-recorder.js';
import { BackupReader } from './backup-reader.js';
import { BackupsService } from './backups.service.js';
import type { StoreLocation } from './object-store-opener.js';

const ONE = objectRoutePath('EtcdBackup');
const STORED = 'namespaces/:namespace/storedbackups';

const objectQuerySchema = storeAccessSchema.pick({ endpoint: true, region: true }).extend({
  url: checkedText(2000, faultInObjectUrl),
  secret: dnsSubdomain.optional().describe("The Secret with the bucket's credentials."),
  forcePathStyle: booleanText.optional(),
  encryptionSecret: dnsSubdomain.optional().describe('The Secret with the encryption key.'),
});

const storedQuerySchema = objectQuerySchema.extend({
  url: checkedText(2000, faultInPrefixUrl).describe('The start of their URLs, such as s3://bucket/shop/.'),
  ...pageQuerySchema.shape,
  continue: z.string().max(2048).optional(),
});

type ObjectQuery = z.output<typeof objectQuerySchema>;

@Controller('api/v1')
export class BackupsController extends objectRoutes('EtcdBackup', {
  noun: 'backup',
  deleting: 'Ask for a backup to be deleted. Its object stays unless spec.deletionPolicy is Delete',
  listQuery: listQuerySchema.extend({ cluster: dnsLabel.optional().describe('Only the backups of this cluster.') }),
}) {
  constructor(
    backups: BackupsService,
    private readonly outcomes: BackupOutcomeRecorder,
    private readonly reader: BackupReader,
    private readonly reach: ReachGuard,
    @Inject(LOG) private readonly log: Log,
  ) {
    super(backups);
  }

  @Post(`${ONE}/accept`)
  @Needs('operator')
  @Audited('accept', 'EtcdBackup')
  @HttpCode(200)
  @Documented('Take a backup that is flagged Empty, Smaller or NoQuorum as good, and accept data that has changed', {
    query: writeQuerySchema,
    returns: 'EtcdBackup',
  })
  accept(@Path() path: ObjectName, @QueryOf(writeQuerySchema) query: WriteQuery): Promise<EtcdBackup> {
    return this.inventory.change(path, (manager) => this.outcomes.accept(manager, path), query);
  }

  @Get(`${ONE}/snapshot`)
  @Needs('keys')
  @Audited('download', 'EtcdBackup')
  @ApiProduces(DOWNLOAD_TYPE)
  @Documented('Download a backup as a plain snapshot. A damaged one breaks off before its end', {})
  download(@Path() path: ObjectName, @Res() reply: FastifyReply): Promise<void> {
    return sendDownload(reply, this.log, (signal, receive) => this.reader.download(path, signal, receive));
  }

  @Get(STORED)
  @Needs('operator')
  @Documented('List the backups in a store, whichever hub took them', {
    query: storedQuerySchema,
    lists: 'StoredBackup',
  })
  listStored(
    @CurrentCaller() caller: Caller,
    @Path() { namespace }: ObjectName,
    @QueryOf(storedQuerySchema) query: z.output<typeof storedQuerySchema>,
  ): Promise<Page<StoredBackup>> {
    return this.reader.list(this.placeFor(caller, namespace, query), query);
  }

  @Get(`${STORED}/snapshot`)
  @Needs('operator', 'keys')
  @Audited('download', 'StoredBackup')
  @ApiProduces(DOWNLOAD_TYPE)
  @Documented('Download an object as a plain snapshot', { query: objectQuerySchema })
  downloadStored(
    @CurrentCaller() caller: Caller,
    @Path() { namespace }: ObjectName,
    @QueryOf(objectQuerySchema) query: ObjectQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return sendDownload(reply, this.log, (signal, receive) =>
      this.reader.downloadObject(this.placeFor(caller, namespace, query), signal, receive),
    );
  }

  private placeFor(caller: Caller, namespace: string, query: ObjectQuery): StoreLocation {
    const { url, secret, encryptionSecret, endpoint, region, forcePathStyle } = query;
    const secretRef = secret ? { name: secret } : undefined;
    const encryption = encryptionSecret ? { secretRef: { name: encryptionSecret } } : undefined;
    try {
      this.reach.checkRequest(caller, { objectURLTemplate: url, endpoint, secretRef });
    } catch (error) {
      throw withPaths(error, (path) => path.replace('secretRef', 'secret'));
    }
    const access = { secretRef, encryption, endpoint, region, forcePathStyle };
    return { namespace, url, access, ownFilesOnly: !caller.may('admin') };
  }
}
