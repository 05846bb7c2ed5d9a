import type { MemberStatus } from '../../api/cluster-status.js';
import type { InspectionType } from '../../api/inspection-settings.js';
import { qualifiedName, type Labels } from '../../api/metadata.js';
import type { OperationType } from '../../api/operation.js';
import type { MemberClient } from '../../clients/etcd/member-client.js';
import type { Observation } from '../../clients/etcd/survey.js';
import type { FindingRecord } from '../../core/findings/finding.entity.js';
import type { ClusterRecord } from '../../core/inventory/clusters/cluster.entity.js';
import type { SourcePlacement } from '../../core/inventory/clusters/placement.js';
import type { ReadingRecord } from '../../core/inventory/clusters/reading.entity.js';
import type { BackupState } from '../backups/index.js';
import type { CheckInputReader } from './check-input-reader.js';
import type { SizePoint } from './forecast.js';
import { MetricsWindow } from './metrics-window.js';

export type PolledCluster = ClusterRecord & { reading: ReadingRecord };

/** What the hub holds in memory about a cluster that it inspects. */
export class InspectedCluster {
  /** `undefined` until the stored findings have been read. */
  findings?: Map<InspectionType, FindingRecord>;
  readonly checkStates = new Map<InspectionType, CheckState>();
  private readonly window = new MetricsWindow();
  private lastRead?: { at: number; window: Promise<MetricsWindow> };

  constructor(
    public cluster: PolledCluster,
    readonly leaseSignal: AbortSignal,
    readonly sources: CheckInputReader,
    readonly roundMs: number,
  ) {}

  metrics(): Promise<MetricsWindow> {
    if (!this.lastRead || Date.now() - this.lastRead.at > this.roundMs / 2)
      this.lastRead = { at: Date.now(), window: this.sources.readMetrics(this.cluster, this.window) };
    return this.lastRead.window;
  }
}

/** The run state of one inspection of one cluster. It is replaced when its `cacheKey` or its settings change. */
export class CheckState {
  now = 0;
  runs = 0;
  hasEnded = false;
  /** This inspection's entry in `spec.inspections`, as it was when this state was created. */
  readonly settings: unknown;
  private memory?: unknown;
  /** Created lazily, since few inspections use `ended` and each controller takes nearly 1 KiB. */
  private endController?: AbortController;

  constructor(
    private readonly inspected: InspectedCluster,
    readonly type: InspectionType,
    readonly cacheKey: string,
    public ranAt: number,
  ) {
    this.settings = inspected.cluster.spec.inspections?.[type];
  }

  /** Whether the cluster's provider has this operation, so that a remedy may name it. */
  offers(type: OperationType): boolean {
    return this.inspected.sources.offers(this.cluster, type);
  }

  get cluster(): ClusterRecord {
    return this.inspected.cluster;
  }

  /** The cluster's name as the CLI takes it: namespace/name. */
  get name(): string {
    return qualifiedName(this.cluster);
  }

  get reading(): ReadingRecord {
    return this.inspected.cluster.reading;
  }

  get members(): MemberStatus[] {
    return this.reading.detail.members;
  }

  /** The time between two rounds of inspections: a minute by default. */
  get roundMs(): number {
    return this.inspected.roundMs;
  }

  get previous(): FindingRecord | undefined {
    return this.inspected.findings?.get(this.type);
  }

  /** Fires when the inspection is switched off or changed, or the cluster is no longer this hub's to inspect. */
  get ended(): AbortSignal {
    this.endController ??= new AbortController();
    if (this.hasEnded) this.endController.abort();
    return this.endController.signal;
  }

  end(): void {
    this.hasEnded = true;
    this.endController?.abort();
  }

  /** Returns the state that this inspection keeps in memory for this cluster, until `ended` fires. */
  recall<Memory>(initial: () => Memory): Memory {
    return (this.memory ??= initial()) as Memory;
  }

  /** The poller's connection, if the member answered. Long work takes a `dedicatedConnection`. */
  clientOf(member: MemberStatus): MemberClient | undefined {
    return this.inspected.sources.clientOf(this.cluster, member);
  }

  /** The members' own metrics, read once a round. */
  metrics(): Promise<MetricsWindow> {
    return this.inspected.metrics();
  }

  backups(): Promise<BackupState> {
    return this.inspected.sources.backupsOf(this.cluster.uid);
  }

  sizesSince(time: number): Promise<SizePoint[]> {
    return this.inspected.sources.sizesSince(this.cluster, time);
  }

  /** Observes the etcd that a move has left behind. */
  observeSource(source: SourcePlacement): Promise<Observation> {
    return this.inspected.sources.observeSource(this.cluster, source);
  }

  get contextLabels(): Labels {
    return this.inspected.sources.contextLabelsOf(this.cluster);
  }

  zoneOf(node: string): Promise<string | undefined> {
    return this.inspected.sources.zoneOf(this.cluster, node);
  }
}
