import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '../../api/access.js';

@Entity('tokens')
export class TokenRecord {
  @PrimaryColumn('text') name!: string;
  /** SHA-256. A token is 256 random bits, so a slow hash would add nothing. */
  @Column('bytea') digest!: Buffer;
  @Column('text') role!: Role;
  @Column('text', { array: true, nullable: true }) namespaces!: string[] | null;
  @Column('boolean', { name: 'read_keys' }) readKeys!: boolean;
  @Column('text', { name: 'created_by' }) createdBy!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
  @Column('timestamptz', { name: 'expires_at' }) expiresAt!: Date;
  @Column('timestamptz', { name: 'last_used_at', nullable: true }) lastUsedAt!: Date | null;
}
