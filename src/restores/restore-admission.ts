import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { BackupRecord } from '../backups/backup.entity.js';
import { ClusterStore } from '../clusters/cluster-store.js';
import { ClustersService } from '../clusters/clusters.service.js';
import { SETTINGS, type Settings } from '../config/settings.js';
import { allowsNamespace, ContextRecord } from '../contexts/context.entity.js';
import { FROM_API } from '../database/stored-object.js';
import { ProviderRegistry } from '../providers/provider-registry.js';
import type { ClusterProvider } from '../providers/provider.js';
import type { ClusterManifest } from '../resources/cluster.js';
import { parseManifestOf } from '../resources/manifest.js';
import { API_VERSION } from '../resources/metadata.js';
import { problemIf, refuse, withPaths, type FieldProblem } from '../support/errors.js';
import { refusalOfVersion } from './restore-plan.js';
import type { RestoreRecord } from './restore.entity.js';

type Declared = Pick<RestoreRecord, 'namespace' | 'name' | 'spec' | 'isDrill'>;

const TEMPLATE = 'spec.clusterTemplate';

const NO_VERSION = 'Is required, unless the source is a completed backup. For a URL, etcdhub backup list shows it.';

export const AWAITING_CONTEXT =
  'Names no context, so it waits until exactly one serves the operator. Name one, or give the hub an ETCDHUB_DEFAULT_CONTEXT.';

function inRestoreTerms(error: unknown): never {
  throw withPaths(error, (path) => (path === 'metadata.name' ? `${TEMPLATE}.clusterName` : `${TEMPLATE}.${path}`));
}

/** Checks a restore, and declares the cluster that it will make. Its methods run inside `Inventory.change`. */
@Injectable()
export class RestoreAdmission {
  constructor(
    private readonly clusters: ClustersService,
    private readonly store: ClusterStore,
    private readonly providers: ProviderRegistry,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** Throws a refusal. There is no cluster yet for a restore that has to wait for a context. */
  async admit(
    manager: EntityManager,
    restore: Declared,
    backup: BackupRecord | null,
  ): Promise<{ clusterUid: string | null; warnings: FieldProblem[] }> {
    const manifest = this.manifestFor(restore, backup);
    const { namespace, name } = manifest.metadata;
    const provider = this.providers.find(manifest.spec.provider);
    const warnings = provider ? this.check(provider, restore, manifest, backup) : [];
    if (await this.store.find({ namespace, name }, manager)) {
      const message = `The cluster ${namespace}/${name} exists, and a restore never writes over one. Choose a new name.`;
      throw refuse('AlreadyExists', [{ path: `${TEMPLATE}.clusterName`, message }]);
    }
    try {
      manifest.spec.context ??= this.settings.defaultContext ?? (await this.onlyContext(manager, namespace, provider));
      if (!manifest.spec.context && provider?.operator) {
        // Improbable's own manifest has no place for a context. All the rest can be checked without one.
        this.clusters.admit({ ...manifest, spec: { ...manifest.spec, context: 'any' } }, null);
        return {
          clusterUid: null,
          warnings: [...warnings, { path: `${TEMPLATE}.spec.context`, message: AWAITING_CONTEXT }],
        };
      }
      // A custom resource of its name may take a restored cluster over. A scratch one is for nobody.
      const origin = restore.isDrill ? 'api' : 'released';
      const source = { ...FROM_API, origin, restore: { name: restore.name, seeded: false } } as const;
      await this.clusters.declare(manager, manifest, null, source);
    } catch (error) {
      inRestoreTerms(error);
    }
    return { clusterUid: (await this.clusters.require({ namespace, name }, manager)).uid, warnings };
  }

  private manifestFor(
    { namespace, spec: { clusterTemplate } }: Declared,
    backup: BackupRecord | null,
  ): ClusterManifest {
    const { clusterName: name, metadata, spec } = clusterTemplate;
    const version = spec.version ?? (backup?.phase === 'Completed' ? backup.facts?.etcdVersion : undefined);
    const manifest = { metadata: { ...metadata, namespace, name }, spec: { ...spec, version } };
    try {
      return parseManifestOf('EtcdCluster', { apiVersion: API_VERSION, kind: 'EtcdCluster', ...manifest });
    } catch (error) {
      return inRestoreTerms(error);
    }
  }

  /** Returns the warnings. */
  private check(
    { type, restorer }: ClusterProvider,
    { spec: { source, bumpRevision } }: Declared,
    { spec }: ClusterManifest,
    backup: BackupRecord | null,
  ): FieldProblem[] {
    if (!restorer) {
      const message = `The ${type} provider cannot make a cluster from a snapshot. Restore with the native provider.`;
      throw refuse('Invalid', [{ path: `${TEMPLATE}.spec.provider`, message }]);
    }
    const { compression, encryption = source.encryption } = backup?.spec.destination ?? {};
    const objectURL = backup?.objectUrl ?? source.objectURL ?? '';
    const unfit = restorer.refusalOf?.({ objectURL, packed: compression === 'gzip' || encryption !== undefined });
    const wrongVersion =
      refusalOfVersion(spec.version, backup?.facts?.etcdVersion) ?? restorer.refusalOfVersion?.(spec.version ?? '');
    const obstacle = spec.version && restorer.bumpObstacle(spec);
    const problems = [
      ...problemIf(unfit, 'spec.source', unfit ?? ''),
      ...problemIf(wrongVersion, `${TEMPLATE}.spec.version`, wrongVersion ?? ''),
      ...problemIf(!spec.version, `${TEMPLATE}.spec.version`, NO_VERSION),
      ...problemIf(spec.adopt, `${TEMPLATE}.spec.adopt`, 'A restore makes a new cluster. Remove it.'),
      ...problemIf(spec.paused, `${TEMPLATE}.spec.paused`, 'The restore would never begin. Remove it.'),
      ...problemIf(obstacle && bumpRevision, 'spec.bumpRevision', `The revision cannot be bumped: ${obstacle}.`),
    ];
    if (problems.length > 0) throw refuse('Invalid', problems);
    const unbumped = `The revision will not be bumped: ${obstacle}. Restart whatever watches it, such as a Kubernetes control plane.`;
    return problemIf(obstacle && bumpRevision === undefined, `${TEMPLATE}.spec`, unbumped);
  }

  /** For an operator's provider: the one context of the namespace that serves it. */
  private async onlyContext(
    manager: EntityManager,
    namespace: string,
    provider: ClusterProvider | undefined,
  ): Promise<string | undefined> {
    if (!provider?.operator) return undefined;
    const contexts = await manager.find(ContextRecord, {
      select: { name: true, status: true, allowedNamespaces: true },
    });
    const serving = contexts.filter(
      (one) => allowsNamespace(one, namespace) && one.status.operators.includes(provider.type),
    );
    return serving.length === 1 ? serving[0]?.name : undefined;
  }
}
