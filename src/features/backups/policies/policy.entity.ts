import { Column, Entity } from 'typeorm';
import type { PolicySpec, PolicyStatus } from '../../../api/backup-policy.js';
import { DeclaredObject } from '../../../core/inventory/stored-object.js';

export type Coverage = Omit<PolicyStatus, 'conditions'> & { changedAt: string };

@Entity('backup_policies')
export class PolicyRecord extends DeclaredObject {
  @Column('jsonb') spec!: PolicySpec;
  /** What the last pass found. `null` before the first. */
  @Column('jsonb', { nullable: true }) coverage!: Coverage | null;
}
