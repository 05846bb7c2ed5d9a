import { Injectable } from '@nestjs/common';
import type { DownstreamObject } from '../../api/overview.js';
import { hasStatus } from '../../clients/kube/errors.js';
import { shownObject } from '../../clients/kube/object-changes.js';
import { isReady, POD, type Kind, type KubeObject, type Pod } from '../../clients/kube/objects.js';
import { OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import { ContextConnectionPool } from '../../core/access/context-connection-pool.js';
import { ProviderRegistry } from '../../core/contract/provider-registry.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { messageOf, Refusal } from '../../lib/errors.js';

const DEADLINE_MS = 15_000;

function podStateOf(pod: Pod): string | undefined {
  const waiting = pod.status?.containerStatuses?.find(({ state }) => state?.waiting)?.state?.waiting?.reason;
  if (isReady(pod)) return 'Ready';
  return waiting ?? (pod.status?.phase === 'Running' ? 'Not ready' : pod.status?.phase);
}

function stateOf(object: KubeObject & { status?: { phase?: unknown } }): string | undefined {
  if (object.metadata.deletionTimestamp) return 'Terminating';
  if (object.kind === POD.kind) return podStateOf(object as Pod);
  return typeof object.status?.phase === 'string' ? object.status.phase : undefined;
}

/** Reads from a cluster's contexts the objects that carry its UID. */
@Injectable()
export class DownstreamObjectReader {
  constructor(
    private readonly providers: ProviderRegistry,
    private readonly connections: ContextConnectionPool,
  ) {}

  async list(record: ClusterRecord, { withBodies }: { withBodies: boolean }): Promise<DownstreamObject[]> {
    const { watches = [] } = this.providers.get(record.provider);
    if (watches.length === 0) return [];
    const contexts = [record.home, ...record.spreadPlacements].map(({ spec }) => spec.context ?? null);
    const results = await Promise.allSettled(
      contexts.map((context) => this.listIn(context, record, watches, withBodies)),
    );
    // A context of a spread cluster that is away hides only its own objects.
    if (results.every((result) => result.status === 'rejected')) throw results[0]?.reason;
    return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  }

  private async listIn(
    context: string | null,
    record: ClusterRecord,
    watches: Kind[],
    withBodies: boolean,
  ): Promise<DownstreamObject[]> {
    const connection = await this.connections.require(context);
    const place = record.spreadPlacements.length > 0 ? { context: context ?? undefined } : {};
    const options = {
      namespace: record.targetNamespace ?? record.namespace,
      labelSelector: `${OWNER_LABEL}=${record.uid}`,
      signal: AbortSignal.timeout(DEADLINE_MS),
    };
    const lists = watches.map(async (type) => {
      const { apiVersion, kind } = type;
      const { items } = await connection.client.list(type, options).catch((error: unknown) => {
        // The context does not serve the operator's CRD.
        if (hasStatus(error, 404)) return { items: [] };
        const message = `Context ${context} did not list its objects: ${messageOf(error)}`;
        throw new Refusal('ContextUnreachable', message);
      });
      return items.map((item) => ({ ...item, apiVersion, kind }));
    });
    return (await Promise.all(lists)).flat().map((object) => {
      const { apiVersion, kind, metadata } = object;
      const { namespace, name, creationTimestamp } = metadata;
      const body = withBodies ? shownObject(object) : undefined;
      return { apiVersion, kind, ...place, namespace, name, state: stateOf(object), creationTimestamp, object: body };
    });
  }
}
