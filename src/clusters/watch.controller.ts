import { Controller, Get, Res, type OnModuleDestroy } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import pLimit from 'p-limit';
import { ChangeFeed, type Change } from '../database/change-feed.js';
import { Documented } from '../http/api-docs.js';
import { QueryOf } from '../http/request-input.js';
import { API_VERSION, dnsLabel } from '../resources/metadata.js';
import { ClusterStore } from './cluster-store.js';
import { presentCluster } from './cluster-view.js';

const watchQuerySchema = z.strictObject({ namespace: dnsLabel.optional() });
const KEEP_ALIVE_MS = 15_000;
/** A client this far behind is cut off. It lists again when it reconnects. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

@Controller('api/v1/watch')
export class WatchController implements OnModuleDestroy {
  private readonly watchers = new Map<ServerResponse, string | undefined>();
  private readonly oneAtATime = pLimit(1);

  constructor(
    changes: ChangeFeed,
    private readonly store: ClusterStore,
  ) {
    // One at a time, so that a slow read cannot put an older state after a newer one.
    changes.subscribe((change) => {
      if (this.watchers.size > 0) void this.oneAtATime(() => this.relay(change).catch(() => this.endAll()));
    });
  }

  onModuleDestroy(): void {
    this.endAll();
  }

  @Get()
  @ApiProduces('text/event-stream')
  @Documented('Follow the clusters: each message is {type: ADDED | MODIFIED | DELETED, object}', {
    query: watchQuerySchema,
  })
  watch(@QueryOf(watchQuerySchema) { namespace }: z.output<typeof watchQuerySchema>, @Res() reply: FastifyReply): void {
    const response = reply.hijack().raw;
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    response.write(': watching\n\n');
    const keepAlive = setInterval(() => response.write(':\n\n'), KEEP_ALIVE_MS);
    this.watchers.set(response, namespace);
    response.on('close', () => {
      clearInterval(keepAlive);
      this.watchers.delete(response);
    });
  }

  private async relay(change: Change): Promise<void> {
    if (change.topic === 'missed') return this.endAll();
    if (change.topic !== 'cluster' || change.what === 'event') return;
    const { uid, namespace, name, what } = change;
    const record = await this.store.find({ uid });
    let message: object = {
      type: 'DELETED',
      object: { apiVersion: API_VERSION, kind: 'EtcdCluster', metadata: { namespace, name, uid } },
    };
    if (record) message = { type: what === 'created' ? 'ADDED' : 'MODIFIED', object: presentCluster(record) };
    else if (what !== 'deleted') return;
    const text = `data: ${JSON.stringify(message)}\n\n`;
    for (const [response, wanted = namespace] of this.watchers) {
      if (response.writableLength > MAX_UNSENT_BYTES) response.destroy();
      else if (wanted === namespace) response.write(text);
    }
  }

  /** When a change may have been lost, ending the stream tells clients to list again. */
  private endAll(): void {
    for (const response of this.watchers.keys()) response.end();
    this.watchers.clear();
  }
}
