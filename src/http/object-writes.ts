import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { EntityManager } from 'typeorm';
import { AuditLog } from '../auth/audit-log.js';
import type { Caller } from '../auth/caller.js';
import { grantOrRefuseEtcd, namesAnEtcd } from '../auth/etcd-grants.js';
import { ReachGuard, type Declared } from '../auth/reach-guard.js';
import type { WriteMode } from '../database/editing.js';
import { Inventory } from '../database/inventory.js';
import type { WriteOutcome } from '../resources/apply-result.js';
import type { SourceDocument } from '../resources/documents.js';
import type { KindName } from '../resources/kinds.js';
import { parseManifestOf, type Manifest } from '../resources/manifest.js';
import { API_VERSION, type ObjectName } from '../resources/metadata.js';
import { refuse } from '../support/errors.js';
import { isObject, mergePatch, type JsonObject } from '../support/json.js';
import { placeManifest, withLines, type WriteQuery } from './request-input.js';

/** What a namespaced kind offers its POST, PUT and PATCH routes. */
export interface WritableKind<Kind extends KindName, View> {
  readonly kind: Kind;
  get(name: ObjectName, manager?: EntityManager): Promise<View>;
  write(manager: EntityManager, manifest: Manifest<Kind>, mode: WriteMode): Promise<WriteOutcome>;
  patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome>;
}

function typeOf(kind: KindName): JsonObject {
  return { apiVersion: kind === 'Secret' ? 'v1' : API_VERSION, kind };
}

export interface WriteRequest<Path> {
  caller: Caller;
  path: Path;
  query: WriteQuery;
  body: SourceDocument;
}

/** The part of writing one object that is the same for every kind. */
@Injectable()
export class ObjectWrites {
  constructor(
    private readonly inventory: Inventory,
    private readonly reach: ReachGuard,
    private readonly audit: AuditLog,
  ) {}

  /** A path without a name is a POST, which only creates. A PUT creates or replaces. */
  put<Kind extends KindName, View>(
    service: WritableKind<Kind, View>,
    { caller, path, query, body }: WriteRequest<Partial<ObjectName>>,
    reply: FastifyReply,
  ): Promise<View> {
    return withLines(body, () => {
      const manifest = parseManifestOf(service.kind, placeManifest(body.value, typeOf(service.kind), path));
      return this.inventory.change(
        manifest.metadata,
        async (manager) => {
          const { namespace, name } = manifest.metadata;
          await this.reach.checkManifest(caller, namespace, manifest as Declared, () =>
            service.get({ namespace, name }, manager),
          );
          const outcome = await service.write(manager, manifest, path.name ? 'replace' : 'create');
          await grantOrRefuseEtcd(
            manager,
            caller,
            { kind: service.kind, namespace, name },
            (manifest as Declared).spec,
          );
          await this.audit.recordWrites(manager, caller, [{ kind: service.kind, namespace, name, ...outcome }]);
          reply.status(outcome.action === 'created' ? 201 : 200);
          return service.get(manifest.metadata, manager);
        },
        query,
      );
    });
  }

  patch<Kind extends KindName, View>(
    service: WritableKind<Kind, View>,
    { caller, path, query, body }: WriteRequest<ObjectName>,
  ): Promise<View> {
    if (!isObject(body.value)) {
      throw refuse('Invalid', [
        { path: '', message: 'Must be a merge patch, such as {"spec": {"size": 5}}. JSON Patch is not supported.' },
      ]);
    }
    return this.inventory.change(
      path,
      async (manager) => {
        const stored = await service.get(path, manager);
        const patched = mergePatch(stored, body.value) as Declared;
        await this.reach.checkManifest(caller, path.namespace, patched, () => Promise.resolve(stored));
        const outcome = await service.patch(manager, path, (current) =>
          placeManifest(mergePatch(current, body.value), typeOf(service.kind), path),
        );
        // Only a patch that names an etcd can grant access to it: an admin's relabelling approves no address.
        if (namesAnEtcd((body.value as Declared).spec))
          await grantOrRefuseEtcd(manager, caller, { kind: service.kind, ...path }, patched.spec);
        await this.audit.recordWrites(manager, caller, [{ kind: service.kind, ...path, ...outcome }]);
        return service.get(path, manager);
      },
      query,
    );
  }
}
