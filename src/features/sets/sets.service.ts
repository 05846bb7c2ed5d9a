import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ClusterSetManifest, EtcdClusterSet } from '../../api/cluster-set.js';
import type { ObjectName } from '../../api/metadata.js';
import { checkDeletable } from '../../core/inventory/clusters/pending-deletion.js';
import { DeclaredKindService } from '../../core/inventory/declared-kind-service.js';
import type { NewColumns } from '../../core/inventory/declared.store.js';
import type { FieldProblem } from '../../lib/errors.js';
import { SetChecker } from './set-checker.js';
import { SetPlanner } from './set-planner.js';
import { SetSurveyor, type SetTarget } from './set-survey.js';
import { presentSet } from './set-view.js';
import { SetRecord } from './set.entity.js';
import { SetStore } from './set.store.js';
import { clusterNameIn } from './template.js';

@Injectable()
export class SetsService extends DeclaredKindService<'EtcdClusterSet', SetRecord, EtcdClusterSet> {
  readonly kind = 'EtcdClusterSet';

  constructor(
    readonly store: SetStore,
    private readonly surveyor: SetSurveyor,
    private readonly steps: SetPlanner,
    private readonly checks: SetChecker,
  ) {
    super();
  }

  async present(set: SetRecord, manager = this.store.manager): Promise<EtcdClusterSet> {
    return presentSet(await this.surveyor.survey(set, manager));
  }

  /** The set is removed once its clusters are, each by its own deletion policy. */
  override async delete(
    manager: EntityManager,
    name: ObjectName,
    { keepClusters = false } = {},
  ): Promise<EtcdClusterSet> {
    const set = await this.store.require(name, manager);
    if (!keepClusters && !set.deletionRequestedAt && set.origin !== 'resource')
      await this.checkNonePaused(manager, set);
    const deleted = await super.delete(manager, name);
    if (keepClusters) await this.steps.dissolve(manager, await this.store.require(name, manager));
    return deleted;
  }

  /** For a dry run: applies the whole rollout at once, and names the clusters that it would reach. */
  async rehearse(
    manager: EntityManager,
    name: ObjectName,
  ): Promise<{ name: string; changed: boolean; refusal?: string }[]> {
    const { set, statuses } = await this.surveyor.survey(await this.store.require(name, manager), manager);
    const reached = statuses.filter(({ state }) => state !== 'Deleting').map(({ target }) => target);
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

  private async checkNonePaused(manager: EntityManager, set: SetRecord): Promise<void> {
    const { statuses, unselected } = await this.surveyor.survey(set, manager);
    // The set applies its deletion settings before it deletes, so an edit that has yet to reach a cluster counts.
    for (const { record, manifest } of statuses.map(({ target }) => target))
      if (record?.setUid) checkDeletable(record, manifest?.spec);
    for (const record of unselected) checkDeletable(record);
  }

  protected async create(
    manager: EntityManager,
    { spec }: ClusterSetManifest,
    row: NewColumns,
  ): Promise<FieldProblem[]> {
    const warnings = await this.checks.check(manager, { ...row, spec }, null);
    await this.store.insert(manager, { ...row, spec });
    return warnings;
  }

  protected prepareChange(
    manager: EntityManager,
    { spec }: ClusterSetManifest,
    stored: SetRecord,
  ): Promise<FieldProblem[]> {
    return this.checks.check(manager, Object.assign(new SetRecord(), stored, { spec }), stored);
  }
}
