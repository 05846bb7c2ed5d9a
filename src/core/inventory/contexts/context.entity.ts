import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ContextStatus } from '../../../api/context.js';
import type { Labels, ObjectName, Origin } from '../../../api/metadata.js';

/** One version of a Secret in the hub cluster. */
export interface SecretVersion extends ObjectName {
  uid: string;
  resourceVersion: string;
}

@Entity('contexts')
export class ContextRecord {
  @PrimaryColumn('text') name!: string;
  @Column('text') server!: string;
  @Column('jsonb') labels!: Labels;
  @Column('text', { name: 'allowed_namespaces', array: true, nullable: true }) allowedNamespaces!: string[] | null;
  @Column('bytea', { name: 'sealed_kubeconfig' }) sealedKubeconfig!: Buffer;
  /** Changes with the kubeconfig. Connections are rebuilt when it changes. */
  @Column('bigint', { name: 'kubeconfig_version' }) kubeconfigVersion!: string;
  /** The UID of kube-system, which tells one Kubernetes cluster from another whatever its address. */
  @Column('text', { nullable: true }) identity!: string | null;
  @Column('text') origin!: Exclude<Origin, 'set'>;
  /** The version of the declaring Secret that was last accepted. `null` unless the origin is `resource`. */
  @Column('jsonb', { nullable: true }) secret!: SecretVersion | null;
  @Column('jsonb') status!: ContextStatus;
  @Column('timestamptz', { name: 'stale_at', nullable: true }) staleAt!: Date | null;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

/** The associated data that binds a sealed kubeconfig to its context. */
export function kubeconfigSealLabel(name: string): string {
  return `context ${name}`;
}

export function allowsNamespace(
  { allowedNamespaces }: Pick<ContextRecord, 'allowedNamespaces'>,
  namespace: string,
): boolean {
  return allowedNamespaces === null || allowedNamespaces.includes(namespace);
}
