import type { ClusterRecord } from '../clusters/cluster.entity.js';
import type { SourcePlacement } from '../clusters/other-placement.js';
import type { ReadingRecord } from '../clusters/reading.entity.js';
import type { MemberClient } from '../etcd/member-client.js';
import type { Observation } from '../etcd/survey.js';
import type { FindingRecord } from '../findings/finding.entity.js';
import type { MemberStatus } from '../resources/cluster-status.js';
import type { InspectionType } from '../resources/inspection-settings.js';
import { qualifiedName } from '../resources/metadata.js';
import type { SizeAt } from './forecast.js';
import type { BackupState, Scene } from './inspection.js';
import { MetricsWindow } from './metrics-window.js';
import type { Sources } from './sources.js';

export type PolledCluster = ClusterRecord & { reading: ReadingRecord };

/** What the hub holds in memory about a cluster that it inspects. */
export class Inspected {
  /** Nothing until the stored ones have been read. */
  findings?: Map<InspectionType, FindingRecord>;
  readonly posts = new Map<InspectionType, Post>();
  private readonly window = new MetricsWindow();
  private lastRead?: { at: number; window: Promise<MetricsWindow> };

  constructor(
    public cluster: PolledCluster,
    readonly tenure: AbortSignal,
    readonly sources: Sources,
    readonly roundMs: number,
  ) {}

  metrics(): Promise<MetricsWindow> {
    if (!this.lastRead || Date.now() - this.lastRead.at > this.roundMs / 2)
      this.lastRead = { at: Date.now(), window: this.sources.readMetrics(this.cluster, this.window) };
    return this.lastRead.window;
  }
}

/** One inspection of one cluster, for as long as its premise holds. */
export class Post implements Scene {
  now = 0;
  runs = 0;
  hasEnded = false;
  /** This inspection's own, as they were when the post began. */
  readonly settings: unknown;
  private memory?: unknown;
  /** Made only for the few that ask: each takes nearly 1 KiB. */
  private ending?: AbortController;

  constructor(
    private readonly subject: Inspected,
    readonly type: InspectionType,
    readonly premise: string,
    public ranAt: number,
  ) {
    this.settings = subject.cluster.spec.inspections?.[type];
  }

  get cluster(): ClusterRecord {
    return this.subject.cluster;
  }

  get name(): string {
    return qualifiedName(this.cluster);
  }

  get reading(): ReadingRecord {
    return this.subject.cluster.reading;
  }

  get members(): MemberStatus[] {
    return this.reading.detail.members;
  }

  get roundMs(): number {
    return this.subject.roundMs;
  }

  get previous(): FindingRecord | undefined {
    return this.subject.findings?.get(this.type);
  }

  get ended(): AbortSignal {
    this.ending ??= new AbortController();
    if (this.hasEnded) this.ending.abort();
    return this.ending.signal;
  }

  end(): void {
    this.hasEnded = true;
    this.ending?.abort();
  }

  recall<Memory>(initial: () => Memory): Memory {
    return (this.memory ??= initial()) as Memory;
  }

  clientOf(member: MemberStatus): MemberClient | undefined {
    return this.subject.sources.clientOf(this.cluster, member);
  }

  metrics(): Promise<MetricsWindow> {
    return this.subject.metrics();
  }

  backups(): Promise<BackupState> {
    return this.subject.sources.backupsOf(this.cluster);
  }

  sizesSince(time: number): Promise<SizeAt[]> {
    return this.subject.sources.sizesSince(this.cluster, time);
  }

  observeSource(source: SourcePlacement): Promise<Observation> {
    return this.subject.sources.observeSource(this.cluster, source);
  }

  zoneOf(node: string): Promise<string | undefined> {
    return this.subject.sources.zoneOf(this.cluster, node);
  }
}
