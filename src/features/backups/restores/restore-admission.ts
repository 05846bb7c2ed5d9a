import { Inject, Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ClusterManifest, ClusterSpec } from '../../../api/cluster.js';
import { parseManifestOf } from '../../../api/manifest.js';
import { API_VERSION, qualifiedName, type ObjectName } from '../../../api/metadata.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import type { ClusterProvider } from '../../../core/contract/provider.js';
import { refusalOfVersion } from '../../../core/contract/seed.js';
import { ClusterRecord, hasBegun } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClustersService } from '../../../core/inventory/clusters/clusters.service.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { loginOf } from '../../../core/inventory/clusters/logins.js';
import { allowsNamespace, ContextRecord } from '../../../core/inventory/contexts/context.entity.js';
import { SecretsService } from '../../../core/inventory/secrets/secrets.service.js';
import { FROM_API } from '../../../core/inventory/stored-object.js';
import { invalid, problemIf, refuse, withPaths, type FieldProblem } from '../../../lib/errors.js';
import { valueAt } from '../../../lib/json.js';
import { SETTINGS, type Settings } from '../../../platform/config/settings.js';
import type { BackupRecord } from '../backup.entity.js';
import { checkBorrowedPrivileges, inheritedFrom, podIn } from './inheritance.js';
import type { RestoreRecord } from './restore.entity.js';
import { checkRoomFor, sizedFor } from './sizing.js';

export type DeclaredRestore = Pick<RestoreRecord, 'namespace' | 'name' | 'spec' | 'isDrill' | 'origin' | 'createdAt'>;

/** What is known beforehand of a restore's data: a backup's own, or for a point of a log that of its base. */
export type KnownSource = Pick<BackupRecord, 'namespace' | 'source' | 'clusterUid' | 'facts'>;

/** A restore under check. Nothing is known of an object that is named by its URL. */
interface Candidate extends DeclaredRestore {
  known: KnownSource | null;
}

interface Admitted {
  /** `null` if the restore has to wait for a context, or for its name to be free. */
  clusterUid: string | null;
  warnings: FieldProblem[];
}

const TEMPLATE = 'spec.clusterTemplate';

const NO_VERSION =
  'Is required, unless the source is a completed backup or a cluster. For a URL, etcdhub backup list shows it.';

export const AWAITING_CONTEXT =
  'Names no context, so it waits until exactly one serves the operator. Name one, or give the hub an ETCDHUB_DEFAULT_CONTEXT.';

export const ALREADY_EXISTS = 'AlreadyExists';

export function alreadyExists(cluster: ObjectName): string {
  return `The cluster ${qualifiedName(cluster)} exists, and a restore never writes over one. Choose a new name.`;
}

/** Whether the cluster is declared, but nothing has been created for it yet. */
function awaitsData(cluster: ClusterRecord): boolean {
  const { restore, deletionRequestedAt, targetNamespace, spec } = cluster;
  return !hasBegun(cluster) && !restore && !deletionRequestedAt && targetNamespace !== null && !spec.adopt;
}

/** The cluster's resource may just have come before the restore's. The worker proves the cluster empty first. */
function mayBeReplaced(cluster: ClusterRecord, { origin, spec: { clusterTemplate } }: DeclaredRestore): boolean {
  const { progress, reading, spec, deletionRequestedAt } = cluster;
  const hadOtherData =
    progress.adopted ?? cluster.restore ?? cluster.other ?? spec.bootstrap ?? progress.volumes?.unclaimed[0];
  const isUnwritten = (reading?.detail.lastQuorum?.revision ?? 1) <= 1 && progress.startedEmpty && !hadOtherData;
  const isOfResource = cluster.origin === (deletionRequestedAt ? 'released' : 'resource');
  return origin === 'resource' && isOfResource && !!isUnwritten && spec.provider === clusterTemplate.spec.provider;
}

/** The template must name the target namespace, since its author's rights were checked for the one that it names. */
function checkSamePlace(cluster: ClusterRecord, { namespace, spec }: DeclaredRestore): FieldProblem[] {
  const { provider, context = cluster.context, targetNamespace = namespace } = spec.clusterTemplate.spec;
  return Object.entries({ provider, context, targetNamespace }).flatMap(([field, asked]) => {
    const declared = valueAt(cluster.spec, [field]);
    const message = `The cluster ${qualifiedName(cluster)} is declared with ${String(declared)}. Say the same, or delete it first.`;
    return problemIf(asked !== declared, `${TEMPLATE}.spec.${field}`, message);
  });
}

function inRestoreTerms(error: unknown): never {
  throw withPaths(error, (path) => (path === 'metadata.name' ? `${TEMPLATE}.clusterName` : `${TEMPLATE}.${path}`));
}

/** Checks a restore, and declares the cluster that it will make. Its methods run inside `Inventory.change`. */
@Injectable()
export class RestoreAdmission {
  constructor(
    private readonly clusters: ClustersService,
    private readonly providers: ProviderRegistry,
    private readonly formerClusters: FormerClusterStore,
    private readonly secrets: SecretsService,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  /** The cluster that has the template's name, if any. Throws a refusal unless the restore may fill or replace it. */
  async namesakeOf(manager: EntityManager, restore: DeclaredRestore): Promise<ClusterRecord | null> {
    const name = { namespace: restore.namespace, name: restore.spec.clusterTemplate.clusterName };
    // Until this commits, the engine cannot note that it starts the cluster empty.
    await this.clusters.store.lock(manager, name);
    const cluster = await this.clusters.store.find(name, manager);
    if (!cluster || awaitsData(cluster) || mayBeReplaced(cluster, restore)) return cluster;
    throw refuse(ALREADY_EXISTS, [{ path: `${TEMPLATE}.clusterName`, message: alreadyExists(name) }]);
  }

  /** Throws a refusal. */
  async admit(manager: EntityManager, restore: Candidate, namesake: ClusterRecord | null): Promise<Admitted> {
    if (namesake && awaitsData(namesake)) return this.admitInto(manager, restore, namesake);
    const manifest = await this.manifestFor(manager, restore);
    const { namespace, name } = manifest.metadata;
    const provider = this.providers.find(manifest.spec.provider);
    const warnings = provider ? this.check(provider, restore, manifest.spec) : [];
    try {
      manifest.spec.context ??= this.settings.defaultContext ?? (await this.onlyContext(manager, namespace, provider));
      if (namesake) {
        this.clusters.admit(manifest, null);
        return { clusterUid: null, warnings };
      }
      if (!manifest.spec.context && provider?.operator) {
        // Improbable's own manifest has no place for a context. All the rest can be checked without one.
        this.clusters.admit({ ...manifest, spec: { ...manifest.spec, context: 'any' } }, null);
        warnings.push({ path: `${TEMPLATE}.spec.context`, message: AWAITING_CONTEXT });
        return { clusterUid: null, warnings };
      }
      // A custom resource of the same name may take over a restored cluster, but never a drill's scratch cluster.
      const origin = restore.isDrill ? 'api' : 'released';
      const source = { ...FROM_API, origin, restore: { name: restore.name, seeded: false } } as const;
      await this.clusters.declare(manager, manifest, null, source);
    } catch (error) {
      inRestoreTerms(error);
    }
    return { clusterUid: (await this.clusters.store.require({ namespace, name }, manager)).uid, warnings };
  }

  /** Gives the data to a cluster that has a manifest of its own. */
  private async admitInto(manager: EntityManager, restore: Candidate, cluster: ClusterRecord): Promise<Admitted> {
    const elsewhere = checkSamePlace(cluster, restore);
    if (elsewhere.length > 0) throw refuse('Invalid', elsewhere);
    const warnings = this.check(this.providers.get(cluster.provider), restore, cluster.spec, false);
    const link = { name: restore.name, seeded: false, declared: true } as const;
    await this.clusters.store.note(manager, cluster, { restore: link });
    const message = `The cluster ${qualifiedName(cluster)} is declared already, so it keeps its own spec.`;
    return { clusterUid: cluster.uid, warnings: [...warnings, { path: `${TEMPLATE}.spec`, message }] };
  }

  private async manifestFor(manager: EntityManager, restore: Candidate): Promise<ClusterManifest> {
    const { clusterName: name, metadata } = restore.spec.clusterTemplate;
    const spec = await this.completedSpec(manager, restore);
    const manifest = { metadata: { ...metadata, namespace: restore.namespace, name }, spec };
    try {
      return parseManifestOf('EtcdCluster', { apiVersion: API_VERSION, kind: 'EtcdCluster', ...manifest });
    } catch (error) {
      return inRestoreTerms(error);
    }
  }

  /** Fills in what a restore's template leaves open, from the backup and from the cluster that it was taken of. */
  private async completedSpec(manager: EntityManager, restore: Candidate): Promise<ClusterSpec> {
    const { known, isDrill } = restore;
    const template = restore.spec.clusterTemplate.spec;
    const facts = known?.facts;
    const version = template.version ?? facts?.etcdVersion;
    const source = known && (await this.sourceSpec(manager, known));
    const { context = this.settings.defaultContext, targetNamespace = restore.namespace, spread } = template;
    const fields = this.providers.find(template.provider)?.supports.fields ?? [];
    // A scratch cluster's certificate is its login, and the password may have changed since the snapshot.
    const login =
      source && !isDrill
        ? await loginOf(this.secrets, { namespace: restore.namespace, name: known.source, spec: source })
        : undefined;
    const inherited = source && {
      ...inheritedFrom(
        { ...source, pod: podIn({ context, spread, targetNamespace }, source) },
        version,
        fields,
        isDrill,
      ),
      auth: login && { ...login, enabled: login.enabled && (fields.includes('auth') || undefined) },
    };
    const given = Object.fromEntries(Object.entries(template).filter(([, value]) => value !== undefined));
    const spec = { ...template, ...inherited, ...given, version };
    return facts ? sizedFor(facts.snapshotSizeBytes, spec, template) : spec;
  }

  private async sourceSpec(manager: EntityManager, known: KnownSource): Promise<ClusterSpec | undefined> {
    const { namespace, source: name, clusterUid: uid } = known;
    if (!uid) return undefined;
    const running = await this.clusters.store.find({ uid }, manager);
    const former = running ? null : await this.formerClusters.find({ namespace, name }, manager);
    return running?.spec ?? ((former?.clusterUid === uid && former.spec) || undefined);
  }

  /** Throws a refusal, or returns the warnings. */
  private check(
    { type, restorer, alternatives }: ClusterProvider,
    restore: Candidate,
    spec: ClusterSpec,
    usesTemplate = true,
  ): FieldProblem[] {
    const { known } = restore;
    const { source, bumpRevision } = restore.spec;
    if (!restorer) {
      const message = `The ${type} provider cannot make a cluster from a snapshot. ${alternatives?.restore ?? 'Restore with the native provider.'}`;
      throw invalid(`${TEMPLATE}.spec.provider`, message);
    }
    const wrongVersion = refusalOfVersion(spec.version, known?.facts?.etcdVersion);
    const obstacle = spec.version && restorer.bumpObstacle(spec);
    const problems = [
      ...checkBorrowedPrivileges(restore.spec, spec, usesTemplate),
      ...problemIf(wrongVersion, `${TEMPLATE}.spec.version`, wrongVersion ?? ''),
      ...problemIf(!spec.version, `${TEMPLATE}.spec.version`, NO_VERSION),
      ...problemIf(spec.adopt, `${TEMPLATE}.spec.adopt`, 'A restore makes a new cluster. Remove it.'),
      ...problemIf(spec.paused, `${TEMPLATE}.spec.paused`, 'The restore would never begin. Remove it.'),
      ...problemIf(obstacle && bumpRevision, 'spec.bumpRevision', `The revision cannot be bumped: ${obstacle}.`),
    ];
    const sizeProblems =
      // A point may be much smaller than its base, since it has no history.
      known?.facts && !source.cluster ? checkRoomFor(known.facts.snapshotSizeBytes, spec) : [];
    problems.push(...sizeProblems.map(({ path, message }) => ({ path: `${TEMPLATE}.${path}`, message })));
    if (problems.length > 0) throw refuse('Invalid', problems);
    const unbumped = `The revision will not be bumped: ${obstacle}. Restart whatever watches it, such as a Kubernetes control plane.`;
    return problemIf(obstacle && bumpRevision === undefined, `${TEMPLATE}.spec`, unbumped);
  }

  /** For an operator's provider: the context that serves the operator, if the namespace has exactly one. */
  private async onlyContext(
    manager: EntityManager,
    namespace: string,
    provider: ClusterProvider | undefined,
  ): Promise<string | undefined> {
    if (!provider?.operator) return undefined;
    const select = { name: true, status: true, allowedNamespaces: true };
    const contexts = await manager.find(ContextRecord, { select });
    const serving = contexts.filter(
      (one) => allowsNamespace(one, namespace) && one.status.operators.includes(provider.type),
    );
    return serving.length === 1 ? serving[0]?.name : undefined;
  }
}
