import { Inject } from '@nestjs/common';
import { DataSource, IsNull, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { KINDS, type DeclaredKindName } from '../../api/kinds.js';
import type { ListQuery, Page } from '../../api/listing.js';
import type { ObjectName } from '../../api/metadata.js';
import {
  ChangeFeed,
  type ChangeNotice,
  type ClusterNotice,
  type ObjectNotice,
} from '../../platform/database/change-feed.js';
import { filterByNamespaces, readPage } from '../../platform/database/paging.js';
import { notFound } from './editing.js';
import type { DeclaredObject } from './stored-object.js';

export type NewColumns = Omit<DeclaredObject, 'spec'>;

/** The rows of one declared kind. Each write tells the other hubs, and the loops, what has changed. */
export abstract class DeclaredStore<Stored extends DeclaredObject> {
  @Inject(DataSource) protected readonly dataSource!: DataSource;
  @Inject(ChangeFeed) protected readonly changes!: ChangeFeed;

  constructor(
    readonly kind: DeclaredKindName,
    private readonly entity: new () => Stored,
  ) {}

  /** For work outside a transaction. */
  get manager(): EntityManager {
    return this.dataSource.manager;
  }

  page({ namespace, ...query }: ListQuery & { namespace?: string }, where = {}): Promise<Page<Stored>> {
    const rows = this.manager.createQueryBuilder(this.entity, 'record');
    rows.where(namespace ? { ...where, namespace } : where);
    return readPage(filterByNamespaces(rows, query), ['namespace', 'name'], query);
  }

  find(where: FindOptionsWhere<Stored>, manager = this.manager): Promise<Stored | null> {
    return manager.findOneBy(this.entity, where);
  }

  findNamed({ namespace, name }: ObjectName, manager?: EntityManager): Promise<Stored | null> {
    return this.find({ namespace, name } as FindOptionsWhere<Stored>, manager);
  }

  /** Throws a refusal if there is no such object. */
  async require(name: ObjectName, manager?: EntityManager): Promise<Stored> {
    const stored = await this.findNamed(name, manager);
    if (!stored) throw notFound(this.kind, name);
    return stored;
  }

  keys(where: FindOptionsWhere<Stored>): Promise<(ObjectName & { uid: string })[]> {
    const rows = this.manager.createQueryBuilder(this.entity, 'record');
    return rows.select(['record.uid', 'record.namespace', 'record.name']).where(where).getMany();
  }

  async isBeingDeleted(uid: string): Promise<boolean> {
    return !(await this.manager.existsBy<object>(this.entity, { uid, deletionRequestedAt: IsNull() }));
  }

  async insert(manager: EntityManager, row: NewColumns & Partial<Stored>): Promise<void> {
    await manager.insert<object>(this.entity, row);
    await this.changes.publish(manager, this.noticeOf('created', row as Stored));
  }

  /** Changes the row, but not `stored`. */
  async update(manager: EntityManager, stored: Stored, columns: object): Promise<void> {
    await manager.update<object>(this.entity, stored.uid, columns);
    await this.announce(manager, stored);
  }

  /** Wakes whoever follows the object. */
  announce(manager: EntityManager, stored: Stored): Promise<void> {
    return this.changes.publish(manager, this.noticeOf('edited', stored));
  }

  /** Stores what the hub itself has found or done, in the row and in `stored`. */
  async save(stored: Stored, columns: Partial<Stored>, manager = this.manager): Promise<void> {
    await this.update(manager, stored, columns);
    Object.assign(stored, columns);
  }

  /** Stores what changes too often to be announced, such as a job's progress. */
  async saveQuietly(uid: string, columns: Partial<Stored>): Promise<void> {
    await this.manager.update<object>(this.entity, uid, columns);
  }

  async forget(manager: EntityManager, stored: Stored): Promise<void> {
    await manager.delete(this.entity, stored.uid);
    await this.changes.publish(manager, this.noticeOf('deleted', stored));
  }

  protected noticeOf(_what: ClusterNotice['what'], { uid, namespace, name }: Stored): ChangeNotice {
    return { topic: KINDS[this.kind].topic as ObjectNotice['topic'], uid, namespace, name };
  }
}
