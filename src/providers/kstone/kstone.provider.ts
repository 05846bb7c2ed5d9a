import { credentialsFromSecret } from '../../etcd/credentials.js';
import { ConnectionError } from '../../etcd/errors.js';
import type { Observation } from '../../etcd/survey.js';
import { POD, resourceName, SECRET, VOLUME_CLAIM, type ObjectReference, type VolumeClaim } from '../../kube/objects.js';
import { NotOwnedError, OWNER_LABEL } from '../../kube/owned-objects.js';
import type { Judgement } from '../../resources/conditions.js';
import { decodeSecretData } from '../../resources/secret.js';
import { sameJson } from '../../support/json.js';
import { blocked, done, wait, type HookResult } from '../hook-result.js';
import { MANAGED_FIELDS, managedSpecOf } from '../common/managed-spec.js';
import type { ClusterProvider, ClusterScope, ContextScope, Declaration, EtcdAccess, HookScope } from '../provider.js';
import { blockedByRetainedData } from '../common/retained-data.js';
import {
  claimNames,
  CLIENT_PORT,
  clientSecretName,
  OPERATOR_CLUSTER,
  podSelector,
  publicationFor,
  serviceHost,
  translate,
} from './translation.js';
import { validate, validateChange } from './validation.js';

const POD_FIELDS = ['resources', 'affinity', 'tolerations', 'labels', 'annotations', 'env'];

function referenceTo(cluster: Declaration, name = cluster.name): ObjectReference {
  return { name, namespace: managedSpecOf(cluster).targetNamespace };
}

async function fetchClaims({ cluster, objects }: ClusterScope): Promise<VolumeClaim[]> {
  const claims = await Promise.all(
    claimNames(cluster).map((name) => objects.fetch(VOLUME_CLAIM, referenceTo(cluster, name))),
  );
  return claims.filter((claim) => claim !== undefined);
}

/** Kubernetes removes the pods some time after the resource. While one of that name exists, they are its pods. */
async function hasPodsToCollect({ cluster, objects, kube, signal }: ClusterScope): Promise<boolean> {
  const reference = referenceTo(cluster);
  if (await objects.fetch(OPERATOR_CLUSTER, reference)) return false;
  const { items } = await kube.list(POD, {
    namespace: reference.namespace,
    labelSelector: podSelector(cluster),
    signal,
  });
  return items.some(({ metadata }) => metadata.ownerReferences?.length);
}

/** Declares the cluster to kstone's etcd operator, which runs it. */
export class KstoneProvider implements ClusterProvider {
  readonly type = 'kstone';
  readonly description = "Runs the cluster through kstone's etcd operator (etcd.tkestack.io/v1alpha1).";
  readonly operator = OPERATOR_CLUSTER;
  readonly watches = [OPERATOR_CLUSTER];
  readonly supports = {
    fields: [...MANAGED_FIELDS, ...POD_FIELDS.map((field) => `pod.${field}`), 'expose', 'providerOptions'],
    createsClusters: true,
    // The operator names a Service <name>-etcd-headless.
    maxNameLength: 49,
  };

  readonly withDefaults = managedSpecOf;
  readonly validate = validate;
  readonly validateChange = validateChange;

  async init({ contextName, kube, signal }: ContextScope): Promise<HookResult> {
    if (await kube.serves(OPERATOR_CLUSTER, { signal })) return done;
    return blocked(
      'OperatorMissing',
      `Context ${contextName} does not serve ${resourceName(OPERATOR_CLUSTER)}. Install kstone-etcd-operator there.`,
    );
  }

  async exists({ cluster, objects }: HookScope): Promise<boolean> {
    return (await objects.peek(OPERATOR_CLUSTER, referenceTo(cluster))) !== undefined;
  }

  async equal({ cluster, objects, published }: HookScope): Promise<string[]> {
    const differences = await objects.differences([translate(cluster)]);
    return sameJson(published, publicationFor(cluster))
      ? differences
      : [...differences, 'the member addresses changed'];
  }

  async beforeCreate(scope: HookScope): Promise<HookResult> {
    const { cluster, objects } = scope;
    const existing = await objects.fetch(OPERATOR_CLUSTER, referenceTo(cluster));
    if (existing && !objects.owns(existing)) throw new NotOwnedError(OPERATOR_CLUSTER, existing);
    if (existing) return done;
    const claims = await fetchClaims(scope);
    const retained = claims.filter(({ metadata }) => !metadata.deletionTimestamp && !metadata.ownerReferences?.length);
    if (retained.length > 0) return blockedByRetainedData(retained);
    if (claims.length > 0)
      return wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed");
    await objects.ensureNamespace(managedSpecOf(cluster).targetNamespace);
    return done;
  }

  async create({ cluster, objects }: HookScope): Promise<HookResult> {
    await objects.ensure(translate(cluster));
    return done;
  }

  afterCreate(scope: HookScope): Promise<HookResult> {
    scope.publish(publicationFor(scope.cluster));
    return Promise.resolve(done);
  }

  update(scope: HookScope): Promise<HookResult> {
    return this.create(scope);
  }

  afterUpdate(scope: HookScope): Promise<HookResult> {
    return this.afterCreate(scope);
  }

  /** Marks the claims while the operator's resource still shows whose they are, and cuts loose those to be kept. */
  async beforeDelete(scope: HookScope): Promise<HookResult> {
    const { cluster, objects } = scope;
    if (cluster.spec.deletionPolicy === 'Orphan') return done;
    const live = await objects.fetch(OPERATOR_CLUSTER, referenceTo(cluster));
    if (!live || !objects.owns(live)) return done;
    // The claims belong to the operator's workload, so Kubernetes would collect them with it.
    const release = cluster.spec.deletionPolicy === 'RetainData' && { ownerReferences: null };
    for (const claim of await fetchClaims(scope)) {
      await objects.patchMetadata(VOLUME_CLAIM, claim, { labels: { [OWNER_LABEL]: cluster.uid }, ...release });
    }
    return done;
  }

  async delete({ cluster, objects }: HookScope): Promise<HookResult> {
    const gone = await objects.remove(OPERATOR_CLUSTER, referenceTo(cluster));
    return gone ? done : wait('Deleting', "Waiting for the operator's resource to go. It may hold a finalizer");
  }

  async afterDelete(scope: HookScope): Promise<HookResult> {
    const { cluster, objects } = scope;
    if (cluster.spec.deletionPolicy === 'Orphan') return done;
    if (await hasPodsToCollect(scope)) return wait('Deleting', "Waiting for the operator's pods to go", 1000);
    if (cluster.spec.deletionPolicy === 'RetainData') return done;
    const gone = await Promise.all(
      claimNames(cluster).map((name) => objects.remove(VOLUME_CLAIM, referenceTo(cluster, name))),
    );
    return gone.every(Boolean) ? done : wait('Deleting', 'Waiting for the volume claims to go', 1000);
  }

  async access({ cluster, objects, published }: ClusterScope): Promise<EtcdAccess | undefined> {
    // Until the hub has made the resource, pods of this name are somebody else's.
    if (published.endpoints.length === 0) return undefined;
    const { targetNamespace: namespace, tls } = managedSpecOf(cluster);
    const selector = podSelector(cluster);
    const pods = { namespace, selector, port: CLIENT_PORT, tls: tls.enabled, serverName: serviceHost(cluster) };
    if (!tls.enabled) return { credentials: {}, pods };
    const source = `Secret ${namespace}/${clientSecretName(cluster)}`;
    const secret = await objects.fetch(SECRET, referenceTo(cluster, clientSecretName(cluster)));
    if (!secret) throw new ConnectionError('TLS', `the operator has not made ${source}. Check that it is running`);
    return { credentials: credentialsFromSecret(source, decodeSecretData(secret.data ?? {})), pods };
  }

  async status({ cluster, objects }: ClusterScope, { members }: Observation): Promise<Judgement[]> {
    const live = await objects.peek(OPERATOR_CLUSTER, referenceTo(cluster));
    const phase = live && objects.owns(live) ? live.status?.phase : undefined;
    const judgements: Judgement[] = [
      phase
        ? {
            type: 'OperatorRunning',
            status: phase === 'Running' ? 'True' : 'False',
            reason: 'Reported',
            message: `The operator reports the phase ${phase}`,
          }
        : {
            type: 'OperatorRunning',
            status: 'Unknown',
            reason: 'NoReport',
            message: 'The operator has reported no phase',
          },
    ];
    // The operator accepts a new version without changing its pods' image, so only the members can say.
    const versions = [...new Set(members.flatMap(({ version }) => version ?? []))];
    if (versions.length > 0) {
      const reached = sameJson(versions, [cluster.spec.version]);
      judgements.push({
        type: 'VersionReached',
        status: reached ? 'True' : 'False',
        reason: reached ? 'VersionReached' : 'VersionDiffers',
        message: `The members run ${versions.join(' and ')}, and the spec asks for ${cluster.spec.version}`,
      });
    }
    return judgements;
  }
}
