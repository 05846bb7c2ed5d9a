import { Column, Entity } from 'typeorm';
import { DeclaredObject } from '../database/stored-object.js';
import type { ClusterSetSpec } from '../resources/cluster-set.js';

/** It has no status of its own to store: that follows from its clusters and the contexts. */
@Entity('cluster_sets')
export class SetRecord extends DeclaredObject {
  @Column('jsonb') spec!: ClusterSetSpec;
}
