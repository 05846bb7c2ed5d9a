import { Column, Entity } from 'typeorm';
import type { ClusterSetSpec } from '../../api/cluster-set.js';
import { DeclaredObject } from '../../core/inventory/stored-object.js';

/** A set stores no status: its status follows from its clusters and the contexts. */
@Entity('cluster_sets')
export class SetRecord extends DeclaredObject {
  @Column('jsonb') spec!: ClusterSetSpec;
}
