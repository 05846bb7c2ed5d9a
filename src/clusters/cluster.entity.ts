import { Column, Entity } from 'typeorm';
import { StoredObject } from '../database/stored-object.js';
import type { Declaration, DeclaredCluster, Published } from '../providers/provider.js';
import type { Phase } from '../resources/cluster-status.js';
import type { ClusterSpec } from '../resources/cluster.js';
import type { Condition } from '../resources/conditions.js';
import type { ReadingRecord } from './reading.entity.js';

/** How far the engine has come. Only the engine writes it. */
export interface Progress {
  phase: Phase;
  /** A chain that has begun and not ended. It is stored first, so that a restarted hub finishes it. */
  chain?: 'create' | 'update' | 'delete';
  /** What was declared when a chain last ended. Nothing until the cluster has been created. */
  applied?: Declaration;
  observedGeneration: number;
  synced?: Condition;
  published: Published;
}

@Entity('clusters')
export class ClusterRecord extends StoredObject {
  /** The UID of the custom resource that it comes from. */
  @Column('text', { name: 'resource_uid', nullable: true }) resourceUid!: string | null;
  @Column('integer') generation!: number;
  @Column('jsonb') spec!: ClusterSpec;
  @Column('timestamptz', { name: 'deletion_requested_at', nullable: true }) deletionRequestedAt!: Date | null;

  // Where it runs. An import has no target namespace, and so claims no name in its context.
  @Column('text') provider!: string;
  @Column('text', { nullable: true }) context!: string | null;
  @Column('text', { name: 'target_namespace', nullable: true }) targetNamespace!: string | null;

  @Column('jsonb') progress!: Progress;

  /** Joined in by the queries that present a cluster. */
  reading?: ReadingRecord | null;
}

export function declarationOf({ name, namespace, labels, annotations, spec }: ClusterRecord): Declaration {
  return { name, namespace, labels, annotations, spec };
}

export function declaredCluster(record: ClusterRecord): DeclaredCluster {
  return { ...declarationOf(record), uid: record.uid };
}
