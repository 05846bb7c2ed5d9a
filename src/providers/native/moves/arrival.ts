import { Reason } from '../../../api/reason.js';
import { POD, SERVICE, VOLUME_CLAIM } from '../../../clients/kube/objects.js';
import { NotOwnedError, type Desired } from '../../../clients/kube/owned-objects.js';
import { containerStatusOf } from '../../../clients/kube/pods.js';
import { listStorageClasses, unlessForbidden } from '../../../clients/kube/storage-classes.js';
import { blocked, done, firstRequeue, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { Arrival, ArrivalHooks } from '../../../core/contract/move.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { Failure } from '../../../lib/errors.js';
import { count, listOf, quote } from '../../../lib/words.js';
import { managedSpecOf, referenceTo } from '../../operator-kit/managed-spec.js';
import { blockedByRetainedData } from '../../operator-kit/retained-data.js';
import { sameNameSelectionOf } from '../adoption.js';
import { exitCodeOf, makePod, requeueOfPod } from '../helper-pods.js';
import { memberHooks } from '../member-hooks.js';
import { newPeers } from '../membership/peer-changes.js';
import { applyWorkload, stopWorkload, viewPeer } from '../membership/workloads.js';
import { NativeNames } from '../names.js';
import { explainDelay, refusalOfNextPod } from '../pod-checks.js';
import { podDefaultsFor } from '../pod-defaults.js';
import { abandonClaims, awaitSnapshot, fillClaims } from '../seeding.js';
import { publicationFor } from '../services.js';
import { awaitAddress, ensureShared, removeShared, sharedObjects } from '../shared-objects.js';
import { removeMoveObjects } from './bridging.js';
import { trialPod } from './trial-pods.js';

const TRIAL = 'trial';
const POD_REMOVAL_TIMEOUT_MS = 10_000;

/** In its source's namespace, a cluster starts with only the Service that its members find each other by. */
async function initialObjects(scope: ClusterScope, sameNamespace: boolean): Promise<Desired[]> {
  const { peerService } = new NativeNames(scope.cluster);
  return (await sharedObjects(scope, [])).filter(
    ({ object }) => !sameNamespace || object.metadata.name === peerService,
  );
}

/** A context with no storage class at all may bind claims to volumes that were made by hand. */
async function checkStorageClass({ cluster, kube, signal, contextName }: ClusterScope): Promise<HookResult> {
  const wanted = managedSpecOf(cluster).storage.storageClassName;
  const { names, preferred } = await listStorageClasses(kube, signal).catch(unlessForbidden);
  if (names.length === 0 || (wanted ? names.includes(wanted) : preferred)) return done;
  const missing = `Context ${contextName} has no ${wanted ? `storage class ${quote(wanted)}` : 'default storage class'}`;
  return blocked(Reason.NoRoom, `${missing}. Give one of these as spec.storage.storageClassName: ${listOf(names)}.`);
}

/** The copy's peers are voters from the start, since the snapshot is restored as a cluster of them all. */
async function prepareCopy(scope: HookScope, copy: NonNullable<Arrival['copy']>): Promise<HookResult> {
  const { peers, placement, cluster } = scope;
  if ((await peers.list()).length === 0) {
    const common = { placementId: placement.id, spec: cluster.spec, bootstrap: 'Existing', state: 'Joined' } as const;
    await peers.add(await newPeers(memberHooks, scope, common, managedSpecOf(cluster).size));
  }
  return awaitSnapshot(scope, await peers.list(), { ...copy, helperImage: scope.helperImage });
}

export const arrival: ArrivalHooks = {
  async checkTarget(scope, sameNamespace) {
    const { cluster, kube, objects, signal } = scope;
    const { items: claims } = await kube.list(VOLUME_CLAIM, { ...sameNameSelectionOf(cluster), signal });
    if (claims.length > 0) return blockedByRetainedData(claims, 'The hub never writes over them');
    for (const { kind, object } of await sharedObjects(scope, [])) {
      const live = await objects.fetch(kind, object.metadata);
      const goesWithSource =
        sameNamespace && live?.metadata.ownerReferences?.some((owner) => owner.name === cluster.name);
      if (live && !objects.owns(live) && !goesWithSource) throw new NotOwnedError(kind, live);
    }
    return checkStorageClass(scope);
  },

  async runTrialPod(scope) {
    const { cluster, objects } = scope;
    await objects.ensureNamespace(new NativeNames(cluster).namespace);
    const defaults = await podDefaultsFor(scope);
    const container = { name: TRIAL, command: ['etcd', '--version'] };
    const pod = await makePod(scope, trialPod(cluster, defaults, container, { restartPolicy: 'Never' }));
    if (exitCodeOf(containerStatusOf(pod, TRIAL)) !== 0) return requeueOfPod(scope, pod);
    // The trial pod has none of the members' sidecars and volumes.
    const common = { placementId: scope.placement.id, spec: cluster.spec, bootstrap: 'Existing' } as const;
    const [model] = await newPeers(memberHooks, scope, common, 1);
    const refusal = model && (await refusalOfNextPod(scope, model));
    if (refusal)
      throw new Failure(Reason.NoRoom, `Context ${scope.contextName} would refuse the members' pods: ${refusal}`);
    return done;
  },

  async prepare(scope, { sameNamespace, copy }) {
    // The trial pod is removed here, since `runTrialPod` would otherwise have to begin again after a crash.
    await scope.objects.remove(POD, referenceTo(scope.cluster, `${scope.cluster.name}-${TRIAL}`));
    await ensureShared(scope, await initialObjects(scope, sameNamespace));
    const published = await publicationFor(scope);
    scope.publish(published);
    const address = sameNamespace ? done : awaitAddress({ cluster: scope.cluster, published });
    return firstRequeue(address, copy ? await prepareCopy(scope, copy) : done) ?? done;
  },

  seed: async (scope, seed) => fillClaims(scope, await scope.peers.list(), seed),

  async start(scope) {
    const peers = await scope.peers.list();
    let delay: string | undefined;
    for (const peer of peers) {
      const workload = await memberHooks.makeWorkload(scope, peer);
      const { drift, pod } = await viewPeer(scope.objects, peer, workload);
      if (drift.length > 0) await applyWorkload(scope.objects, peer, workload);
      if (!peer.provisioned)
        await scope.peers.update(peer, { provisioned: true }, 'PeerCreated', `${peer.name} runs on the copy`);
      if (pod?.failed) return blocked('PodFailing', `The pod of ${peer.name} is ${pod.state}`);
      if (peer.provisioned && !pod?.running) delay ??= (await explainDelay(scope, peer))?.cause;
    }
    const healthy = (await scope.observe()).members.filter((member) => member.healthy).length;
    return healthy === peers.length
      ? done
      : wait(
          'Starting',
          `${healthy} of ${count(peers.length, 'member')} healthy${delay ? `. Kubernetes says: ${delay}` : ''}`,
          300,
        );
  },

  async discard(scope) {
    const peers = await scope.peers.list();
    const stopped: boolean[] = [];
    for (const peer of peers) {
      const workload = await memberHooks.makeWorkload(scope, peer);
      await scope.objects.abandonPod(workload.pod, POD_REMOVAL_TIMEOUT_MS);
      stopped.push(await stopWorkload(scope.objects, workload));
    }
    return stopped.every(Boolean)
      ? abandonClaims(scope, peers)
      : wait('Stopping', 'Waiting for the pods of the copy to go', 500);
  },

  async cleanUp(scope, sameNamespace) {
    const trials = await removeMoveObjects(scope);
    if (trials.outcome !== 'done') return trials;
    if (!sameNamespace) return removeShared(scope);
    const { namespace, peerService: name } = new NativeNames(scope.cluster);
    return (await scope.objects.remove(SERVICE, { namespace, name }))
      ? done
      : wait('Deleting', `Waiting for Service ${name} to go`);
  },
};
