import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { selects } from '../../api/cluster-set.js';
import type { ClusterManifest } from '../../api/cluster.js';
import { findCondition } from '../../api/conditions.js';
import type { Context } from '../../api/context.js';
import { qualifiedName, type Labels } from '../../api/metadata.js';
import { presentCluster } from '../../core/inventory/clusters/cluster-view.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { ClustersService } from '../../core/inventory/clusters/clusters.service.js';
import { ContextsService } from '../../core/inventory/contexts/contexts.service.js';
import { Refusal } from '../../lib/errors.js';
import { durationMs } from '../../lib/time.js';
import { rolloutStatusesOf, type RolloutRules, type RolloutTarget, type RolloutTargetStatus } from './rollout.js';
import type { SetRecord } from './set.entity.js';
import { clusterNameIn, renderSetCluster, SET_LABEL, templateRevisionOf } from './template.js';

export interface SetTarget extends RolloutTarget {
  contextLabels: Labels;
  /** `undefined` if the template and its overrides make no valid manifest for this context. */
  manifest?: ClusterManifest;
  record?: ClusterRecord;
  cause?: Refusal;
  /** When the cluster's Ready condition last changed. */
  since?: string;
}

/** A set, compared with the contexts and clusters as they are now. */
export interface SetSurvey {
  set: SetRecord;
  rules: RolloutRules;
  statuses: RolloutTargetStatus<SetTarget>[];
  /** The set's clusters whose context no longer matches the selector. */
  unselected: ClusterRecord[];
}

/** Long enough for a second probe to have failed. */
const DEAD_AFTER_MS = 15_000;

function reachOf({ status: { reachable, unreachableSince } }: Context, now: Date): RolloutTarget['reach'] {
  if (reachable) return 'reachable';
  return unreachableSince && now.getTime() - Date.parse(unreachableSince) > DEAD_AFTER_MS ? 'dead' : 'doubtful';
}

/** A cluster of the HTTP API joins by carrying the set's label, as the clusters released by an earlier set do. */
function isMember(set: SetRecord, { name }: Context, { setUid, origin, labels, context }: ClusterRecord): boolean {
  return context === name && (setUid ? setUid === set.uid : origin === 'api' && labels[SET_LABEL] === set.name);
}

function nameTaken(set: SetRecord, namesake: ClusterRecord): Refusal {
  const message = `There is a cluster ${qualifiedName(namesake)} that this set did not make. To let the set take it over, give it the label ${SET_LABEL}=${set.name}. Or rename the set.`;
  return new Refusal('AlreadyExists', message);
}

function viewOf(
  record: ClusterRecord,
  manifest: ClusterManifest | undefined,
  current: boolean,
  now: Date,
): Pick<SetTarget, 'cluster' | 'since'> {
  const { conditions, providerStatus } = presentCluster(record, now).status;
  const ready = findCondition(conditions, 'Ready');
  const { progress, generation, setState, reading } = record;
  const cluster = {
    current,
    ready: ready?.status === 'True',
    message: ready?.message ?? '',
    blocked: progress.blocked === true && progress.observedGeneration === generation,
    paused: manifest?.spec.paused ?? record.spec.paused,
    deleting: record.deletionRequestedAt !== null,
    startingSince: reading?.detail.everWhole ? undefined : record.createdAt.getTime(),
    deferred: providerStatus.deferred,
    changedAt: setState?.changedAt ? Date.parse(setState.changedAt) : undefined,
    failed: setState?.failed,
  };
  return { cluster, since: ready?.lastTransitionTime };
}

/** Compares a set with its clusters, and writes nothing. The set's status and its steps both come from the result. */
@Injectable()
export class SetSurveyor {
  constructor(
    private readonly contexts: ContextsService,
    private readonly store: ClusterStore,
    private readonly clusters: ClustersService,
  ) {}

  async survey(set: SetRecord, manager: EntityManager): Promise<SetSurvey> {
    const now = new Date();
    const { contextSelector, rollout } = set.spec;
    const selected = (await this.contexts.openTo(set.namespace, manager)).filter(({ labels }) =>
      selects(contextSelector, labels),
    );
    const records = new Map(
      (await this.store.all({ setUid: set.uid }, manager)).map((record) => [record.context, record]),
    );
    const targets: SetTarget[] = [];
    for (const context of selected) {
      const record =
        records.get(context.name) ??
        (await this.store.find({ namespace: set.namespace, name: clusterNameIn(set, context.name) }, manager));
      targets.push(await this.targetFor(set, context, record ?? undefined, manager, now));
      records.delete(context.name);
    }
    const rules = { maxConcurrent: rollout.maxConcurrent, deadlineMs: durationMs(rollout.progressDeadline) };
    const statuses = rolloutStatusesOf(targets, rules, now.getTime());
    return { set, rules, statuses, unselected: [...records.values()] };
  }

  private async targetFor(
    set: SetRecord,
    context: Context,
    namesake: ClusterRecord | undefined,
    manager: EntityManager,
    now: Date,
  ): Promise<SetTarget> {
    const { canarySelector } = set.spec.rollout;
    const record = namesake && isMember(set, context, namesake) ? namesake : undefined;
    const target: SetTarget = {
      context: context.name,
      contextLabels: context.labels,
      canary: canarySelector !== undefined && selects(canarySelector, context.labels),
      reach: reachOf(context, now),
      record,
    };
    let current = false;
    try {
      if (namesake && !record) throw nameTaken(set, namesake);
      const manifest = (target.manifest = renderSetCluster(set, context));
      current = record?.setState?.revision === templateRevisionOf(manifest);
      if (!current) await this.clusters.resolve(manager, manifest, record ?? null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      Object.assign(target, { cause: error, refusal: error.message });
    }
    return record ? { ...target, ...viewOf(record, target.manifest, current, now) } : target;
  }
}
