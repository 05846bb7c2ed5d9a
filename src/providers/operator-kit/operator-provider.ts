import type { ObjectChange } from '../../api/apply-result.js';
import type { Observation } from '../../clients/etcd/survey.js';
import { KubeError } from '../../clients/kube/errors.js';
import { SECRET, VOLUME_CLAIM, type Kind, type ObjectReference } from '../../clients/kube/objects.js';
import { NotOwnedError, type Desired } from '../../clients/kube/owned-objects.js';
import type { ClientAuthority } from '../../core/contract/client-authority.js';
import type { DiscoveredCluster, ExistingCluster } from '../../core/contract/existing.js';
import { blocked, done, RequeueError, type HookResult } from '../../core/contract/hook-result.js';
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
import { sameJson, type JsonObject } from '../../lib/json.js';
import { listOf } from '../../lib/words.js';
import { withDefaultRequests } from './default-requests.js';
import {
  deferredBy,
  deferredFields,
  describeDeferral,
  forgetRunningSpecs,
  noteRunningSpecs,
} from './deferred-changes.js';
import { issuedSecrets, recoverSecrets } from './issued-secrets.js';
import { describeKeptFields, stillKept, withKeptFields } from './kept-fields.js';
import { referenceTo } from './managed-spec.js';
import { adoptionMismatch, refuseMismatches } from './mismatches.js';
import { accessTo, authorityOf } from './operator-access.js';
import { OperatorAdmission } from './operator-admission.js';
import {
  adoptResource,
  compareEssentials,
  discoveredClusterOf,
  readKeptFields,
  specOfResource,
  writeKeptFields,
} from './operator-adoption.js';
import { restoredClaims, restorerOf } from './operator-restorer.js';
import { versionReached } from './operator-status.js';
import { checkServed, fetchClaims, isLeftBehind, type ContextFacts, type OperatorResource } from './operator.js';
import {
  adoptClaims,
  blockedByRetainedData,
  discoverRetained,
  EARLIER_CLAIMS_LEAVING,
  nothingToAdopt,
  retainedSize,
} from './retained-data.js';
import { clearVersion, UPGRADE_PENDING } from './version-gate.js';

/** The hooks of a provider that declares each cluster to an operator, as one resource of the same name. */
export abstract class OperatorProvider<Resource extends OperatorResource>
  extends OperatorAdmission<Resource>
  implements ClusterProvider
{
  abstract readonly type: string;
  abstract readonly description: string;
  readonly watches: Kind[] = this.descriptor.certificates ? [this.operator, SECRET] : [this.operator];
  readonly restorer = this.descriptor.restoredMembers && restorerOf(this.descriptor);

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

  /** The resource with what it leaves to the operator filled in, such as the image. It is only read. */
  protected asItRuns(_scope: ContextScope, live: Resource): Promise<Resource> {
    return Promise.resolve(live);
  }

  /** Writes the resource. It is called in every create and update chain, whether or not anything differs. */
  protected async write(scope: HookScope, wanted: Desired<Resource>): Promise<HookResult> {
    await scope.objects.ensure(wanted);
    return done;
  }

  init(scope: ContextScope): Promise<HookResult> {
    return checkServed(this.descriptor, scope);
  }

  anchorOf(cluster: Declaration): { kind: Kind; reference: ObjectReference } {
    return { kind: this.operator, reference: referenceTo(cluster) };
  }

  async catchUp(scope: ClusterScope): Promise<undefined> {
    const { cluster, objects } = scope;
    const live = await objects.fetch(this.operator, referenceTo(cluster));
    if (live) refuseMismatches('the running cluster', compareEssentials(cluster.spec, await this.specOf(scope, live)));
    const [difference] = await objects.differences([(await this.plan(scope)).resource]);
    if (!difference) return;
    throw adoptionMismatch(
      `The spec does not describe the running cluster: ${difference}. Apply the manifest that it last had.`,
    );
  }

  async exists({ cluster, objects }: HookScope): Promise<boolean> {
    return (await objects.peek(this.operator, referenceTo(cluster))) !== undefined;
  }

  async equal(scope: HookScope): Promise<string[]> {
    const { secrets, resource, publication } = await this.plan(scope);
    const differences = await scope.objects.differences([...secrets, resource]);
    return sameJson(scope.published, publication) ? differences : [...differences, 'the addresses changed'];
  }

  async preview(scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    if (scope.published.endpoints.length === 0) {
      const room = await this.checkRoom(scope);
      if (room.outcome !== 'done') throw new RequeueError(room);
    }
    const { secrets, resource } = await this.plan(scope);
    return Promise.all([...secrets, resource].map((object) => scope.objects.preview(object)));
  }

  async findExisting(scope: ClusterScope): Promise<ExistingCluster | undefined> {
    const { cluster, objects } = scope;
    const live = await objects.fetch(this.operator, referenceTo(cluster));
    // What a former controller made for the cluster's own custom resource is taken over without `spec.adopt`.
    const inherited = live?.metadata.ownerReferences?.some(({ uid }) => uid === cluster.resourceUid);
    if ((live && objects.owns(live)) || !(cluster.adopts || inherited)) return undefined;
    if (live) {
      const translation = await this.translate(scope, cluster, await this.resolveFacts(scope));
      const resource = await adoptResource(this.descriptor, scope, translation, live, await this.specOf(scope, live));
      return {
        description: 'the running cluster',
        objects: [...(await recoverSecrets(this.descriptor, scope)), resource],
      };
    }
    const restored = (await restoredClaims(this.descriptor, scope)).map((object) => ({ kind: VOLUME_CLAIM, object }));
    if (restored.length > 0) return { description: 'the restored data', objects: restored };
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
    const running: DiscoveredCluster[] = [];
    for (const live of resources) running.push(this.toDiscoveredCluster(await this.asItRuns(scope, live)));
    return [...running, ...retained];
  }

  async beforeCreate(scope: HookScope): Promise<HookResult> {
    const room = await this.checkRoom(scope);
    if (room.outcome !== 'done') return room;
    await scope.objects.ensureNamespace(referenceTo(scope.cluster).namespace);
    await forgetRunningSpecs(scope);
    return room;
  }

  create(scope: HookScope): Promise<HookResult> {
    return this.handOver(scope, scope.cluster);
  }

  async update(scope: HookScope, previous: DeclaredCluster): Promise<HookResult> {
    const live = await scope.objects.fetch(this.operator, referenceTo(scope.cluster));
    const given = live && scope.objects.owns(live) && (await this.givenSpecOf(scope, live, previous));
    const { cluster, requeue } = given
      ? await clearVersion(this.descriptor, scope, given, previous)
      : { cluster: scope.cluster, requeue: undefined };
    if (cluster && !requeue) await noteRunningSpecs(this.descriptor, scope, previous.spec);
    if (cluster) await this.takeOverEdited(scope, cluster);
    const result = await this.handOver(scope, cluster);
    if (result.outcome !== 'done' || !requeue) return result;
    const wanted = requeue.reason === UPGRADE_PENDING ? ({ type: 'Upgrade' } as const) : undefined;
    scope.noteProgress({ steadyFor: wanted && (scope.order.order ?? ''), wanted });
    return requeue;
  }

  async afterUpdate(scope: HookScope, previous: Declaration): Promise<HookResult> {
    const paths = deferredBy(this.descriptor, previous.spec, scope.cluster.spec);
    const message = describeDeferral(this.descriptor, paths);
    if (paths.length > 0) await scope.emit({ type: 'Warning', reason: 'ChangeDeferred', message });
    return done;
  }

  access(scope: ClusterScope): Promise<EtcdAccess | undefined> {
    return accessTo(this.descriptor, scope);
  }

  clientAuthority(scope: ClusterScope): Promise<ClientAuthority | undefined> {
    return authorityOf(this.descriptor, scope);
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
    return others.length > 0 ? EARLIER_CLAIMS_LEAVING : done;
  }

  private async specOf(scope: ClusterScope, live: Resource): Promise<JsonObject> {
    return specOfResource(this.descriptor, await this.asItRuns(scope, live));
  }

  /** A resource that has been edited past reading must still be repaired. */
  private async givenSpecOf(scope: ClusterScope, live: Resource, { spec }: Declaration): Promise<JsonObject> {
    const given = await this.specOf(scope, live).catch((error: unknown): JsonObject => {
      if (!(error instanceof RequeueError)) throw error;
      return {};
    });
    return { size: given.size, version: given.version ?? spec.version };
  }

  /** A field that has been edited once is the hub's from then on, even if it is set back. */
  private async takeOverEdited(scope: HookScope, cluster: Declaration): Promise<void> {
    const kept = await readKeptFields(scope.vault);
    const remaining = stillKept(kept, (await this.translate(scope, cluster, await this.resolveFacts(scope))).object);
    if (remaining.length < kept.length) await writeKeptFields(scope.vault, remaining);
  }

  /** Gives the operator `cluster`. Without one, only the certificates are kept up. */
  private async handOver(scope: HookScope, cluster: Declaration | undefined): Promise<HookResult> {
    const { secrets, resource, publication } = await this.plan(scope, cluster);
    for (const secret of secrets) await scope.objects.ensure(secret);
    if (!cluster) return done;
    try {
      const result = await this.write(scope, resource);
      scope.publish(publication);
      return result;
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
  }

  private async translate(
    { objects }: ClusterScope,
    cluster: Declaration,
    facts: ContextFacts,
  ): Promise<Desired<Resource>> {
    const translate = (declared: Declaration): Desired<Resource> => this.descriptor.translate(declared, facts);
    if (!this.fields.includes('pod.resources')) return translate(cluster);
    return withDefaultRequests(cluster, await objects.peek(this.operator, referenceTo(cluster)), translate);
  }

  private async plan(
    scope: ClusterScope,
    cluster: Declaration = scope.cluster,
  ): Promise<{ secrets: Desired[]; resource: Desired<Resource>; publication: Published }> {
    const facts = await this.resolveFacts(scope);
    const { kind, object } = await this.translate(scope, cluster, facts);
    const kept = stillKept(await readKeptFields(scope.vault), object);
    const { endpoints, providerStatus } = this.descriptor.publication(cluster);
    const keptAsFound = listOf(describeKeptFields(kept));
    const deferred = listOf(await deferredFields(this.descriptor, scope));
    const notInEffect = { ...(keptAsFound && { keptAsFound }), ...(deferred && { deferred }) };
    return {
      secrets: await issuedSecrets(this.descriptor, scope),
      resource: { kind, object: withKeptFields(object, kept) },
      publication: { endpoints, providerStatus: { ...providerStatus, ...facts, ...notInEffect } },
    };
  }
}
