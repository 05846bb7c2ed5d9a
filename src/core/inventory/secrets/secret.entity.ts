import { Column, Entity } from 'typeorm';
import { StoredObject } from '../stored-object.js';

@Entity('secrets')
export class SecretRecord extends StoredObject {
  @Column('text') type!: string;
  @Column('boolean') immutable!: boolean;
  @Column('text', { array: true }) keys!: string[];
  @Column('bytea', { name: 'sealed_data' }) sealedData!: Buffer;
}
