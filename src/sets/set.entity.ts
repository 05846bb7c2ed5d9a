import { Column, Entity } from 'typeorm';
import { DeclaredObject } from '../database/stored-object.js';
import type { ClusterSetSpec } from '../resources/cluster-set.js';

/** A set stores no status: its status follows from its clusters and the contexts. */
@Entity('cluster_sets')
export class SetRecord extends DeclaredObject {
  @Column('jsonb') spec!: ClusterSetSpec;
}
