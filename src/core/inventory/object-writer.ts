import { createParamDecorator, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../api/apply-result.js';
import { readOneDocument, type SourceDocument } from '../../api/documents.js';
import { refuseForeign } from '../../api/foreign.js';
import type { KindName } from '../../api/kinds.js';
import { parseManifestOf, type Manifest } from '../../api/manifest.js';
import { API_VERSION, type ObjectName } from '../../api/metadata.js';
import { parseWith } from '../../api/validation.js';
import { invalid } from '../../lib/errors.js';
import { isObject, mergePatch } from '../../lib/json.js';
import { AuditStore } from '../../platform/auth/audit.store.js';
import type { AuthRequest } from '../../platform/auth/authenticator.js';
import type { Caller } from '../../platform/auth/caller.js';
import { Inventory } from '../../platform/database/inventory.js';
import {
  completeFromRoute,
  pathSchema,
  withLineNumbers,
  writeQuerySchema,
  type WriteQuery,
} from '../../platform/http/request-input.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { WriteMode } from './editing.js';
import { namesAnEtcd } from './etcd-grants.js';
import { ReachGuard, type UncheckedManifest } from './reach-guard.js';

/** What a namespaced kind offers its POST, PUT and PATCH routes. */
export interface WritableKind<Kind extends KindName, View> {
  readonly kind: Kind;
  get(name: ObjectName, manager?: EntityManager): Promise<View>;
  write(manager: EntityManager, manifest: Manifest<Kind>, mode: WriteMode): Promise<WriteOutcome>;
  patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome>;
}

export interface WriteRequest<Path = Partial<ObjectName>> {
  caller: Caller;
  path: Path;
  query: WriteQuery;
  body: SourceDocument;
}

/** The `WriteRequest` of a POST, PUT or PATCH route, checked. */
export const CurrentWrite = createParamDecorator(async (_data: unknown, context) => {
  const request = context.switchToHttp().getRequest<AuthRequest & FastifyRequest<{ Body?: Buffer }>>();
  const query = parseWith(writeQuerySchema, { ...(request.query as object) });
  const path = parseWith(pathSchema, request.params);
  return { caller: request.caller, path, query, body: await readOneDocument(request.body ?? '') };
});

/** The part of writing one object that is the same for every kind. */
@Injectable()
export class ObjectWriter {
  constructor(
    private readonly inventory: Inventory,
    private readonly reach: ReachGuard,
    private readonly audit: AuditStore,
    private readonly providers: ProviderRegistry,
  ) {}

  /** A path without a name is a POST, which only creates. A PUT creates or replaces. */
  put<Kind extends KindName, View>(
    service: WritableKind<Kind, View>,
    { caller, path, query, body }: WriteRequest,
    reply: FastifyReply,
  ): Promise<View> {
    return withLineNumbers(body, () => {
      const manifest = parseManifestOf(service.kind, this.complete(service.kind, body.value, path));
      const { namespace, name } = manifest.metadata;
      const [target, declared] = [{ kind: service.kind, namespace, name }, manifest as UncheckedManifest];
      const change = async (manager: EntityManager): Promise<View> => {
        const write = { manager, caller, target, declared, findStored: () => service.get(target, manager) };
        const mode = path.name ? 'replace' : 'create';
        const outcome = await this.reach.guardWrite(write, () => service.write(manager, manifest, mode));
        await this.audit.recordWrites(manager, caller, [{ ...target, ...outcome }]);
        reply.status(outcome.action === 'created' ? 201 : 200);
        return service.get(manifest.metadata, manager);
      };
      return this.inventory.change(manifest.metadata, change, query);
    });
  }

  patch<Kind extends KindName, View>(
    service: WritableKind<Kind, View>,
    { caller, path, query, body }: WriteRequest<ObjectName>,
  ): Promise<View> {
    if (!isObject(body.value)) {
      throw invalid('', 'Must be a merge patch, such as {"spec": {"size": 5}}. JSON Patch is not supported.');
    }
    const patched = (current: unknown): unknown => this.complete(service.kind, mergePatch(current, body.value), path);
    const change = async (manager: EntityManager): Promise<View> => {
      const stored = await service.get(path, manager);
      const target = { kind: service.kind, ...path };
      const declared = mergePatch(stored, body.value) as UncheckedManifest;
      // An admin who only relabels an import has not allowed where it leads.
      const keepsGrant = !namesAnEtcd((body.value as UncheckedManifest).spec);
      const write = { manager, caller, target, declared, keepsGrant, findStored: () => Promise.resolve(stored) };
      const outcome = await this.reach.guardWrite(write, () => service.patch(manager, path, patched));
      await this.audit.recordWrites(manager, caller, [{ ...target, ...outcome }]);
      return service.get(path, manager);
    };
    return this.inventory.change(path, change, query);
  }

  private complete(kind: KindName, value: unknown, path: Partial<ObjectName>): unknown {
    const manifest = completeFromRoute(value, { apiVersion: kind === 'Secret' ? 'v1' : API_VERSION, kind }, path);
    refuseForeign(manifest, this.providers.foreignKinds);
    return manifest;
  }
}
