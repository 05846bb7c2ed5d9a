import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('events')
export class EventRecord {
  @PrimaryColumn('bigint') id!: string;
  @Column('uuid', { name: 'subject_uid' }) subjectUid!: string;
  @Column('text') type!: 'Normal' | 'Warning';
  @Column('text') reason!: string;
  @Column('text') message!: string;
  @Column('timestamptz') time!: Date;
  /** The event has been sent to Kubernetes, or is not meant to be sent. */
  @Column('boolean') published!: boolean;
}
