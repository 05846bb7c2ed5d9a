import { IsNull, type DataSource, type EntityManager, type FindOptionsWhere } from 'typeorm';
import type { WriteOutcome } from '../../api/apply-result.js';
import type { DeclaredKindName } from '../../api/kinds.js';
import type { ListQuery, Page } from '../../api/listing.js';
import { parseManifestOf, type Manifest } from '../../api/manifest.js';
import type { ObjectName } from '../../api/metadata.js';
import type { FieldProblem } from '../../lib/errors.js';
import type { ChangeFeed, ObjectNotice } from '../../platform/database/change-feed.js';
import { filterByNamespaces, readPage } from '../../platform/database/paging.js';
import { checkApiWrite, checkEditableByApi, checkNotBeingDeleted, notFound, type WriteMode } from './editing.js';
import {
  changesTo,
  editedColumns,
  FROM_API,
  newColumns,
  type DeclarationSource,
  type DeclaredObject,
  type Edit,
} from './stored-object.js';

export type NewColumns = Omit<DeclaredObject, 'spec'>;

/** The one path by which objects of a kind are checked and stored. Methods that write run inside `Inventory.change`. */
export abstract class DeclaredKindService<Kind extends DeclaredKindName, Stored extends DeclaredObject, View> {
  abstract readonly kind: Kind;
  abstract readonly topic: ObjectNotice['topic'];
  protected abstract readonly entity: new () => Stored;
  /** The paths that can still be changed while the object is being deleted. */
  protected readonly editableWhileDeleting: string[] = [];

  constructor(
    protected readonly dataSource: DataSource,
    private readonly changes: ChangeFeed,
  ) {}

  abstract present(stored: Stored, manager?: EntityManager): View | Promise<View>;

  /** Checks and inserts a new object. Like `prepareChange`, it throws a refusal, or resolves to warnings. */
  protected abstract create(manager: EntityManager, manifest: Manifest<Kind>, row: NewColumns): Promise<FieldProblem[]>;

  /** Checks a change to the given paths, just before it is stored. */
  protected abstract prepareChange(
    manager: EntityManager,
    manifest: Manifest<Kind>,
    stored: Stored,
    changes: string[],
  ): Promise<FieldProblem[]>;

  async list({ namespace, ...query }: ListQuery & { namespace?: string }, where = {}): Promise<Page<View>> {
    const rows = this.dataSource.manager.createQueryBuilder(this.entity, 'record');
    rows.where(namespace ? { ...where, namespace } : where);
    const page = await readPage(filterByNamespaces(rows, query), ['namespace', 'name'], query);
    const items: View[] = [];
    for (const stored of page.items) items.push(await this.present(stored));
    return { ...page, items };
  }

  async get(name: ObjectName, manager = this.dataSource.manager): Promise<View> {
    return this.present(await this.require(name, manager), manager);
  }

  find(where: FindOptionsWhere<Stored>, manager = this.dataSource.manager): Promise<Stored | null> {
    return manager.findOneBy(this.entity, where);
  }

  findNamed({ namespace, name }: ObjectName, manager?: EntityManager): Promise<Stored | null> {
    return this.find({ namespace, name } as FindOptionsWhere<Stored>, manager);
  }

  async require(name: ObjectName, manager?: EntityManager): Promise<Stored> {
    const stored = await this.findNamed(name, manager);
    if (!stored) throw notFound(this.kind, name);
    return stored;
  }

  async isBeingDeleted(uid: string): Promise<boolean> {
    return !(await this.dataSource.manager.existsBy<object>(this.entity, { uid, deletionRequestedAt: IsNull() }));
  }

  keys(where: FindOptionsWhere<Stored> | FindOptionsWhere<Stored>[]): Promise<(ObjectName & { uid: string })[]> {
    const rows = this.dataSource.manager.createQueryBuilder(this.entity, 'record');
    return rows.select(['record.uid', 'record.namespace', 'record.name']).where(where).getMany();
  }

  async write(manager: EntityManager, manifest: Manifest<Kind>, mode: WriteMode): Promise<WriteOutcome> {
    const stored = await this.findNamed(manifest.metadata, manager);
    checkApiWrite(this.kind, mode, manifest.metadata, stored);
    return this.declare(manager, manifest, stored, stored ?? FROM_API);
  }

  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    return this.write(manager, parseManifestOf(this.kind, patch(await this.get(name, manager))), 'replace');
  }

  /** Records the request to delete. The row is removed later, once the object's work is cleaned up. */
  async delete(manager: EntityManager, name: ObjectName): Promise<View> {
    const stored = await this.require(name, manager);
    checkEditableByApi(this.kind, stored);
    if (stored.deletionRequestedAt) return this.present(stored, manager);
    const deletionRequestedAt = new Date();
    await this.edit(manager, stored, { deletionRequestedAt } as Edit<Stored>);
    return this.present(Object.assign(stored, { deletionRequestedAt }), manager);
  }

  /** Checks and stores a manifest from any source. The caller has checked that the source may edit the object. */
  async declare(
    manager: EntityManager,
    manifest: Manifest<Kind>,
    stored: Stored | null,
    { origin, resourceUid, resourceKind }: DeclarationSource,
  ): Promise<WriteOutcome> {
    const { metadata, spec } = manifest;
    const source = { origin, resourceUid, resourceKind };
    if (!stored) {
      const row = await newColumns(manager, metadata, source);
      const warnings = await this.create(manager, manifest, row);
      await this.announce(manager, row);
      return { action: 'created', changes: [], warnings: warnings.length > 0 ? warnings : undefined };
    }
    const changes = changesTo(stored, metadata, spec);
    const isAllowedWhileDeleting =
      changes.length > 0 && changes.every((path) => this.editableWhileDeleting.includes(path));
    if (!isAllowedWhileDeleting) checkNotBeingDeleted(stored);
    if (changes.length === 0 && stored.resourceUid === resourceUid) return { action: 'unchanged', changes };
    const warnings = await this.prepareChange(manager, manifest, stored, changes);
    const { labels, annotations } = metadata;
    await this.edit(manager, stored, { labels, annotations, spec, ...source } as Edit<Stored>);
    return { action: 'configured', changes, warnings: warnings.length > 0 ? warnings : undefined };
  }

  /** Stores a change that has been checked, and wakes whoever must act on it. */
  async edit(manager: EntityManager, stored: Stored, edit: Edit<Stored>): Promise<void> {
    await this.update(manager, stored, await editedColumns(manager, stored, edit));
  }

  /** Stores what the hub itself has found or done, in the row and in `stored`. */
  async save(stored: Stored, columns: Partial<Stored>, manager = this.dataSource.manager): Promise<void> {
    await this.update(manager, stored, columns);
    Object.assign(stored, columns);
  }

  async forget(manager: EntityManager, stored: Stored): Promise<void> {
    await manager.delete(this.entity, stored.uid);
    await this.announce(manager, stored);
  }

  private async update(manager: EntityManager, stored: Stored, columns: object): Promise<void> {
    await manager.update<object>(this.entity, stored.uid, columns);
    await this.announce(manager, stored);
  }

  private announce(manager: EntityManager, { uid, namespace, name }: NewColumns): Promise<void> {
    return this.changes.publish(manager, { topic: this.topic, uid, namespace, name });
  }
}
