import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { BackupSpec } from '../../api/backup.js';
import type { StoreAccess } from '../../api/destination.js';
import { qualifiedName } from '../../api/metadata.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../core/inventory/clusters/cluster.store.js';
import { SecretsService } from '../../core/inventory/secrets/secrets.service.js';
import { invalid, problemIf, type FieldProblem } from '../../lib/errors.js';
import { listOf } from '../../lib/words.js';
import { matchClusterUrl } from './source-matching.js';

function urlsOf({ spec, progress, reading }: ClusterRecord): string[] {
  const advertised = reading?.detail.members.flatMap(({ clientURLs }) => clientURLs) ?? [];
  // Every etcd advertises localhost until it is told otherwise.
  const distinctive = advertised.filter((url) => !/\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0):2379\b/.test(url));
  return [...(spec.connection?.endpoints ?? []), ...progress.published.endpoints, ...distinctive];
}

/** Checks backups, schedules and restores against the inventory. `path` is the path of the field being checked. */
@Injectable()
export class BackupChecker {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly secrets: SecretsService,
  ) {}

  /** The cluster that a source refers to, or `undefined` if no cluster of the namespace has that name or address. */
  async findSource(
    manager: EntityManager,
    namespace: string,
    { cluster: name, clusterURL = '' }: BackupSpec['source'],
    path: string,
  ): Promise<ClusterRecord | undefined> {
    if (name) return (await this.clusters.find({ namespace, name }, manager)) ?? undefined;
    const clusters = await this.clusters.all({ namespace }, manager);
    const known = clusters.map((cluster) => ({ cluster, name: cluster.name, urls: urlsOf(cluster) }));
    const matches = matchClusterUrl(clusterURL, known);
    if (matches.length <= 1) return matches[0]?.cluster;
    const message = `Could mean ${listOf(matches.map((match) => match.name))}. Name one in source.cluster.`;
    throw invalid(`${path}.clusterURL`, message);
  }

  /** Returns only warnings: a Secret may be applied later, and is read when it is needed. */
  async missingSecrets(
    manager: EntityManager,
    namespace: string,
    { secretRef, encryption }: StoreAccess,
    path: string,
  ): Promise<FieldProblem[]> {
    const warnings: FieldProblem[] = [];
    const names = { secretRef: secretRef?.name, encryption: encryption?.secretRef.name };
    for (const [field, name] of Object.entries(names)) {
      const missing = name && !(await this.secrets.has(manager, { namespace, name }));
      warnings.push(...problemIf(missing, `${path}.${field}`, `There is no Secret ${namespace}/${name} yet.`));
    }
    return warnings;
  }
}

export function unknownSource(namespace: string, source: BackupSpec['source'], path: string): FieldProblem {
  const { cluster: name, clusterURL } = source;
  if (name) {
    const message = `There is no EtcdCluster ${qualifiedName({ namespace, name })}. Declare or import it in this namespace.`;
    return { path: `${path}.cluster`, message };
  }
  const message = `No cluster in namespace ${namespace} has this address, so the hub dials ${clusterURL} itself, with no credentials.`;
  return { path: `${path}.clusterURL`, message };
}
