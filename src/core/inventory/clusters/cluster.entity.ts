import { Column, Entity } from 'typeorm';
import type { ClusterPhase, LastBackup, LastDrill } from '../../../api/cluster-status.js';
import type { ClusterSpec } from '../../../api/cluster.js';
import type { Condition } from '../../../api/conditions.js';
import type { ClusterLineage } from '../../../api/lineage.js';
import { qualifiedName } from '../../../api/metadata.js';
import type { OperationType } from '../../../api/operation.js';
import type { RecoveryWindow } from '../../../api/recovery-window.js';
import type { EngineOrder, MemberProgress } from '../../contract/member-progress.js';
import type { Placement } from '../../contract/placement.js';
import type { Declaration, DeclaredCluster, Published } from '../../contract/provider.js';
import { DeclaredObject } from '../stored-object.js';
import { isSeparate, type OldSidePlacement, type OtherPlacement, type StoredPlacement } from './placement.js';
import type { ReadingRecord } from './reading.entity.js';

export type Chain = 'create' | 'update' | 'delete';

/** The PersistentVolumes that the cluster has had, by name. */
export interface VolumeProgress {
  known: string[];
  /** The volumes that have outlived their claims. */
  unclaimed: string[];
  /** What Kubernetes said when it did not let the hub retain the volumes. */
  refusal?: string;
}

/** The engine's stored state for one cluster. Only the engine writes it, and a move's switch starts it anew. */
export interface ClusterProgress {
  phase: ClusterPhase;
  /** A chain that has begun and not ended. It is stored first, so that a restarted hub finishes it. */
  chain?: Chain;
  /** What was declared when a chain last ended. `undefined` until the cluster has been created. */
  applied?: Declaration;
  /** The hub has begun to take over an existing downstream cluster. */
  adopted?: true;
  /** The hub has decided to create the cluster with no data. This is stored before anything is made. */
  startedEmpty?: true;
  /** `HadData` has blocked a spec without `bootstrap.empty`. If that field appears later, it is the user's consent. */
  awaitsAnswer?: true;
  observedGeneration: number;
  synced?: Condition;
  /** The last pass ended on a problem that will not clear by itself. */
  blocked?: boolean;
  published: Published;
  members?: MemberProgress;
  volumes?: VolumeProgress;
}

/** A cluster's state within its set. Only the set writes it. */
export interface SetState {
  /** The set's name. */
  name: string;
  /** The revision of the set's last declaration for the cluster. `undefined` once its context stops matching. */
  revision?: string;
  /** When the cluster's context stopped matching the set's selector. */
  unselectedAt?: string;
  /** When the unfinished rollout changed the cluster. */
  changedAt?: string;
  /** A change halted the rollout here, and the cluster has not been Ready since. */
  failed?: boolean;
}

/** Where a cluster's data comes from. Only its restore writes it. */
export interface RestoreState {
  /** The EtcdRestore's name. */
  name: string;
  /** Whether the data is in place. Until then, the engine leaves the cluster alone. */
  seeded: boolean;
  /** The cluster has a manifest of its own, so it keeps its spec, and stays if the restore fails. */
  declared?: true;
}

/**
 * Why the database may be behind the cluster. `Unchecked`: the row was loaded from a dump. `Ahead`: downstream has
 * moved on, and is only observed. `Confirmed`: someone has asked the hub to catch up.
 */
export type DatabaseSyncState = 'Unchecked' | 'Ahead' | 'Confirmed';

@Entity('clusters')
export class ClusterRecord extends DeclaredObject {
  /** The spec that runs. */
  @Column('jsonb') spec!: ClusterSpec;
  /** The spec that users declared and see. `null` unless a move has made it differ from `spec`. */
  @Column('jsonb', { name: 'declared_spec', nullable: true }) declaredSpec!: ClusterSpec | null;
  @Column('uuid', { name: 'set_uid', nullable: true }) setUid!: string | null;
  @Column('jsonb', { name: 'set_state', nullable: true }) setState!: SetState | null;

  // The home placement. An import has no target namespace, and so claims no name in its context.
  @Column('text') provider!: string;
  @Column('text', { nullable: true }) context!: string | null;
  @Column('text', { name: 'target_namespace', nullable: true }) targetNamespace!: string | null;

  @Column('jsonb') progress!: ClusterProgress;
  @Column('jsonb', { nullable: true }) restore!: RestoreState | null;
  @Column('jsonb', { nullable: true }) operation!: (EngineOrder & { id: string; type: OperationType }) | null;
  @Column('jsonb', { name: 'last_backup', nullable: true }) lastBackup!: LastBackup | null;
  @Column('jsonb', { name: 'last_drill', nullable: true }) lastDrill?: LastDrill | null;
  /** `null` while the cluster is on its first lineage. Read it with `lineageOf`. */
  @Column('jsonb', { nullable: true }) lineage?: ClusterLineage | null;

  /** A counter that rises with each downstream change, and is written downstream too. See `StaleDatabaseGuard`. */
  @Column('integer') mark!: number;
  /** Identifies the state for which `mark` was last raised. */
  @Column('text', { name: 'marked_state', nullable: true }) markedState!: string | null;
  /** `null` unless the database may be behind the cluster. */
  @Column('text', { nullable: true }) standing!: DatabaseSyncState | null;

  /** Joined in by the queries that present a cluster. */
  reading?: ReadingRecord | null;
  /** Joined in by `ClusterStore`'s reads. */
  placements!: StoredPlacement[];
  /** Joined in by `ClusterStore`'s reads. */
  recoveryWindows?: RecoveryWindow[] | null;

  get home(): Placement {
    const id = this.placements.find(({ role }) => role === 'Home')?.id ?? '';
    return { id, role: 'Home', spec: this.spec };
  }

  /** The placement that a move is making, or has left. */
  get other(): OtherPlacement | undefined {
    return this.placements.find(
      (placement) => placement.role === 'Target' || placement.role === 'Bridged' || placement.role === 'Source',
    );
  }

  /** The further contexts that `spec.spread` names, or has named and the hub has yet to clear. */
  get spreadPlacements(): Placement[] {
    const rows = this.placements.filter((placement) => placement.role === 'Spread');
    return rows
      .sort((a, b) => a.spec.context.localeCompare(b.spec.context))
      .map(({ id, role, spec }) => ({ id, role, spec: { ...this.spec, ...spec } }));
  }

  /** Oldest first. */
  get oldSides(): OldSidePlacement[] {
    const sides = this.placements.filter((placement) => placement.role === 'OldSide');
    return sides.sort((a, b) => a.since.localeCompare(b.since) || a.id.localeCompare(b.id));
  }
}

export function declarationOf({ name, namespace, labels, annotations, spec }: ClusterRecord): Declaration {
  return { name, namespace, labels, annotations, spec };
}

export function isDatabaseBehind({ standing }: ClusterRecord): boolean {
  return standing === 'Ahead' || standing === 'Confirmed';
}

/** Whether anything downstream is the cluster's, or is about to be. */
export function hasBegun({ progress: { applied, adopted, startedEmpty, published } }: ClusterRecord): boolean {
  return Boolean(applied ?? adopted ?? startedEmpty) || published.endpoints.length > 0;
}

export function isNewlyRestored({ restore, progress }: ClusterRecord): boolean {
  return restore !== null && !progress.applied;
}

export function declaredCluster(record: ClusterRecord): DeclaredCluster {
  const { uid, resourceUid } = record;
  const adopts = record.spec.adopt === true || isNewlyRestored(record);
  return { ...declarationOf(record), uid, resourceUid: resourceUid ?? undefined, adopts };
}

type PlacementColumns = Pick<ClusterRecord, 'spec' | 'provider' | 'context' | 'targetNamespace'>;

export function placementColumns(spec: ClusterSpec): PlacementColumns {
  const { provider, context = null, targetNamespace = null } = spec;
  return { spec, provider, context, targetNamespace };
}

/** The placements that have members of the etcd at `placement`. */
export function placementsOfEtcd(record: ClusterRecord, placement: Placement = record.home): Placement[] {
  if (isSeparate(placement)) return [placement];
  return [record.home, ...record.spreadPlacements, ...record.placements.filter((one) => one.role === 'Bridged')];
}

/** Whether a move by snapshot has stopped the cluster's writes, and has yet to allow them again. */
export function areWritesStopped({ other }: ClusterRecord): boolean {
  return other?.role !== 'Bridged' && other?.stoppedAt !== undefined;
}

export function describeDatabaseBehind(cluster: ClusterRecord): string {
  return (
    "The cluster was changed or deleted after this database's copy of it was made, so the hub only observes it. " +
    `Bring the spec up to date, and run: etcdhub confirm ${qualifiedName(cluster)}`
  );
}
