import { Controller, Get, Res, type OnModuleDestroy } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { ServerResponse } from 'node:http';
import { z } from 'zod';
import { API_VERSION, dnsLabel } from '../../../api/metadata.js';
import { Mutex } from '../../../lib/mutex.js';
import { CurrentCaller, NeedsSomewhere } from '../../../platform/auth/access.guard.js';
import { Authenticator } from '../../../platform/auth/authenticator.js';
import type { Caller } from '../../../platform/auth/caller.js';
import { ChangeFeed, type ClusterNotice } from '../../../platform/database/change-feed.js';
import { Documented } from '../../../platform/http/api-docs.js';
import { QueryOf } from '../../../platform/http/request-input.js';
import { presentCluster } from './cluster-view.js';
import type { ClusterRecord } from './cluster.entity.js';
import { ClusterStore } from './cluster.store.js';

const watchQuerySchema = z.strictObject({ namespace: dnsLabel.optional() });
const KEEP_ALIVE_MS = 5000;
/** A client this far behind is cut off. It lists again when it reconnects. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;
const READ_AT_ONCE = 200;

@Controller('api/v1/watch')
export class WatchController implements OnModuleDestroy {
  private readonly watchers = new Map<ServerResponse, (namespace: string) => boolean>();
  private readonly waiting: ClusterNotice[] = [];
  private readonly mutex = new Mutex();

  constructor(
    changes: ChangeFeed,
    private readonly store: ClusterStore,
    private readonly authenticator: Authenticator,
  ) {
    changes.subscribe((change) => {
      if (change.topic === 'missed') return this.endAll();
      if (this.watchers.size === 0 || change.topic !== 'cluster' || change.what === 'event') return;
      this.waiting.push(change);
      // One at a time, so that a slow read cannot put an older state after a newer one.
      void this.mutex.run(() => this.relayWaiting().catch(() => this.endAll()));
    });
  }

  onModuleDestroy(): void {
    this.endAll();
  }

  @Get()
  @NeedsSomewhere('viewer')
  @ApiProduces('text/event-stream')
  @Documented('Follow the clusters: each message is {type: ADDED | MODIFIED | DELETED, object}', {
    query: watchQuerySchema,
  })
  watch(
    @CurrentCaller() caller: Caller,
    @QueryOf(watchQuerySchema) { namespace: wanted }: z.output<typeof watchQuerySchema>,
    @Res() reply: FastifyReply,
  ): void {
    if (wanted) caller.require('viewer', wanted);
    const credentials = { ip: reply.request.ip, headers: reply.request.headers };
    const response = reply.hijack().raw;
    response.writeHead(200, {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      'x-accel-buffering': 'no',
    });
    response.write(': watching\n\n');
    // A stream ends when its token is revoked or expires.
    const heartbeat = async (): Promise<unknown> => {
      const isValid = await this.authenticator.authenticate(credentials).then(
        () => true,
        () => false,
      );
      if (!isValid) return this.watchers.delete(response) && response.end();
      return this.watchers.has(response) && response.write(':\n\n');
    };
    const keepAlive = setInterval(() => void heartbeat(), KEEP_ALIVE_MS);
    this.watchers.set(response, (namespace) => (wanted ?? namespace) === namespace && caller.may('viewer', namespace));
    response.on('close', () => {
      clearInterval(keepAlive);
      this.watchers.delete(response);
    });
  }

  /** Changes that arrive during a read share the next read, or a busy hub would fall ever further behind. */
  private async relayWaiting(): Promise<void> {
    const changes = this.waiting.splice(0, READ_AT_ONCE);
    if (changes.length === 0) return;
    const records = await this.store.findEach(changes.map(({ uid }) => uid));
    for (const [index, change] of changes.entries()) this.relay(change, records[index]);
  }

  private relay({ uid, namespace, name, what }: ClusterNotice, record?: ClusterRecord | null): void {
    let message: object = {
      type: 'DELETED',
      object: { apiVersion: API_VERSION, kind: 'EtcdCluster', metadata: { namespace, name, uid } },
    };
    if (record) message = { type: what === 'created' ? 'ADDED' : 'MODIFIED', object: presentCluster(record) };
    else if (what !== 'deleted') return;
    const text = `data: ${JSON.stringify(message)}\n\n`;
    for (const [response, isWanted] of this.watchers) {
      if (response.writableLength > MAX_UNSENT_BYTES) response.destroy();
      else if (isWanted(namespace)) response.write(text);
    }
  }

  /** When a change may have been lost, ending the stream tells clients to list again. */
  private endAll(): void {
    for (const response of this.watchers.keys()) response.end();
    this.watchers.clear();
  }
}
