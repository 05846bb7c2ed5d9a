import { Inject, Injectable } from '@nestjs/common';
import { deletionSettings } from '../../api/cluster.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import type { Placement } from '../contract/placement.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterScope, HookScope } from '../contract/scope.js';
import { noteProgress, orderOf } from '../engine/orders.js';
import { placementsOfEtcd, type ClusterRecord } from '../inventory/clusters/cluster.entity.js';
import { isSeparate } from '../inventory/clusters/placement.js';
import { PlacementStore } from '../inventory/clusters/placement.store.js';
import { EventStore } from '../inventory/events/event.store.js';
import { EtcdSessionPool } from './etcd-session-pool.js';
import { ProviderScopeFactory, type ScopeOptions, type ScopeSource } from './provider-scope-factory.js';

/** Opens the scopes of the hooks that may write. They change the record in memory, and the caller stores it. */
@Injectable()
export class HookScopeFactory {
  constructor(
    private readonly scopes: ProviderScopeFactory,
    private readonly sessions: EtcdSessionPool,
    private readonly providers: ProviderRegistry,
    private readonly placements: PlacementStore,
    private readonly events: EventStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async open(record: ClusterRecord, options: ScopeOptions = {}): Promise<ScopeSource<HookScope>> {
    const { connection, siblingConnections = [], at } = await this.scopes.open(record, options);
    for (const sibling of siblingConnections) sibling.watch(this.providers.get(record.provider).watches ?? []);
    return { connection, at: (signal) => this.extend(record, at(signal)) };
  }

  private extend(record: ClusterRecord, scope: ClusterScope): HookScope {
    const [{ placement, siblings }, { other }] = [scope, record];
    const bridged = other?.role === 'Bridged' && siblings.length > 0 ? other : undefined;
    const placementOf = (id: string): Placement => placementsOfEtcd(record).find((one) => one.id === id) as Placement;
    const extras: Omit<HookScope, Exclude<keyof ClusterScope, 'siblings'>> = {
      publish: (published) => {
        if (!isSeparate(placement)) record.progress.published = published;
      },
      emit: (event) => this.events.record(record, event),
      observe: () =>
        isSeparate(placement) ? this.sessions.observeAt(record, placement) : this.sessions.observe(record),
      clientOf: (memberId) => this.sessions.memberClient(record.uid, memberId),
      lastPoll: record.reading,
      order: orderOf(record),
      progress: () => record.progress.members ?? {},
      noteProgress: (changes) => noteProgress(record, changes),
      siblings: siblings.map((sibling) => ({
        placement: { ...sibling.placement, spec: { ...sibling.placement.spec, ...deletionSettings(record.spec) } },
        scope: sibling.scope && this.extend(record, sibling.scope),
      })),
      aim: bridged?.aim,
      makeHome: (id) =>
        bridged ? this.placements.swapBridged(record, bridged) : this.placements.turnSpread(record, placementOf(id)),
      removePlacement: (id) => this.placements.remove(record, placementOf(id)),
      helperImage: this.settings.helperImage,
    };
    return Object.assign(scope, extras);
  }
}
