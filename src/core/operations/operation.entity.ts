import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';
import type { WorkProgress } from '../../api/backup.js';
import type { OperationPhase, OperationRequest, OperationStep, OperationType } from '../../api/operation.js';
import type { JsonObject } from '../../lib/json.js';

export interface StoredStep extends OperationStep {
  /** The engine changes nothing during this step. */
  exclusive?: boolean;
  /** Cancelling does not wait for this step's call to end. */
  interruptible?: boolean;
  /** Writes are stopped until this step is done, so `spec.paused` does not hold it up. */
  urgent?: boolean;
  /** The step's checkpoint: what the procedure must still know after a crash. Users do not see it. */
  memo: JsonObject;
}

/** How an operation ends. The outcome is stored first, and stays the same while unfinished work is undone. */
export interface Outcome {
  phase: Extract<OperationPhase, 'Completed' | 'Failed' | 'Cancelled'>;
  reason: string;
  message: string;
}

@Entity('operations')
export class OperationRecord {
  /** Orders the rows. Users know an operation by its `uid`. */
  @PrimaryGeneratedColumn('identity', { type: 'bigint', generatedIdentity: 'ALWAYS' }) id!: string;
  @Column('uuid') uid!: string;
  @Column('uuid', { name: 'cluster_uid' }) clusterUid!: string;
  @Column('text') namespace!: string;
  @Column('text', { name: 'cluster_name' }) clusterName!: string;
  /** The cluster's generation when the operation began. */
  @Column('integer') generation!: number;
  @Column('text') type!: OperationType;
  @Column('jsonb') request!: OperationRequest;
  @Column('boolean') automatic!: boolean;
  @Column('text') phase!: OperationPhase;
  @Column('jsonb') warnings!: string[];
  @Column('jsonb') steps!: StoredStep[];
  @Column('text') message!: string;
  @Column('jsonb', { nullable: true }) outcome!: Outcome | null;
  @Column('jsonb', { nullable: true }) progress!: WorkProgress | null;
  @Column('boolean', { name: 'cancel_requested' }) cancelRequested!: boolean;
  /** The operation may go past its `Pause` step. */
  @Column('boolean') resumed!: boolean;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('timestamptz', { name: 'completed_at', nullable: true }) completedAt!: Date | null;
}

export function currentStepOf({ steps }: OperationRecord): StoredStep | undefined {
  return steps.find(({ phase }) => phase !== 'Completed');
}

/** The action of a step that ends only when the operation is resumed. */
export const PAUSE = 'Pause';

/** The reason of an operation that failed to let a dead member be replaced. */
export const GAVE_WAY = 'GaveWay';
