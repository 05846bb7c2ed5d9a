import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { InspectionType } from '../resources/inspection-settings.js';
import type { Severity } from '../resources/severity.js';
import type { JsonObject } from '../support/json.js';

/** The latest result of one inspection of one cluster. */
@Entity('findings')
export class FindingRecord {
  @PrimaryColumn('uuid', { name: 'cluster_uid' }) clusterUid!: string;
  @PrimaryColumn('text') type!: InspectionType;
  @Column('text') severity!: Severity;
  /** The last one that was not unknown. Failing to look clears nothing. */
  @Column('text', { name: 'known_severity', nullable: true }) knownSeverity!: Severity | null;
  @Column('text') message!: string;
  @Column('text') remedy!: string;
  /** The IDs of those at fault, as last known. */
  @Column('jsonb') members!: string[];
  @Column('jsonb', { nullable: true }) details!: JsonObject | null;
  /** The stored runs that came to no verdict. */
  @Column('integer') failures!: number;
  @Column('timestamptz') since!: Date;
  /** When it became a warning or critical, whichever came first. Only ok ends that. */
  @Column('timestamptz', { name: 'unwell_since', nullable: true }) unwellSince!: Date | null;
  /** Of the run that was stored. One that changes nothing may not be. */
  @Column('timestamptz', { name: 'checked_at' }) checkedAt!: Date;
}
