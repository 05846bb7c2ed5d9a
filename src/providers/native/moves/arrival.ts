import { POD, SERVICE } from '../../../clients/kube/objects.js';
import type { Desired } from '../../../clients/kube/owned-objects.js';
import { blocked, done, firstRequeue, wait, type HookResult } from '../../../core/contract/hook-result.js';
import type { Arrival, ArrivalHooks } from '../../../core/contract/move.js';
import type { ClusterScope } from '../../../core/contract/provider.js';
import type { HookScope } from '../../../core/contract/scope.js';
import { count } from '../../../lib/words.js';
import { managedSpecOf, referenceTo } from '../../operator-kit/managed-spec.js';
import { admitIssuer } from '../authority-status.js';
import { memberHooks } from '../member-hooks.js';
import { newPeers } from '../membership/peer-changes.js';
import { applyWorkload, stopWorkload, viewPeer } from '../membership/workloads.js';
import { NativeNames } from '../names.js';
import { explainDelay } from '../pod-checks.js';
import { abandonClaims, awaitSnapshot, fillClaims } from '../seeding.js';
import { publicationFor } from '../services.js';
import { awaitAddress, ensureShared, removeShared, sharedObjects } from '../shared-objects.js';
import { issuePeerFiles } from '../workload.js';
import { removeMoveObjects } from './move-objects.js';
import { checkTarget, runTrialPod, TRIAL } from './room.js';
import { takeOver } from './takeover.js';

const POD_REMOVAL_TIMEOUT_MS = 10_000;

/** In its source's namespace, a cluster starts with only the Service that its members find each other by. */
async function initialObjects(scope: ClusterScope, sameNamespace: boolean): Promise<Desired[]> {
  const { peerService } = new NativeNames(scope.cluster);
  return (await sharedObjects(scope, [])).filter(
    ({ object }) => !sameNamespace || object.metadata.name === peerService,
  );
}

/** The copy's peers are voters from the start, since the snapshot is restored as a cluster of them all. */
async function prepareCopy(scope: HookScope, copy: NonNullable<Arrival['copy']>): Promise<HookResult> {
  const { peers, placement, cluster } = scope;
  if ((await peers.list()).length === 0) {
    const common = { placementId: placement.id, spec: cluster.spec, bootstrap: 'Existing', state: 'Joined' } as const;
    await peers.add(await newPeers(memberHooks, scope, common, managedSpecOf(cluster).size));
  }
  // An issuer may be slow or may refuse, which must not come out while writes are stopped.
  if (cluster.spec.tls?.issuerRef) for (const peer of await peers.list()) await issuePeerFiles(scope, peer);
  return awaitSnapshot(scope, await peers.list(), { ...copy, helperImage: scope.helperImage });
}

export const arrival: ArrivalHooks = {
  checkTarget,
  runTrialPod,
  takeOver,

  async prepare(scope, { sameNamespace, copy }) {
    // The trial pod is removed here, since `runTrialPod` would otherwise have to begin again after a crash.
    await scope.objects.remove(POD, referenceTo(scope.cluster, `${scope.cluster.name}-${TRIAL}`));
    await admitIssuer(scope, { mayDiffer: copy !== undefined });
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
      const workload = await memberHooks.makeWorkload(scope, peer, { isForRemoval: true });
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
