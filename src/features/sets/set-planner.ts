import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { NewEvent } from '../../api/cluster-status.js';
import { deletionSettings, type ClusterManifest, type ClusterSpec } from '../../api/cluster.js';
import { ClusterRecord, type SetState } from '../../core/inventory/clusters/cluster.entity.js';
import { changeOf } from '../../core/inventory/clusters/cluster.store.js';
import { ClustersService } from '../../core/inventory/clusters/clusters.service.js';
import { EventStore } from '../../core/inventory/events/event.store.js';
import { FROM_API, type DeclarationSource } from '../../core/inventory/stored-object.js';
import { fingerprint, sameJson } from '../../lib/json.js';
import { ChangeFeed } from '../../platform/database/change-feed.js';
import { nextInRollout, type RolloutTargetStatus } from './rollout.js';
import type { SetSurvey, SetTarget } from './set-survey.js';
import { SetRecord } from './set.entity.js';
import { templateRevisionOf } from './template.js';

/** One write to the inventory. It runs inside `Inventory.change`, on a survey taken in the same transaction. */
export type SetStep = (manager: EntityManager) => Promise<unknown>;

const FROM_SET: DeclarationSource = { ...FROM_API, origin: 'set' };

/** The cluster's spec, with the set's deletion settings and `paused`, which apply at once and not by rollout. */
function withDeletionSettingsOf(manifest: ClusterManifest | undefined, { spec }: ClusterRecord): ClusterSpec {
  return manifest ? { ...spec, ...deletionSettings(manifest.spec) } : spec;
}

/** Says what a set's clusters need next. A set changes only the inventory: the engine does the rest. */
@Injectable()
export class SetPlanner {
  constructor(
    private readonly clusters: ClustersService,
    private readonly events: EventStore,
    private readonly changes: ChangeFeed,
  ) {}

  /** No two steps concern the same cluster. */
  stepsFor(survey: SetSurvey): SetStep[] {
    if (survey.set.deletionRequestedAt) return this.deletionSteps(survey);
    const { set, statuses, unselected, rules } = survey;
    const next = new Set(nextInRollout(statuses, rules));
    const rolling = statuses.some(({ state }) => state === 'Waiting');
    return [
      ...unselected.filter(({ setState }) => !setState?.unselectedAt).map((record) => this.unselect(set, record)),
      ...statuses.flatMap((status) => {
        const { target, state } = status;
        const due = state === 'Creating' || next.has(target);
        return (due ? this.declare(set, target, rolling) : this.maintenanceStep(set, status, rolling)) ?? [];
      }),
    ];
  }

  /** Gives a cluster the set's current declaration. */
  declare(set: SetRecord, { manifest, record, canary }: SetTarget, rolling = false): SetStep | undefined {
    if (!manifest) return undefined;
    const revision = templateRevisionOf(manifest);
    const setState = { ...record?.setState, name: set.name, revision, unselectedAt: undefined };
    if (!record) {
      // A canary that is new in the middle of a rollout must prove the template like any other.
      const changedAt = canary && rolling ? new Date().toISOString() : undefined;
      const source = { ...FROM_SET, setUid: set.uid, setState: { ...setState, changedAt } };
      return (manager) => this.clusters.declare(manager, manifest, null, source);
    }
    return async (manager) => {
      const { action } = await this.clusters.declare(manager, manifest, record, FROM_SET);
      if (action === 'unchanged') return this.note(manager, set, record, setState);
      const message = `Given generation ${set.generation} of the EtcdClusterSet ${set.name}`;
      const onTrial = { ...setState, changedAt: new Date().toISOString() };
      return this.note(manager, set, record, onTrial, { type: 'Normal', reason: 'RolledOut', message });
    };
  }

  /** Hands every cluster to the HTTP API, running as it is, and drops the set. */
  async dissolve(manager: EntityManager, set: SetRecord): Promise<void> {
    for (const record of await manager.findBy(ClusterRecord, { setUid: set.uid })) {
      await this.clusters.edit(manager, record, FROM_API);
    }
    await manager.update<object>(ClusterRecord, { setUid: set.uid }, { setUid: null, setState: null });
    await manager.delete(SetRecord, set.uid);
    await this.changes.publish(manager, { topic: 'set', uid: set.uid, namespace: set.namespace, name: set.name });
  }

  private maintenanceStep(
    set: SetRecord,
    { target, state, message: cause }: RolloutTargetStatus<SetTarget>,
    rolling: boolean,
  ): SetStep | undefined {
    const { record, manifest } = target;
    if (!record || record.deletionRequestedAt) return undefined;
    const { setState } = record;
    if (!setState || record.origin !== 'set') {
      const message = `The EtcdClusterSet ${set.name} selects its context`;
      const event: NewEvent = { type: 'Normal', reason: 'ContextSelected', message };
      return async (manager) => {
        await this.clusters.edit(manager, record, FROM_SET);
        await this.note(manager, set, record, { name: set.name }, event);
      };
    }
    const spec = withDeletionSettingsOf(manifest, record);
    if (!sameJson(spec, record.spec)) return (manager) => this.clusters.edit(manager, record, { spec });
    if (state === 'Failed' && !setState.failed) {
      const message = `The EtcdClusterSet ${set.name} halts here: ${cause}`;
      const event: NewEvent = { type: 'Warning', reason: 'RolloutHalted', message };
      return (manager) => this.note(manager, set, record, { ...setState, failed: true }, event);
    }
    // The cluster stays on trial while others wait, so that a late failure still halts the rollout.
    const proven = { ...setState, failed: undefined, changedAt: rolling ? setState.changedAt : undefined };
    return (state === 'Ready' || state === 'Deferred') && !sameJson(proven, setState)
      ? (manager) => this.note(manager, set, record, proven)
      : undefined;
  }

  private unselect(set: SetRecord, record: ClusterRecord): SetStep {
    const message = `The EtcdClusterSet ${set.name} no longer selects context ${record.context}. The cluster runs on until you delete it`;
    return async (manager) => {
      await this.clusters.edit(manager, record, FROM_API);
      const setState = { name: set.name, unselectedAt: new Date().toISOString() };
      await this.note(manager, set, record, setState, { type: 'Warning', reason: 'ContextNotSelected', message });
    };
  }

  private deletionSteps({ set, statuses, unselected }: SetSurvey): SetStep[] {
    const members = [
      ...statuses.map(({ target }) => target),
      ...unselected.map((record) => ({ record, manifest: undefined })),
    ];
    // A cluster that has only the set's label has not joined the set.
    const own = members.flatMap(({ record, manifest }) => (record?.setUid ? [{ record, manifest }] : []));
    if (own.length === 0) return [(manager) => this.dissolve(manager, set)];
    return own.flatMap(({ record, manifest }): SetStep[] => {
      // Each version of the deletion settings is applied once, so that a manual edit of a stuck cluster then stands.
      const revision = fingerprint(manifest && deletionSettings(manifest.spec));
      if (record.deletionRequestedAt && record.setState?.revision === revision) return [];
      const edit = {
        spec: withDeletionSettingsOf(manifest, record),
        deletionRequestedAt: record.deletionRequestedAt ?? new Date(),
      };
      return [
        async (manager) => {
          await this.clusters.edit(manager, record, edit);
          await this.note(manager, set, record, { ...record.setState, name: set.name, revision });
        },
      ];
    });
  }

  private async note(
    manager: EntityManager,
    set: SetRecord,
    record: ClusterRecord,
    setState: SetState,
    event?: NewEvent,
  ): Promise<void> {
    const { uid, namespace, name, context } = record;
    await manager.update<object>(ClusterRecord, uid, { setUid: set.uid, setState });
    if (event) await this.events.record(record, event, manager);
    await this.changes.publish(manager, changeOf('progress', { uid, namespace, name, context, setUid: set.uid }));
  }
}
