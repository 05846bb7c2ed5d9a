import { restoreRepositorySchema } from '../../api/image.js';
import type { Labels } from '../../api/metadata.js';
import type { PodSettings } from '../../api/pod-settings.js';
import { Reason } from '../../api/reason.js';
import { VOLUME_CLAIM, type VolumeClaim } from '../../clients/kube/objects.js';
import { desired, NotOwnedError } from '../../clients/kube/owned-objects.js';
import { blocked } from '../../core/contract/hook-result.js';
import type { ClusterScope, DeclaredCluster } from '../../core/contract/scope.js';
import type { Restorer, Seed } from '../../core/contract/seed.js';
import { claimSpecOf, managedSpecOf, referenceTo } from './managed-spec.js';
import { checkServed, fetchClaims, isLeftBehind, type OperatorDescriptor } from './operator.js';
import { spreadAmong, type Spreading } from './pod-basics.js';
import { podDefaultsFor } from './pod-defaults.js';
import { restorePod, restorePodName } from './restore-pod.js';
import { blockedByRetainedData, EARLIER_CLAIMS_LEAVING, NEVER_WRITES_OVER } from './retained-data.js';
import { abandonTargets, bumpObstacle, fillTargets, isSeeded, type SeedTarget } from './seeding.js';

const RESTORE_LABEL = 'etcdhub.dev/restore';

/** The members' own rules select the operator's pods, and those come later. So they are turned on the restore pods. */
function spreadingLikeMembers(pod: PodSettings, labelSelector: { matchLabels?: Labels }): Spreading {
  const required = pod.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const podAntiAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: required.map(({ topologyKey }) => ({ topologyKey, labelSelector })),
  };
  const { affinity, topologySpreadConstraints } = spreadAmong(labelSelector, {
    affinity: { nodeAffinity: pod.affinity?.nodeAffinity, ...(required.length > 0 && { podAntiAffinity }) },
    topologySpreadConstraints: pod.topologySpreadConstraints,
  });
  return {
    affinity,
    topologySpreadConstraints: topologySpreadConstraints?.map(({ topologyKey, maxSkew, whenUnsatisfiable }) => ({
      topologyKey,
      maxSkew,
      whenUnsatisfiable,
      labelSelector,
    })),
  };
}

/** The cluster as its restore pods see it. With the members' own labels, a Service might send them clients. */
function asRestorePods(cluster: DeclaredCluster): DeclaredCluster {
  const { image, pod, providerOptions } = managedSpecOf(cluster);
  const repository = restoreRepositorySchema.parse(providerOptions?.restoreRepository) ?? image.repository;
  const labels = { [RESTORE_LABEL]: cluster.uid };
  return { ...cluster, spec: { ...cluster.spec, image: { repository }, pod: { ...pod, labels } } };
}

async function targetsOf(operator: OperatorDescriptor, scope: ClusterScope, seed: Seed): Promise<SeedTarget[]> {
  const [cluster, podDefaults] = [asRestorePods(scope.cluster), await podDefaultsFor(scope)];
  const spec = managedSpecOf(cluster);
  const spreading = spreadingLikeMembers(spec.pod, { matchLabels: spec.pod.labels });
  const members = operator.restoredMembers?.(scope.cluster) ?? [];
  const labels = operator.claimName ? undefined : operator.podLabels(cluster.name);
  return members.map((member) => ({
    name: member.name,
    claim: desired(VOLUME_CLAIM, {
      metadata: { ...referenceTo(cluster, member.claim), labels },
      spec: claimSpecOf(spec),
    }),
    pod: restorePod({ cluster, member, podDefaults, spreading }, members, seed),
  }));
}

/** The claims that a restore has filled for this very cluster. Empty unless all are there. */
export async function restoredClaims(operator: OperatorDescriptor, scope: ClusterScope): Promise<VolumeClaim[]> {
  const { cluster, kube, objects, signal } = scope;
  const names = (operator.restoredMembers?.(cluster) ?? []).map(({ claim }) => claim);
  const found = await kube.getEach(VOLUME_CLAIM, referenceTo(cluster).namespace, names, { signal });
  const filled = found.filter((claim) => objects.owns(claim) && isSeeded(claim) && !claim.metadata.deletionTimestamp);
  return filled.length === names.length ? filled : [];
}

/** Fills claims from the snapshot. The operator's resource is made afterwards, and its members start on them. */
export function restorerOf(operator: OperatorDescriptor): Restorer {
  return {
    bumpObstacle,

    async seed(scope, seed) {
      const { cluster, objects } = scope;
      const served = await checkServed(operator, scope);
      if (served.outcome !== 'done') return served;
      const rival = await objects.fetch(operator.resource, referenceTo(cluster));
      if (rival) return blocked(Reason.NotOwned, new NotOwnedError(operator.resource, rival).message);
      const others = (await fetchClaims(operator, scope)).filter((claim) => !objects.owns(claim));
      if (others.some(isLeftBehind)) return blockedByRetainedData(others, NEVER_WRITES_OVER);
      if (others.length > 0) return EARLIER_CLAIMS_LEAVING;
      await objects.ensureNamespace(referenceTo(cluster).namespace);
      return fillTargets(scope, await targetsOf(operator, scope, seed), seed);
    },

    abandon(scope) {
      const { cluster } = scope;
      const members = operator.restoredMembers?.(cluster) ?? [];
      return abandonTargets(
        scope,
        members.map((member) => referenceTo(cluster, restorePodName(member))),
        members.map(({ claim }) => referenceTo(cluster, claim)),
      );
    },
  };
}
