import { parseObjectUrl } from '../../api/object-url.js';
import { versionParts } from '../../api/version.js';
import { VOLUME_CLAIM, type Kind, type KubeObject, type ObjectReference } from '../../clients/kube/objects.js';
import { desired, NotOwnedError, type Desired } from '../../clients/kube/owned-objects.js';
import { blocked, done, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { ClusterScope, DeclaredCluster } from '../../core/contract/provider.js';
import type { Restorer, Seed } from '../../core/contract/seed.js';
import { mergePatch, type JsonObject } from '../../lib/json.js';
import { formatBytes, shortName } from '../../lib/words.js';
import { referenceTo } from '../operator-kit/managed-spec.js';
import { fetchClaims, type ContextFacts } from '../operator-kit/operator.js';
import { blockedByRetainedData, NEVER_WRITES_OVER } from '../operator-kit/retained-data.js';
import { IMPROBABLE_API_VERSION } from './foreign/cluster.js';
import { resolveStorageClass } from './storage-class.js';
import { IMPROBABLE_OPERATOR } from './translation.js';

interface OperatorRestore extends KubeObject {
  spec: JsonObject;
  status?: { phase?: string };
}

const RESTORE: Kind<OperatorRestore> = {
  apiVersion: IMPROBABLE_API_VERSION,
  kind: 'EtcdRestore',
  plural: 'etcdrestores',
};
const { resource: CLUSTER } = IMPROBABLE_OPERATOR;
/** The agent fetches the snapshot as one gRPC message, under gRPC's default limit. */
const AGENT_MAX_BYTES = 4 * 2 ** 20;

/** The operator labels what it makes with this name, so the UID in the name shows which objects are this cluster's. */
function restoreOf(cluster: DeclaredCluster): Required<ObjectReference> {
  return referenceTo(cluster, `${shortName(cluster.name, 50)}-${cluster.uid.slice(0, 8)}`);
}

function cameFromRestore(cluster: DeclaredCluster, { metadata }: KubeObject): boolean {
  return metadata.labels?.['etcd.improbable.io/restored-from'] === restoreOf(cluster).name;
}

/** The operator's proxy reads an S3 server's address from the query. */
function operatorUrl({ objectURL, access: { endpoint, region, forcePathStyle } }: Seed): string {
  if (parseObjectUrl(objectURL).scheme !== 's3') return objectURL;
  const query = new URLSearchParams({
    ...(endpoint && { endpoint, s3ForcePathStyle: String(forcePathStyle ?? true), region: 'us-east-1' }),
    ...(region && { region }),
  });
  return query.size > 0 ? `${objectURL}?${query.toString()}` : objectURL;
}

function restoreResource(cluster: DeclaredCluster, facts: ContextFacts, seed: Seed): Desired<OperatorRestore> {
  const translated = IMPROBABLE_OPERATOR.translate(cluster, facts).object.spec;
  // The operator crashes on a template without resources.
  const spec = mergePatch(translated, { podTemplate: { resources: {} } });
  return desired(RESTORE, {
    metadata: restoreOf(cluster),
    spec: { source: { objectURL: operatorUrl(seed) }, clusterTemplate: { clusterName: cluster.name, spec } },
  });
}

function remedyFor({ sizeBytes }: Seed): string {
  return sizeBytes > AGENT_MAX_BYTES
    ? `Its stock agent takes up to ${formatBytes(AGENT_MAX_BYTES)}, and the snapshot is ${formatBytes(sizeBytes)}. Restore with the native provider.`
    : "Check that its proxy can read the bucket, and see the proxy's log. Or use the native provider.";
}

async function removeRestore({ cluster, objects }: ClusterScope): Promise<HookResult> {
  const gone = await objects.remove(RESTORE, restoreOf(cluster));
  return gone ? done : wait('RemovingRestore', "Waiting for the operator's EtcdRestore to go", 500);
}

/** Has the operator make the cluster, from its own EtcdRestore. The hub then adopts it. */
export const restorer: Restorer = {
  fetchesItself: true,
  refusalOf: ({ objectURL, packed }) =>
    packed || !['s3', 'gs'].includes(parseObjectUrl(objectURL).scheme)
      ? "Improbable's operator reads the object itself, so it must be a streamed snapshot in S3 or GCS, and neither compressed nor encrypted. Restore it with the native provider."
      : undefined,

  // The operator's agent is built on etcd 3.4, and etcd 3.6 panics on the data folder that the agent writes.
  refusalOfVersion: (version) =>
    versionParts(version)[1] > 5
      ? "Improbable's operator can restore only into etcd 3.5 or earlier. Restore with the native provider."
      : undefined,

  bumpObstacle: () => "Improbable's operator cannot, and the native provider can",

  async seed(scope, seed) {
    const { cluster, objects, kube, signal, contextName } = scope;
    if (!(await kube.serves(RESTORE, { signal })))
      return blocked(
        'OperatorMissing',
        `Context ${contextName} does not serve etcdrestores.etcd.improbable.io. Install ${IMPROBABLE_OPERATOR.product}.`,
      );
    const made = await objects.fetch(CLUSTER, referenceTo(cluster));
    if (made && !cameFromRestore(cluster, made)) throw new NotOwnedError(CLUSTER, made);
    // The EtcdRestore makes the cluster last. Removing it removes its finished pods, which would hold the claims.
    if (made) return removeRestore(scope);
    const others = (await fetchClaims(IMPROBABLE_OPERATOR, scope)).filter((one) => !cameFromRestore(cluster, one));
    if (others.length > 0) return blockedByRetainedData(others, NEVER_WRITES_OVER);

    await objects.ensureNamespace(referenceTo(cluster).namespace);
    const { status } =
      (await objects.fetch(RESTORE, restoreOf(cluster))) ??
      (await objects.ensure(restoreResource(cluster, await resolveStorageClass(scope), seed)));
    if (status?.phase === 'Failed')
      return blocked('OperatorRestoreFailed', `The operator's EtcdRestore failed. ${remedyFor(seed)}`);
    const doing = status?.phase ? 'is restoring the snapshot' : 'has not taken up its EtcdRestore yet';
    return wait('Restoring', `The operator ${doing}`, 1000);
  },

  async abandon(scope) {
    const { cluster, objects, kube, signal } = scope;
    if (!(await kube.serves(RESTORE, { signal }))) return done;
    const removed = await removeRestore(scope);
    if (removed.outcome !== 'done') return removed;
    const live = await objects.fetch(CLUSTER, referenceTo(cluster));
    if (live && cameFromRestore(cluster, live)) return 'Started';
    const made = (await fetchClaims(IMPROBABLE_OPERATOR, scope)).filter((claim) => cameFromRestore(cluster, claim));
    for (const claim of made) await kube.delete(VOLUME_CLAIM, claim, { signal });
    return made.length === 0 ? done : wait('RemovingVolumes', 'Waiting for the unfinished volume claims to go', 500);
  },
};
