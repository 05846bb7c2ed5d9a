import type { ObjectChange } from '../../api/apply-result.js';
import type { ClusterSpec } from '../../api/cluster.js';
import { maintenancePolicyOf } from '../../api/maintenance.js';
import { Reason } from '../../api/reason.js';
import {
  CONFIG_MAP,
  DISRUPTION_BUDGET,
  POD,
  SECRET,
  SERVICE,
  STATEFUL_SET,
  VOLUME_CLAIM,
  type Kind,
  type ObjectReference,
  type VolumeClaim,
} from '../../clients/kube/objects.js';
import { OWNER_LABEL, SET_ASIDE_LABEL } from '../../clients/kube/owned-objects.js';
import type { ProviderSupport } from '../../core/contract/admission.js';
import { blocked, done, RequeueError, wait, type HookResult } from '../../core/contract/hook-result.js';
import type { Peer } from '../../core/contract/peer.js';
import type {
  ClusterProvider,
  ClusterScope,
  Declaration,
  EtcdAccess,
  HookScope,
} from '../../core/contract/provider.js';
import type { Published } from '../../core/contract/scope.js';
import { sameJson } from '../../lib/json.js';
import { hubCredentials } from '../operator-kit/certificates.js';
import { CLIENT_PORT, MANAGED_FIELDS, managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { blockedByRetainedData, prepareClaims } from '../operator-kit/retained-data.js';
import { discoverNativeClusters, findExisting, sameNameSelectionOf } from './adoption.js';
import { tryContext } from './context-trial/trial.js';
import { warnOfExposure } from './exposure-checks.js';
import { memberHooks } from './member-hooks.js';
import { MembershipReconciler } from './membership/membership-reconciler.js';
import { findScope, placementsInUse } from './membership/placement-scopes.js';
import { previewPeers } from './membership/preview-peers.js';
import { arrival } from './moves/arrival.js';
import { removeMoveObjects } from './moves/bridging.js';
import { checkLink } from './moves/link-check.js';
import { NativeNames, PEER_LABEL } from './names.js';
import { hasUnwantedPolicy, removePolicy } from './network-policy.js';
import { RecoverQuorumProcedure } from './operations/recover-quorum.js';
import { RecoveryPlanner } from './operations/recovery-planner.js';
import { ReplaceMemberProcedure } from './operations/replace-member.js';
import { Reseeder } from './operations/reseeder.js';
import { RewindProcedure } from './operations/rewind.js';
import { RotateCertificatesProcedure } from './operations/rotate-certificates.js';
import { UpgradeProcedure } from './operations/upgrade.js';
import { peerObjectNames } from './pod-template.js';
import { restorer } from './restorer.js';
import { abandonPods } from './seeding.js';
import { publicationFor } from './services.js';
import { awaitAddress, ensureShared, removeShared, sharedObjects } from './shared-objects.js';
import { validate, validateChange, warnOfChange } from './validation.js';

async function hasUnwantedBudget({ cluster, objects }: ClusterScope): Promise<boolean> {
  const budget =
    !maintenancePolicyOf(cluster.spec).disruptionBudget &&
    (await objects.peek(DISRUPTION_BUDGET, referenceTo(cluster)));
  return Boolean(budget && objects.owns(budget));
}

/** Makes what the peers share in one placement, and resolves to its addresses. */
async function share(scope: HookScope, peers: Peer[]): Promise<Published> {
  const shared = await sharedObjects(scope, peers);
  if (await hasUnwantedBudget(scope)) await scope.objects.remove(DISRUPTION_BUDGET, referenceTo(scope.cluster));
  await ensureShared(scope, shared);
  if (hasUnwantedPolicy(scope)) await removePolicy(scope);
  return publicationFor(scope);
}

/** Shares in each placement that is in use. The endpoints of all are published, unless one cannot be reached. */
async function shareEverywhere(home: HookScope, peers: Peer[]): Promise<void> {
  const scopes = placementsInUse(home, peers).map((id) => findScope(home, id));
  const publications: Published[] = [];
  for (const scope of scopes) if (scope) publications.push(await share(scope, peers));
  const own = publications[Math.max(scopes.indexOf(home), 0)];
  if (own && publications.length === scopes.length)
    home.publish({ ...own, endpoints: [...new Set(publications.flatMap(({ endpoints }) => endpoints))] });
}

const membership = new MembershipReconciler(memberHooks);

/** Runs etcd with no operator. These hooks keep what the peers share, and take one member step in each pass. */
export class NativeProvider implements ClusterProvider {
  readonly type = 'native';
  readonly description = 'Runs the cluster on StatefulSets, with no operator. The hub manages its members.';
  readonly watches = [SERVICE, SECRET, CONFIG_MAP, VOLUME_CLAIM, STATEFUL_SET, POD, DISRUPTION_BUDGET];
  readonly restorer = restorer;
  readonly arrival = arrival;
  readonly bridging = { checkLink, close: removeMoveObjects };
  readonly supports: ProviderSupport = {
    fields: [
      ...MANAGED_FIELDS.filter((field) => !field.includes('.')),
      'image',
      'pod',
      'expose',
      'networkPolicy',
      'maintenance',
    ],
    createsClusters: true,
    managesMembers: true,
    operations: ['Upgrade', 'ReplaceMember', 'RecoverQuorum', 'Rewind', 'RotateCertificates'],
    // A StatefulSet's name may have 52 characters, and a peer adds a dash and its ordinal.
    maxNameLength: 47,
  };

  readonly validate = validate;
  readonly validateChange = validateChange;
  readonly warnOf = warnOfExposure;
  readonly warnOfChange = warnOfChange;
  readonly findExisting = findExisting;
  readonly tryContext = tryContext;
  readonly discover = discoverNativeClusters;

  withDefaults(declaration: Declaration): ClusterSpec {
    return {
      ...managedSpecOf(declaration),
      expose: { ...declaration.spec.expose, type: declaration.spec.expose?.type ?? 'ClusterIP' },
    };
  }

  anchorOf(cluster: Declaration): { kind: Kind; reference: ObjectReference } {
    const { namespace, peerService: name } = new NativeNames(cluster);
    return { kind: SERVICE, reference: { namespace, name } };
  }

  async catchUp(scope: ClusterScope): Promise<Peer[] | undefined> {
    const asNew = { cluster: { ...scope.cluster, adopts: true }, published: { endpoints: [], providerStatus: {} } };
    return (await findExisting({ ...scope, ...asNew }))?.peers;
  }

  async claimsOf(scope: ClusterScope): Promise<VolumeClaim[]> {
    const { cluster, objects, placement } = scope;
    const peers = (await scope.peers.list()).filter(
      ({ state, placementId }) => placementId === placement.id && state !== 'Removed',
    );
    const claims = peers.map((peer) => objects.peek(VOLUME_CLAIM, referenceTo(cluster, peerObjectNames(peer).claim)));
    return (await Promise.all(claims)).filter(
      (claim): claim is VolumeClaim => claim !== undefined && objects.owns(claim),
    );
  }

  async equal(scope: HookScope): Promise<string[]> {
    const peers = await scope.peers.list();
    return [
      ...(await scope.objects.differences(await sharedObjects(scope, peers))),
      ...((await hasUnwantedBudget(scope)) ? ['the disruption budget is no longer wanted'] : []),
      ...(sameJson(scope.published, await publicationFor(scope)) ? [] : ['the endpoints or the CA changed']),
      ...(await membership.differences(scope, peers)),
    ];
  }

  async preview(scope: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    const room = await this.beforeCreate(scope);
    if (room.outcome !== 'done') throw new RequeueError(room);
    const shared = await Promise.all((await sharedObjects(scope, [])).map((object) => scope.objects.preview(object)));
    return [...shared, ...(await previewPeers(memberHooks, scope))];
  }

  async beforeCreate({ cluster, kube, signal, published }: ClusterScope): Promise<HookResult> {
    // Endpoints are published once this check has passed, and it need not be made on every pass.
    if (published.endpoints.length > 0) return done;
    const { namespace, labelSelector } = sameNameSelectionOf(cluster);
    const { items: claims } = await kube.list(VOLUME_CLAIM, { namespace, labelSelector, signal });
    const retained = claims.filter(({ metadata }) => !metadata.deletionTimestamp);
    if (retained.length > 0 && (await kube.list(STATEFUL_SET, { namespace, labelSelector, signal })).items.length > 0) {
      const found = `An etcd of this name is running in namespace ${namespace}, orphaned or under another hub`;
      return blocked(
        Reason.NotOwned,
        `${found}. To take it over, set spec.adopt. Or choose another name or targetNamespace.`,
      );
    }
    if (retained.length > 0) return blockedByRetainedData(retained);
    return claims.length > 0
      ? wait('VolumesLeaving', "Waiting for an earlier cluster's volume claims to be removed")
      : done;
  }

  async create(scope: HookScope): Promise<HookResult> {
    const peers = await scope.peers.list();
    // This comes first, since the members' certificates must carry the published addresses.
    await shareEverywhere(scope, peers);
    return membership.step(scope, peers);
  }

  afterCreate(scope: HookScope): Promise<HookResult> {
    return Promise.resolve(awaitAddress(scope));
  }

  update(scope: HookScope): Promise<HookResult> {
    return this.create(scope);
  }

  afterUpdate(scope: HookScope): Promise<HookResult> {
    return this.afterCreate(scope);
  }

  async beforeDelete(scope: HookScope): Promise<HookResult> {
    const { cluster, kube, signal } = scope;
    const { namespace } = new NativeNames(cluster);
    const labelSelector = `${OWNER_LABEL}=${cluster.uid}`;
    await prepareClaims(scope, (await kube.list(VOLUME_CLAIM, { namespace, labelSelector, signal })).items);
    return done;
  }

  async delete(scope: HookScope): Promise<HookResult> {
    // A failover may have stopped a move halfway, and left pods that hold the claims.
    const helpers = scope.placement.role === 'OldSide' && (await abandonPods(scope, await scope.peers.list()));
    if (helpers && helpers.outcome !== 'done') return helpers;
    const dismantled = await membership.dismantle(scope);
    if (dismantled.outcome !== 'done') return dismantled;

    const { cluster, objects, kube, signal } = scope;
    const { namespace } = new NativeNames(cluster);
    const labelSelector = `${OWNER_LABEL}=${cluster.uid},${SET_ASIDE_LABEL}`;
    const { items: setAside } = await kube.list(VOLUME_CLAIM, { namespace, labelSelector, signal });
    const gone = await Promise.all(setAside.map(({ metadata }) => objects.remove(VOLUME_CLAIM, metadata)));
    const shared = await removeShared(scope);
    return gone.every(Boolean) ? shared : wait('Deleting', 'Waiting for the volume claims that were set aside to go');
  }

  async access({ cluster, vault, published }: ClusterScope): Promise<EtcdAccess | undefined> {
    const { namespace, scheme } = new NativeNames(cluster);
    const tls = scheme === 'https';
    const credentials = tls ? await hubCredentials(vault) : {};
    if (!credentials || published.endpoints.length === 0) return undefined;
    const selector = `${OWNER_LABEL}=${cluster.uid},${PEER_LABEL}`;
    return { credentials, pods: { namespace, selector, port: CLIENT_PORT, tls } };
  }
}

export const services = [
  RecoverQuorumProcedure,
  Reseeder,
  RewindProcedure,
  RecoveryPlanner,
  ReplaceMemberProcedure,
  RotateCertificatesProcedure,
  UpgradeProcedure,
];
export const provider = new NativeProvider();
