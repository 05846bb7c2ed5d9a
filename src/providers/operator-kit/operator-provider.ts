import type { ObjectChange } from '../../api/apply-result.js';
import type { ClusterSpec } from '../../api/cluster.js';
import { decodeSecretData } from '../../api/secret.js';
import { compareVersions } from '../../api/version.js';
import { credentialsFromSecret } from '../../clients/etcd/credentials.js';
import { ConnectionError } from '../../clients/etcd/errors.js';
import type { Observation } from '../../clients/etcd/survey.js';
import { KubeError } from '../../clients/kube/errors.js';
import {
  describeObject,
  resourceName,
  SECRET,
  selectorOf,
  type Kind,
  type ObjectReference,
} from '../../clients/kube/objects.js';
import { NotOwnedError, type Desired } from '../../clients/kube/owned-objects.js';
import type { ProviderSupport, RunningCluster } from '../../core/contract/admission.js';
import type { DiscoveredCluster, ExistingCluster } from '../../core/contract/existing.js';
import { blocked, done, RequeueError, wait, type HookResult } from '../../core/contract/hook-result.js';
import type {
  ClusterProvider,
  ClusterScope,
  ContextScope,
  Declaration,
  DeclaredCluster,
  DiscoveryScope,
  EtcdAccess,
  HookScope,
  ProviderReport,
  Published,
} from '../../core/contract/provider.js';
import { problemIf, type FieldProblem } from '../../lib/errors.js';
import { sameJson } from '../../lib/json.js';
import { listOf } from '../../lib/words.js';
import {
  checkManaged,
  checkNotExposed,
  checkOperatorCanLogIn,
  checkStorageAndTlsKept,
  checkUpgradePath,
} from './checks.js';
import { withDefaultRequests } from './default-requests.js';
import {
  deferredBy,
  deferredFields,
  describeDeferral,
  forgetRunningSpecs,
  noteRunningSpecs,
} from './deferred-changes.js';
import { describeKeptFields, stillKept, withKeptFields } from './kept-fields.js';
import { CLIENT_PORT, managedSpecOf, referenceTo } from './managed-spec.js';
import { adoptionMismatch, refuseMismatches } from './mismatches.js';
import {
  adoptResource,
  compareEssentials,
  discoveredClusterOf,
  readKeptFields,
  specOfResource,
  writeKeptFields,
} from './operator-adoption.js';
import { OperatorDeletion } from './operator-deletion.js';
import { versionReached } from './operator-status.js';
import { fetchClaims, isLeftBehind, type ContextFacts, type OperatorResource } from './operator.js';
import { adoptClaims, blockedByRetainedData, discoverRetained, nothingToAdopt, retainedSize } from './retained-data.js';

/** The hooks of a provider that declares each cluster to an operator, as one resource of the same name. */
export abstract class OperatorProvider<Resource extends OperatorResource>
  extends OperatorDeletion<Resource>
  implements ClusterProvider
{
  abstract readonly type: string;
  abstract readonly description: string;
  abstract readonly supports: ProviderSupport;
  readonly watches: Kind[] = [this.operator];

  /** What this operator would refuse, ignore or get wrong, beyond what `validate` checks for every operator. */
  protected abstract check(declaration: Declaration): FieldProblem[];
  /** The same for an edit. A problem with the version takes the place of the usual check of the upgrade path. */
  protected checkChange?(stored: ClusterSpec, next: ClusterSpec, running: RunningCluster | undefined): FieldProblem[];

  /** The operator's view of the cluster. `live` is `undefined` unless the resource exists and is the cluster's. */
  protected abstract report(
    scope: ClusterScope,
    live: Resource | undefined,
    observation: Observation,
  ): Promise<ProviderReport>;

  /** What the translation needs from the context. Once a fact is published, it must be read from `scope.published`. */
  protected resolveFacts(_scope: ClusterScope): Promise<ContextFacts> {
    return Promise.resolve({});
  }

  /** The cluster's other objects. They are made before the resource. */
  protected companionObjects?(scope: ClusterScope): Promise<Desired[]>;

  withDefaults(declaration: Declaration): ClusterSpec {
    return managedSpecOf(declaration);
  }

  validate(declaration: Declaration): FieldProblem[] {
    const { spec } = declaration;
    return [
      ...checkManaged(declaration),
      ...checkNotExposed(spec),
      ...checkOperatorCanLogIn(spec),
      ...this.check(declaration),
    ];
  }

  validateChange(stored: ClusterSpec, next: ClusterSpec, running: RunningCluster | undefined): FieldProblem[] {
    const own = this.checkChange?.(stored, next, running) ?? [];
    const upgrade = own.some(({ path }) => path === 'spec.version') ? [] : checkUpgradePath(stored, next, running);
    return [...checkStorageAndTlsKept(stored, next), ...own, ...upgrade];
  }

  warnOfChange(stored: ClusterSpec, next: ClusterSpec): FieldProblem[] {
    const { upgradeRemark } = this.descriptor;
    const message = `${upgradeRemark}. The cluster is not Ready until its members run ${next.version}.`;
    const deferred = deferredBy(this.descriptor, stored, next);
    return [
      ...problemIf(upgradeRemark && compareVersions(next.version, stored.version) > 0, 'spec.version', message),
      ...deferred.slice(0, 1).map((path) => ({ path, message: `${describeDeferral(this.descriptor, deferred)}.` })),
    ];
  }

  async init({ contextName, kube, signal }: ContextScope): Promise<HookResult> {
    if (await kube.serves(this.operator, { signal })) return done;
    const missing = `Context ${contextName} does not serve ${resourceName(this.operator)}`;
    return blocked('OperatorMissing', `${missing}. Install ${this.descriptor.product}.`);
  }

  anchorOf(cluster: Declaration): { kind: Kind; reference: ObjectReference } {
    return { kind: this.operator, reference: referenceTo(cluster) };
  }

  async catchUp(scope: ClusterScope): Promise<undefined> {
    const { cluster, objects } = scope;
    const live = await objects.fetch(this.operator, referenceTo(cluster));
    if (live)
      refuseMismatches('the running cluster', compareEssentials(cluster.spec, specOfResource(this.descriptor, live)));
    const [difference] = await objects.differences((await this.plan(scope)).wanted.slice(-1));
    if (!difference) return;
    throw adoptionMismatch(
      `The spec does not describe the running cluster: ${difference}. Apply the manifest that it last had.`,
    );
  }

  async exists({ cluster, objects }: HookScope): Promise<boolean> {
    return (await objects.peek(this.operator, referenceTo(cluster))) !== undefined;
  }

  async equal(scope: HookScope): Promise<string[]> {
    const { wanted, publication } = await this.plan(scope);
    const differences = await scope.objects.differences(wanted);
    return sameJson(scope.published, publication) ? differences : [...differences, 'the addresses changed'];
  }

  async preview(scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    if (scope.published.endpoints.length === 0) {
      const room = await this.checkRoom(scope);
      if (room.outcome !== 'done') throw new RequeueError(room);
    }
    return Promise.all((await this.plan(scope)).wanted.map((object) => scope.objects.preview(object)));
  }

  async findExisting(scope: ClusterScope): Promise<ExistingCluster | undefined> {
    const { cluster, objects } = scope;
    const live = await objects.fetch(this.operator, referenceTo(cluster));
    // What a former controller made for the cluster's own custom resource is taken over without `spec.adopt`.
    const inherited = live?.metadata.ownerReferences?.some(({ uid }) => uid === cluster.resourceUid);
    if ((live && objects.owns(live)) || !(cluster.adopts || inherited)) return undefined;
    if (live) {
      const translation = await this.translate(scope, cluster, await this.resolveFacts(scope));
      return {
        description: 'the running cluster',
        objects: [await adoptResource(this.descriptor, scope, translation, live)],
      };
    }
    const claims = (await fetchClaims(this.descriptor, scope)).filter(isLeftBehind);
    if (claims.length === 0) throw nothingToAdopt(cluster);
    const obstacle = this.descriptor.restartObstacle(retainedSize(claims));
    if (obstacle) throw new RequeueError(blockedByRetainedData(claims, obstacle));
    return adoptClaims(cluster, claims, retainedSize(claims));
  }

  async discover(scope: DiscoveryScope): Promise<DiscoveredCluster[]> {
    const { kube, namespace, signal } = scope;
    const served = await kube.serves(this.operator, { signal });
    const resources = served ? (await kube.list(this.operator, { namespace, signal })).items : [];
    const retained = await discoverRetained(scope, this.type, (size) => this.descriptor.restartObstacle(size));
    return [...resources.map((live) => this.toDiscoveredCluster(live)), ...retained];
  }

  async beforeCreate(scope: HookScope): Promise<HookResult> {
    const room = await this.checkRoom(scope);
    if (room.outcome !== 'done') return room;
    await scope.objects.ensureNamespace(referenceTo(scope.cluster).namespace);
    await forgetRunningSpecs(scope);
    return room;
  }

  async create(scope: HookScope): Promise<HookResult> {
    const { wanted, publication } = await this.plan(scope);
    try {
      for (const object of wanted) await scope.objects.ensure(object);
    } catch (error) {
      const field =
        error instanceof KubeError && /\.(spec\.\S+): field not declared in schema/.exec(error.message)?.[1];
      if (!field) throw error;
      const cause = `The operator's CRD in context ${scope.contextName} has no field ${field}`;
      return blocked(
        'FieldNotServed',
        `${cause}. Install a release that has it, or remove what sets it from the spec.`,
      );
    }
    scope.publish(publication);
    return done;
  }

  async update(scope: HookScope, previous: DeclaredCluster, next: DeclaredCluster): Promise<HookResult> {
    await noteRunningSpecs(this.descriptor, scope, previous.spec);
    // A field that has been edited once is the hub's from then on, even if it is set back.
    const kept = await readKeptFields(scope.vault);
    const remaining = stillKept(kept, (await this.translate(scope, next, await this.resolveFacts(scope))).object);
    if (remaining.length < kept.length) await writeKeptFields(scope.vault, remaining);
    return this.create(scope);
  }

  async afterUpdate(scope: HookScope, previous: Declaration): Promise<HookResult> {
    const paths = deferredBy(this.descriptor, previous.spec, scope.cluster.spec);
    const message = describeDeferral(this.descriptor, paths);
    if (paths.length > 0) await scope.emit({ type: 'Warning', reason: 'ChangeDeferred', message });
    return done;
  }

  async access({ cluster, objects, published, secretKeys }: ClusterScope): Promise<EtcdAccess | undefined> {
    // Until the hub has the resource, pods of this name are somebody else's.
    if (published.endpoints.length === 0) return undefined;
    const { targetNamespace: namespace, tls } = managedSpecOf(cluster);
    const pods = {
      namespace,
      selector: selectorOf(this.descriptor.podLabels(cluster.name)),
      port: CLIENT_PORT,
      tls: tls.enabled,
    };
    const client = tls.enabled && this.descriptor.client?.(cluster);
    if (!client) return { credentials: {}, pods };
    const reference = referenceTo(cluster, client.secret);
    const source = describeObject(SECRET, reference);
    const secret = await objects.fetch(SECRET, reference);
    if (!secret)
      throw new ConnectionError('TLS', `${source} does not exist. If the operator makes it, check that it is running`);
    const credentials = credentialsFromSecret(source, decodeSecretData(secret.data ?? {}), secretKeys);
    return { credentials, pods: { ...pods, serverName: client.serverName, trustAdvertisedName: true } };
  }

  async status(scope: ClusterScope, observation: Observation): Promise<ProviderReport> {
    const { cluster, objects, published } = scope;
    const live = published.endpoints.length > 0 ? await objects.peek(this.operator, referenceTo(cluster)) : undefined;
    const report = await this.report(scope, live && objects.owns(live) ? live : undefined, observation);
    return { ...report, conditions: [...report.conditions, ...versionReached(this.descriptor, cluster, observation)] };
  }

  protected toDiscoveredCluster(live: Resource): DiscoveredCluster {
    return discoveredClusterOf(this.descriptor, live);
  }

  /** Whether the cluster can be made without taking over, or hiding, anything that is there. */
  protected async checkRoom(scope: ClusterScope): Promise<HookResult> {
    const { cluster, objects } = scope;
    const existing = await objects.fetch(this.operator, referenceTo(cluster));
    if (existing && !objects.owns(existing)) throw new NotOwnedError(this.operator, existing);
    if (existing) return done;
    const claims = await fetchClaims(this.descriptor, scope);
    const others = claims.filter((claim) => !(cluster.adopts && objects.owns(claim)));
    const retained = others.filter(isLeftBehind);
    if (retained.length > 0)
      return blockedByRetainedData(retained, this.descriptor.restartObstacle(retainedSize(retained)));
    return others.length > 0
      ? wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed")
      : done;
  }

  private async translate(
    { objects }: ClusterScope,
    cluster: Declaration,
    facts: ContextFacts,
  ): Promise<Desired<Resource>> {
    const translate = (declared: Declaration): Desired<Resource> => this.descriptor.translate(declared, facts);
    if (!this.supports.fields.includes('pod.resources')) return translate(cluster);
    return withDefaultRequests(cluster, await objects.peek(this.operator, referenceTo(cluster)), translate);
  }

  private async plan(scope: ClusterScope): Promise<{ wanted: Desired[]; publication: Published }> {
    const facts = await this.resolveFacts(scope);
    const { kind, object } = await this.translate(scope, scope.cluster, facts);
    const kept = stillKept(await readKeptFields(scope.vault), object);
    const { endpoints, providerStatus } = this.descriptor.publication(scope.cluster);
    const keptAsFound = listOf(describeKeptFields(kept));
    const deferred = listOf(await deferredFields(this.descriptor, scope));
    const notInEffect = { ...(keptAsFound && { keptAsFound }), ...(deferred && { deferred }) };
    return {
      wanted: [...((await this.companionObjects?.(scope)) ?? []), { kind, object: withKeptFields(object, kept) }],
      publication: { endpoints, providerStatus: { ...providerStatus, ...facts, ...notInEffect } },
    };
  }
}
