import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { EntityManager } from 'typeorm';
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
  path: Path;
  query: WriteQuery;
  body: SourceDocument;
}

/** The part of writing one object that is the same for every kind. */
@Injectable()
export class ObjectWrites {
  constructor(private readonly inventory: Inventory) {}

  /** A path without a name is a POST, which only creates. A PUT creates or replaces. */
  put<Kind extends KindName, View>(
    service: WritableKind<Kind, View>,
    { path, query, body }: WriteRequest<Partial<ObjectName>>,
    reply: FastifyReply,
  ): Promise<View> {
    return withLines(body, () => {
      const manifest = parseManifestOf(service.kind, placeManifest(body.value, typeOf(service.kind), path));
      return this.inventory.change(async (manager) => {
        const { action } = await service.write(manager, manifest, path.name ? 'replace' : 'create');
        reply.status(action === 'created' ? 201 : 200);
        return service.get(manifest.metadata, manager);
      }, query);
    });
  }

  patch<Kind extends KindName, View>(
    service: WritableKind<Kind, View>,
    { path, query, body }: WriteRequest<ObjectName>,
  ): Promise<View> {
    if (!isObject(body.value)) {
      throw refuse('Invalid', [
        { path: '', message: 'Must be a merge patch, such as {"spec": {"size": 5}}. JSON Patch is not supported.' },
      ]);
    }
    return this.inventory.change(async (manager) => {
      await service.patch(manager, path, (current) =>
        placeManifest(mergePatch(current, body.value), typeOf(service.kind), path),
      );
      return service.get(path, manager);
    }, query);
  }
}
