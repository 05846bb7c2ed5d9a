import { Inject, Injectable } from '@nestjs/common';
import { deletionSettings } from '../../api/cluster.js';
import { SETTINGS, type Settings } from '../../platform/config/settings.js';
import { unlessUnreachable } from '../contract/hook-result.js';
import { ProviderRegistry } from '../contract/provider-registry.js';
import type { ClusterScope, Crossing, HookScope } from '../contract/scope.js';
import { noteProgress, orderOf } from '../engine/orders.js';
import type { ClusterRecord } from '../inventory/clusters/cluster.entity.js';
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
    const { placement = record.home } = options;
    const { connection, at } = await this.scopes.open(record, options);
    const crossingAt = placement.role === 'Home' ? await this.openCrossing(record) : undefined;
    const extrasAt = (signal: AbortSignal): Omit<HookScope, keyof ClusterScope> => ({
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
      crossing: crossingAt?.(signal),
      helperImage: this.settings.helperImage,
    });
    return { connection, at: (signal) => Object.assign(at(signal), extrasAt(signal)) };
  }

  private async openCrossing(record: ClusterRecord): Promise<((signal: AbortSignal) => Crossing) | undefined> {
    const { other: placement } = record;
    if (placement?.role !== 'Bridged') return undefined;
    const scopes = placement.lost ? undefined : await this.open(record, { placement }).catch(unlessUnreachable);
    scopes?.connection?.watch(this.providers.get(record.provider).watches ?? []);
    return (signal) => ({
      placement: { ...placement, spec: { ...placement.spec, ...deletionSettings(record.spec) } },
      aim: placement.aim,
      scope: scopes?.at(signal),
      makeHome: () => this.placements.swapBridged(record, placement),
      remove: () => this.placements.remove(record, placement),
    });
  }
}
