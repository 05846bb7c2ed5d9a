import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { InspectionType } from '../../api/inspection-settings.js';
import type { Severity } from '../../api/severity.js';
import type { JsonObject } from '../../lib/json.js';

/** The latest result of one inspection of one cluster. */
@Entity('findings')
export class FindingRecord {
  @PrimaryColumn('uuid', { name: 'cluster_uid' }) clusterUid!: string;
  @PrimaryColumn('text') type!: InspectionType;
  @Column('text') severity!: Severity;
  /** The last severity that was not `unknown`. An inspection that fails to run clears nothing. */
  @Column('text', { name: 'known_severity', nullable: true }) knownSeverity!: Severity | null;
  @Column('text') message!: string;
  @Column('text') remedy!: string;
  /** The IDs of the members at fault, as last known. */
  @Column('jsonb') members!: string[];
  @Column('jsonb', { nullable: true }) details!: JsonObject | null;
  /** The number of stored runs whose severity was `unknown`. */
  @Column('integer') failures!: number;
  @Column('timestamptz') since!: Date;
  /** When the severity first became `warning` or `critical`. Only `ok` resets it. */
  @Column('timestamptz', { name: 'unwell_since', nullable: true }) unwellSince!: Date | null;
  /** The time of the last stored run. A run that changes nothing may not be stored. */
  @Column('timestamptz', { name: 'checked_at' }) checkedAt!: Date;
}
