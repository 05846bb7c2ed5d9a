import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type FindOptionsWhere } from 'typeorm';

import { ChangeFeed } from '../database/change-feed.js';
import { checkApiWrite, checkEditableByApi, notFound, type WriteMode } from '../database/editing.js';
import { readPage } from '../database/paging.js';
import { changesTo, editedColumns, FROM_API, newColumns, type Edit, type Source } from '../database/stored-object.js';
import type { WriteOutcome } from '../resources/apply-result.js';
import type { ClusterSetManifest, EtcdClusterSet } from '../resources/cluster-set.js';
import type { ListQuery, Page } from '../resources/listing.js';
import { parseClusterSetManifest } from '../resources/manifest.js';
import { qualifiedName, type ObjectName } from '../resources/metadata.js';
import { Refusal } from '../support/errors.js';
import { SetChecks } from './set-checks.js';
import { SetSteps } from './set-steps.js';
import { SetSurveyor, type SetTarget } from './set-survey.js';
import { presentSet } from './set-view.js';
import { SetRecord } from './set.entity.js';
import { clusterNameIn } from './template.js';

const KIND = 'EtcdClusterSet';

/** The one path by which a set is checked and stored. Methods that write run inside `Inventory.change`. */
@Injectable()
export class SetsService {
  constructor(
    private readonly dataSource: DataSource,
    private readonly surveyor: SetSurveyor,
    private readonly steps: SetSteps,
    private readonly checks: SetChecks,
    private readonly changes: ChangeFeed,
  ) {}

  async list({ namespace, ...query }: ListQuery & { namespace?: string }): Promise<Page<EtcdClusterSet>> {
    const rows = this.dataSource.manager.createQueryBuilder(SetRecord, 'record').where(namespace ? { namespace } : {});
    const page = await readPage(rows, ['namespace', 'name'], query);
    const items: EtcdClusterSet[] = [];
    for (const set of page.items) items.push(await this.present(set));
    return { ...page, items };
  }

  async get(name: ObjectName, manager = this.dataSource.manager): Promise<EtcdClusterSet> {
    return this.present(await this.require(name, manager), manager);
  }

  async present(set: SetRecord, manager = this.dataSource.manager): Promise<EtcdClusterSet> {
    return presentSet(await this.surveyor.survey(set, manager));
  }

  find(where: FindOptionsWhere<SetRecord>, manager = this.dataSource.manager): Promise<SetRecord | null> {
    return manager.findOneBy(SetRecord, where);
  }

  keys(where: FindOptionsWhere<SetRecord>): Promise<ObjectName[]> {
    return this.dataSource.manager.find(SetRecord, { select: { uid: true, namespace: true, name: true }, where });
  }

  async write(manager: EntityManager, manifest: ClusterSetManifest, mode: WriteMode): Promise<WriteOutcome> {
    const { namespace, name } = manifest.metadata;
    const stored = await this.find({ namespace, name }, manager);
    checkApiWrite(KIND, mode, manifest.metadata, stored);
    return this.declare(manager, manifest, stored, stored ?? FROM_API);
  }

  async patch(manager: EntityManager, name: ObjectName, patch: (current: unknown) => unknown): Promise<WriteOutcome> {
    return this.write(manager, parseClusterSetManifest(patch(await this.get(name, manager))), 'replace');
  }

  /** Records the request. The set goes once its clusters have, each by its own policy. */
  async delete(manager: EntityManager, name: ObjectName, keepClusters: boolean): Promise<EtcdClusterSet> {
    const stored = await this.require(name, manager);
    checkEditableByApi(KIND, stored);
    if (!stored.deletionRequestedAt) await this.edit(manager, stored, { deletionRequestedAt: new Date() });
    const deleted = await this.get(name, manager);
    if (keepClusters) await this.steps.dissolve(manager, stored);
    return deleted;
  }

  /** Checks and stores a set, whoever it comes from. The caller has checked that it may. */
  async declare(
    manager: EntityManager,
    { metadata, spec }: ClusterSetManifest,
    stored: SetRecord | null,
    source: Source,
  ): Promise<WriteOutcome> {
    if (!stored) {
      const record = { ...(await newColumns(manager, metadata, source)), spec };
      const warnings = await this.checks.check(manager, record, null);
      await manager.insert<object>(SetRecord, record);
      await this.announce(manager, record);
      return { action: 'created', changes: [], warnings };
    }
    if (stored.deletionRequestedAt)
      throw new Refusal('BeingDeleted', `${qualifiedName(stored)} is being deleted. Wait until it is gone.`);
    const { origin, resourceUid, resourceKind } = source;
    const changes = changesTo(stored, metadata, spec);
    if (changes.length === 0 && stored.resourceUid === resourceUid) return { action: 'unchanged', changes };
    const warnings = await this.checks.check(manager, Object.assign(new SetRecord(), stored, { spec }), stored);
    await this.edit(manager, stored, {
      labels: metadata.labels,
      annotations: metadata.annotations,
      spec,
      origin,
      resourceUid,
      resourceKind,
    });
    return { action: 'configured', changes, warnings };
  }

  async edit(manager: EntityManager, stored: SetRecord, edit: Edit<SetRecord>): Promise<void> {
    await manager.update<object>(SetRecord, stored.uid, await editedColumns(manager, stored, edit));
    await this.announce(manager, stored);
  }

  /** For a dry run: takes the whole rollout at once, and names the clusters that it would reach. */
  async rehearse(
    manager: EntityManager,
    name: ObjectName,
  ): Promise<{ name: string; changed: boolean; refusal?: string }[]> {
    const { set, standings } = await this.surveyor.survey(await this.require(name, manager), manager);
    const reached = standings.filter(({ state }) => state !== 'Deleting').map(({ target }) => target);
    const isChanged = ({ cluster, record }: SetTarget): boolean =>
      !cluster?.current || cluster.paused !== record?.spec.paused;
    for (const target of reached)
      if (!target.refusal && isChanged(target)) await this.steps.declare(set, target)?.(manager);
    return reached.map((target) => ({
      name: clusterNameIn(set, target.context),
      changed: isChanged(target),
      refusal: target.refusal,
    }));
  }

  private async require({ namespace, name }: ObjectName, manager: EntityManager): Promise<SetRecord> {
    const record = await this.find({ namespace, name }, manager);
    if (!record) throw notFound(KIND, { namespace, name });
    return record;
  }

  private announce(manager: EntityManager, { uid, namespace, name }: SetRecord): Promise<void> {
    return this.changes.publish(manager, { topic: 'set', uid, namespace, name });
  }
}
