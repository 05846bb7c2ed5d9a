import { randomUUID } from 'node:crypto';
import { Column, PrimaryColumn, type EntityManager } from 'typeorm';
import type { Labels, Metadata, Origin } from '../../api/metadata.js';
import { sameJson } from '../../lib/json.js';
import { nextResourceVersion } from '../../platform/database/inventory.js';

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

/** The columns of a kind that has a spec, and may come from a custom resource. */
export abstract class DeclaredObject extends StoredObject {
  @Column('text', { name: 'resource_uid', nullable: true }) resourceUid!: string | null;
  /** The name of that resource's CRD. */
  @Column('text', { name: 'resource_kind', nullable: true }) resourceKind!: string | null;
  @Column('integer') generation!: number;
  @Column('timestamptz', { name: 'deletion_requested_at', nullable: true }) deletionRequestedAt!: Date | null;
  abstract spec: object;
}

/** Who declared an object. */
export type DeclarationSource = Pick<DeclaredObject, 'origin' | 'resourceUid' | 'resourceKind'>;
export type Edit<Stored extends DeclaredObject> = Partial<
  DeclarationSource & Pick<Stored, 'spec' | 'labels' | 'annotations' | 'deletionRequestedAt'>
>;

export const FROM_API: DeclarationSource = { origin: 'api', resourceUid: null, resourceKind: null };

const MANAGERS: Partial<Record<Origin, string>> = {
  resource: 'CustomResource',
  set: 'EtcdClusterSet',
  policy: 'EtcdBackupPolicy',
};

export function presentMetadata(stored: StoredObject): Metadata {
  const { name, namespace, uid, resourceVersion, labels, annotations } = stored;
  const [creationTimestamp, managedBy] = [stored.createdAt.toISOString(), MANAGERS[stored.origin]];
  return { name, namespace, uid, resourceVersion, creationTimestamp, labels, annotations, managedBy };
}

export function presentDeclaredMetadata(stored: DeclaredObject): Metadata {
  const { generation, deletionRequestedAt, origin, resourceKind } = stored;
  const managedIn = (origin === 'resource' && resourceKind) || undefined;
  return { ...presentMetadata(stored), managedIn, generation, deletionTimestamp: deletionRequestedAt?.toISOString() };
}

export async function newColumns(
  manager: EntityManager,
  { namespace, name, labels, annotations }: Metadata,
  { origin, resourceUid, resourceKind }: DeclarationSource,
): Promise<Omit<DeclaredObject, 'spec'>> {
  const state = { resourceVersion: await nextResourceVersion(manager), generation: 1, deletionRequestedAt: null };
  const identity = { uid: randomUUID(), namespace, name, createdAt: new Date() };
  return { ...identity, labels, annotations, origin, resourceUid, resourceKind, ...state };
}

/** The columns to store for an edit. The generation rises only with a new spec or a request to delete. */
export async function editedColumns<Stored extends DeclaredObject>(
  manager: EntityManager,
  stored: Pick<Stored, 'spec' | 'generation'>,
  edit: Edit<Stored>,
): Promise<object> {
  const needsAction = edit.deletionRequestedAt !== undefined || !sameJson(edit.spec ?? stored.spec, stored.spec);
  const generation = stored.generation + (needsAction ? 1 : 0);
  return { ...edit, generation, resourceVersion: await nextResourceVersion(manager) };
}
