import type { ObjectChange } from '../../api/apply-result.js';
import { objectChange } from '../../clients/kube/object-changes.js';
import { RequeueError } from '../../core/contract/hook-result.js';
import type { ClusterScope } from '../../core/contract/scope.js';
import { placesOf, requireScope } from '../../core/contract/siblings.js';
import { memberHooks } from './member-hooks.js';
import { wantedVotersOf } from './membership/placements.js';
import { previewPeers } from './membership/preview-peers.js';
import { checkTarget } from './moves/room.js';
import { sharedObjects } from './shared-objects.js';

/** What the spec would change in each placement. One that is away and is to be left is not shown. */
export async function previewEverywhere(lead: ClusterScope): Promise<(ObjectChange | undefined)[]> {
  const [wanted, peers] = [wantedVotersOf(lead), await lead.peers.list()];
  const left = placesOf(lead).flatMap(({ placement, scope }) => (wanted.has(placement.id) ? [] : (scope ?? [])));
  const changes: (ObjectChange | undefined)[] = [];
  let earlier = 0;
  for (const scope of [...[...wanted.keys()].map((id) => requireScope(lead, id)), ...left]) {
    const size = wanted.get(scope.placement.id) ?? 0;
    const isNewcomer =
      scope.placement.role === 'Spread' && peers.every(({ placementId }) => placementId !== scope.placement.id);
    const room = isNewcomer && size > 0 && (await checkTarget(scope));
    if (room && room.outcome !== 'done') throw new RequeueError(room);
    const shared = await Promise.all(
      (
        await sharedObjects(
          scope,
          peers.filter(({ bridge }) => bridge?.isLasting),
        )
      ).map(async (one) => (size > 0 ? scope.objects.preview(one) : objectChange('delete', one.object))),
    );
    const own = await previewPeers(memberHooks, scope, { size, earlier, isBridged: wanted.size > 1 });
    earlier += own.added;
    const context = lead.siblings.length > 0 ? scope.contextName : undefined;
    changes.push(...[...shared, ...own.changes].map((change) => change && { ...change, context }));
  }
  return changes;
}
