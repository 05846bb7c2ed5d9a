import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity('audit')
export class AuditRecord {
  @PrimaryGeneratedColumn('identity', { type: 'bigint', generatedIdentity: 'ALWAYS' }) id!: string;
  @Column('timestamptz') time!: Date;
  @Column('text') actor!: string;
  @Column('text', { nullable: true }) address!: string | null;
  @Column('text') action!: string;
  @Column('text', { nullable: true }) kind!: string | null;
  @Column('text', { nullable: true }) namespace!: string | null;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text', { nullable: true }) detail!: string | null;
  @Column('text') outcome!: string;
}
