import type { ObjectChange } from '../../api/apply-result.js';
import type { ClusterSpec } from '../../api/cluster.js';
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
import { OWNER_LABEL } from '../../clients/kube/owned-objects.js';
import type { ProviderSupport } from '../../core/contract/admission.js';
import type { ClientAuthority } from '../../core/contract/client-authority.js';
import { done, firstRequeue, RequeueError, type HookResult } from '../../core/contract/hook-result.js';
import type { Peer } from '../../core/contract/peer.js';
import type {
  ClusterProvider,
  ClusterScope,
  Declaration,
  EtcdAccess,
  HookScope,
} from '../../core/contract/provider.js';
import { reachableScopesOf, requireEveryScope } from '../../core/contract/siblings.js';
import { hubCredentials } from '../operator-kit/certificates.js';
import { clientAuthorityOf } from '../operator-kit/client-authority.js';
import { delegate } from '../operator-kit/delegations.js';
import { CLIENT_PORT, MANAGED_FIELDS, managedSpecOf, referenceTo } from '../operator-kit/managed-spec.js';
import { checkNoNamesake, findExisting } from './adoption.js';
import { tryContext } from './context-trial/trial.js';
import { clearEverywhere, prepareOwnClaims, stopEverything } from './deletion.js';
import { discoverNativeClusters } from './discovery.js';
import { memberHooks } from './member-hooks.js';
import { MembershipReconciler } from './membership/membership-reconciler.js';
import { arrival } from './moves/arrival.js';
import { checkLink } from './moves/link-check.js';
import { removeMoveObjects } from './moves/move-objects.js';
import { NativeNames, PEER_LABEL } from './names.js';
import { RecoverQuorumProcedure } from './operations/recover-quorum.js';
import { RecoveryPlanner } from './operations/recovery-planner.js';
import { ReplaceMemberProcedure } from './operations/replace-member.js';
import { Reseeder } from './operations/reseeder.js';
import { RewindProcedure } from './operations/rewind.js';
import { RotateCertificatesProcedure } from './operations/rotate-certificates.js';
import { peerObjectNames } from './pod-template.js';
import { previewEverywhere } from './preview.js';
import { restorer } from './restorer.js';
import { awaitAddress } from './shared-objects.js';
import { sharedDifferences, shareEverywhere } from './sharing.js';
import { validate, validateChange, warnOf, warnOfChange } from './validation.js';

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
      'tls',
      'image',
      'pod',
      'expose',
      'networkPolicy',
      'maintenance',
      'spread',
      'peerNetwork',
    ],
    createsClusters: true,
    managesMembers: true,
    operations: ['Restart', 'Upgrade', 'ReplaceMember', 'RecoverQuorum', 'Rewind', 'RotateCertificates'],
    // A StatefulSet's name may have 52 characters, and a peer adds a dash and its ordinal.
    maxNameLength: 47,
  };

  readonly validate = validate;
  readonly validateChange = validateChange;
  readonly warnOf = warnOf;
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

  async equal(lead: HookScope): Promise<string[]> {
    const peers = await lead.peers.list();
    return [...(await sharedDifferences(lead, peers)), ...(await membership.differences(lead, peers))];
  }

  async preview(lead: ClusterScope): Promise<(ObjectChange | undefined)[]> {
    const room = await this.beforeCreate(lead);
    if (room.outcome !== 'done') throw new RequeueError(room);
    return previewEverywhere(lead);
  }

  async beforeCreate(lead: ClusterScope): Promise<HookResult> {
    // Endpoints are published once this check has passed, and it need not be made on every pass.
    if (lead.published.endpoints.length > 0) return done;
    return firstRequeue(...(await Promise.all(requireEveryScope(lead).map(checkNoNamesake)))) ?? done;
  }

  async create(lead: HookScope): Promise<HookResult> {
    const peers = await lead.peers.list();
    // This comes first, since the members' certificates must carry the published addresses.
    await shareEverywhere(lead, peers);
    return membership.step(lead, peers);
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

  async beforeDelete(lead: HookScope): Promise<HookResult> {
    for (const scope of reachableScopesOf(lead)) await prepareOwnClaims(scope);
    return done;
  }

  async delete(lead: HookScope): Promise<HookResult> {
    const strays = lead.placement.role === 'OldSide' ? await stopEverything(lead) : done;
    return firstRequeue(strays, await membership.dismantle(lead)) ?? clearEverywhere(lead);
  }

  async clientAuthority(scope: ClusterScope): Promise<ClientAuthority | undefined> {
    const authority = await clientAuthorityOf(scope);
    return authority && { ...authority, delegate: (usernames) => delegate(scope, usernames) };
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
];
export const provider = new NativeProvider();
