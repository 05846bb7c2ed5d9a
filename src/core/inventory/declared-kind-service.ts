import type { EntityManager } from 'typeorm';
import type { WriteOutcome } from '../../api/apply-result.js';
import type { DeclaredKindName } from '../../api/kinds.js';
import type { ListQuery, Page } from '../../api/listing.js';
import { parseManifestOf, type Manifest } from '../../api/manifest.js';
import type { ObjectName } from '../../api/metadata.js';
import type { FieldProblem } from '../../lib/errors.js';
import { changedPaths } from '../../lib/json.js';
import type { DeclaredStore, NewColumns } from './declared.store.js';
import { checkApiWrite, checkEditableByApi, checkNotBeingDeleted, type WriteMode } from './editing.js';
import {
  editedColumns,
  FROM_API,
  newColumns,
  type DeclarationSource,
  type DeclaredObject,
  type Edit,
} from './stored-object.js';

/** The spec that is to run, and the spec as users declared it, if that differs. */
export interface ResolvedSpec<Stored extends DeclaredObject> {
  spec: Stored['spec'];
  declaredSpec?: Stored['spec'] | null;
}

/** The one path by which objects of a kind are checked and stored. Methods that write run inside `Inventory.change`. */
export abstract class DeclaredKindService<Kind extends DeclaredKindName, Stored extends DeclaredObject, View> {
  abstract readonly kind: Kind;
  abstract readonly store: DeclaredStore<Stored>;

  abstract present(stored: Stored, manager?: EntityManager): View | Promise<View>;

  /** Checks and inserts a new object. This and `prepareChange` throw a refusal, or resolve to warnings. */
  protected abstract create(
    manager: EntityManager,
    manifest: Manifest<Kind>,
    row: NewColumns,
    source: DeclarationSource,
  ): Promise<FieldProblem[]>;

  /** Checks a change to the given paths, just before `edit` is stored. */
  protected abstract prepareChange(
    manager: EntityManager,
    manifest: Manifest<Kind>,
    stored: Stored,
    changes: string[],
    edit: DeclarationSource & ResolvedSpec<Stored>,
  ): Promise<FieldProblem[]>;

  async list(query: ListQuery & { namespace?: string }, where = {}): Promise<Page<View>> {
    const page = await this.store.page(query, where);
    const items: View[] = [];
    for (const stored of page.items) items.push(await this.present(stored));
    return { ...page, items };
  }

  async get(name: ObjectName, manager?: EntityManager): Promise<View> {
    return this.present(await this.store.require(name, manager), manager);
  }

  async write(manager: EntityManager, manifest: Manifest<Kind>, mode: WriteMode): Promise<WriteOutcome> {
    const stored = await this.store.findNamed(manifest.metadata, manager);
    checkApiWrite(this.kind, mode, manifest.metadata, stored);
    if (stored) await this.checkEditable(manager, stored);
    return this.declare(manager, manifest, stored, stored ?? FROM_API);
  }

  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    const stored = await this.store.require(name, manager);
    checkEditableByApi(this.kind, stored);
    return this.write(manager, parseManifestOf(this.kind, patch(await this.present(stored, manager))), 'replace');
  }

  /** Records the request. The object goes once whatever it has begun is cleaned up. */
  async delete(manager: EntityManager, name: ObjectName): Promise<View> {
    const stored = await this.store.require(name, manager);
    await this.checkEditable(manager, stored);
    if (stored.deletionRequestedAt) return this.present(stored, manager);
    const deletionRequestedAt = new Date();
    await this.edit(manager, stored, { deletionRequestedAt } as Edit<Stored>);
    return this.present(Object.assign(stored, { deletionRequestedAt }), manager);
  }

  /** Checks and stores a declaration, whoever it comes from. The caller has checked the permissions. */
  async declare(
    manager: EntityManager,
    manifest: Manifest<Kind>,
    stored: Stored | null,
    source: DeclarationSource,
  ): Promise<WriteOutcome> {
    const { metadata } = manifest;
    const specs = await this.resolve(manager, manifest, stored);
    if (!stored) {
      const row = await newColumns(manager, metadata, source);
      const warnings = await this.create(manager, { ...manifest, spec: specs.spec }, row, source);
      return { action: 'created', changes: [], warnings: warnings.length > 0 ? warnings : undefined };
    }
    const { origin, resourceUid, resourceKind } = source;
    const { labels, annotations } = metadata;
    const changes = changedPaths(
      { metadata: { labels: stored.labels, annotations: stored.annotations }, spec: this.declaredSpecOf(stored) },
      { metadata: { labels, annotations }, spec: specs.declaredSpec ?? specs.spec },
    );
    if (stored.deletionRequestedAt) this.checkChangeWhileDeleting(stored, changes);
    if (changes.length === 0 && stored.resourceUid === resourceUid) return { action: 'unchanged', changes };
    const edit = { labels, annotations, ...specs, origin, resourceUid, resourceKind };
    const warnings = await this.prepareChange(manager, manifest, stored, changes, edit);
    await this.edit(manager, stored, edit as Edit<Stored>);
    return { action: 'configured', changes, warnings: warnings.length > 0 ? warnings : undefined };
  }

  /** Stores a change that has been checked, and wakes whoever must act on it. */
  async edit(manager: EntityManager, stored: Stored, edit: Edit<Stored>): Promise<void> {
    await this.store.update(manager, stored, await editedColumns(manager, stored, edit));
  }

  /** Fills in a manifest's defaults. Throws a refusal. */
  protected resolve(
    _manager: EntityManager,
    { spec }: Manifest<Kind>,
    _stored: Stored | null,
  ): Promise<ResolvedSpec<Stored>> {
    return Promise.resolve({ spec });
  }

  protected declaredSpecOf(stored: Stored): Stored['spec'] {
    return stored.spec;
  }

  /** Throws a refusal if something other than the HTTP API owns the object. */
  protected checkEditable(_manager: EntityManager, stored: Stored): void | Promise<void> {
    checkEditableByApi(this.kind, stored);
  }

  /** Throws a refusal, unless these paths can still be changed while the object is being deleted. */
  protected checkChangeWhileDeleting(stored: Stored, _changes: string[]): void {
    checkNotBeingDeleted(stored);
  }
}
