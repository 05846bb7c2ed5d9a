import { Reason } from '../../api/reason.js';
import { POD, STATEFUL_SET, VOLUME_CLAIM } from '../../clients/kube/objects.js';
import { OWNER_LABEL, SET_ASIDE_LABEL } from '../../clients/kube/owned-objects.js';
import { blocked, done, firstRequeue, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { HookScope } from '../../core/contract/scope.js';
import { reachableScopesOf } from '../../core/contract/siblings.js';
import { canonicalJson } from '../../lib/json.js';
import { prepareClaims } from '../operator-kit/retained-data.js';
import { removeMoveObjects, removeOwn } from './moves/move-objects.js';
import { NativeNames } from './names.js';
import { BRIDGE_ANNOTATION, bridgeOnClaim } from './peer-record.js';
import { peerObjectNames } from './pod-template.js';
import { removeShared } from './shared-objects.js';

export async function prepareOwnClaims(scope: HookScope): Promise<void> {
  const { cluster, kube, objects, signal } = scope;
  const { namespace } = new NativeNames(cluster);
  const { items } = await kube.list(VOLUME_CLAIM, {
    namespace,
    labelSelector: `${OWNER_LABEL}=${cluster.uid}`,
    signal,
  });
  for (const peer of (await scope.peers.list()).filter(({ bridge }) => bridge?.isLasting)) {
    const claim = items.find(({ metadata }) => metadata.name === peerObjectNames(peer).claim);
    if (claim && !bridgeOnClaim(claim))
      await objects.patchMetadata(VOLUME_CLAIM, claim, {
        annotations: { [BRIDGE_ANNOTATION]: canonicalJson(peer.bridge) },
      });
  }
  await prepareClaims(scope, items);
}

/** An old side may have peers that a dump of the database lacks, or the restore pods of a move that was dropped. */
export async function stopEverything(scope: HookScope): Promise<HookResult> {
  const isGone = (await removeOwn(scope, STATEFUL_SET)) && (await removeOwn(scope, POD));
  return isGone ? done : wait('RemovingPeer', 'Waiting for its pods to go', 1000);
}

async function clear(scope: HookScope): Promise<HookResult> {
  const { cluster } = scope;
  const isGone = await removeOwn(scope, VOLUME_CLAIM, SET_ASIDE_LABEL);
  const probes = (cluster.spec.spread ?? scope.progress().spread) && (await removeMoveObjects(scope));
  const shared = firstRequeue(probes, await removeShared(scope)) ?? done;
  return isGone ? shared : wait('Deleting', 'Waiting for the volume claims that were set aside to go');
}

/** Removes all but the peers' objects. A context that is away still has members and keys, so the deletion waits for it. */
export async function clearEverywhere(lead: HookScope): Promise<HookResult> {
  const requeue = firstRequeue(...(await Promise.all(reachableScopesOf(lead).map(clear))));
  const context = lead.siblings.find(({ placement, scope }) => !scope && !placement.lost)?.placement.spec.context;
  if (requeue || !context || lead.published.endpoints.length === 0) return requeue ?? done;
  const state = `Only context ${context} is left, and it cannot be used. The deletion ends when it answers`;
  return blocked(Reason.ContextUnreachable, `${state}. To leave what is there, set deletionPolicy to Orphan`);
}
