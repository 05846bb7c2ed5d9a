import { Column, PrimaryColumn } from 'typeorm';
import type { Labels, Metadata, Origin } from '../resources/metadata.js';

/** The columns that every namespaced kind has. */
export abstract class StoredObject {
  @PrimaryColumn('uuid') uid!: string;
  @Column('text') namespace!: string;
  @Column('text') name!: string;
  @Column('jsonb') labels!: Labels;
  @Column('jsonb') annotations!: Labels;
  @Column('text') origin!: Origin;
  @Column('bigint', { name: 'resource_version' }) resourceVersion!: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

export function presentMetadata(stored: StoredObject): Metadata {
  const { name, namespace, uid, resourceVersion, labels, annotations } = stored;
  return {
    name,
    namespace,
    uid,
    resourceVersion,
    creationTimestamp: stored.createdAt.toISOString(),
    labels,
    annotations,
    managedBy: stored.origin === 'resource' ? 'CustomResource' : undefined,
  };
}
