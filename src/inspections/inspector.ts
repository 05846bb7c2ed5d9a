import { Inject, Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { LOG, type Log } from '../config/log.js';
import { roundMsOf, SETTINGS, type Settings } from '../config/settings.js';
import { Telemetry } from '../config/telemetry.js';
import { isDatabaseOutage } from '../database/outage.js';
import { HealthPoller } from '../health/health-poller.js';
import { placeOf } from '../health/poll-schedule.js';
import { INSPECTION_TYPES, isSwitchedOn, needsSight, type InspectionType } from '../resources/inspection-settings.js';
import { messageOf } from '../support/errors.js';
import { sameJson } from '../support/json.js';
import { Pace } from '../support/pace.js';
import { sentence } from '../support/words.js';
import { WorkQueue } from '../support/work-queue.js';
import { INSPECTIONS } from './checks/index.js';
import { FindingWriter } from './finding-writer.js';
import type { Inspection, Verdict } from './inspection.js';
import { eventFor, nextFinding, restates } from './next-finding.js';
import { Inspected, Post, type PolledCluster } from './post.js';
import { Sources } from './sources.js';

type Lane = Exclude<Inspection['cost'], 'free'>;

const WORKERS_PER_CONTEXT: Record<Lane, number> = { light: 8, heavy: 2 };
/** A new cluster has this many rounds to come up before anything is held against it. */
const CREATION_ROUNDS = 10;
const LOST_ROUNDS = 10;
const WIDEST_SPACING_MS = 50;
/** While the hub is short of CPU, polls come first. */
const YIELDING_SPACING_MS = 250;

/** Imports without a context share nothing, so they are spread over 16 groups. */
function groupOf({ context, uid }: PolledCluster): string {
  return context ?? `/${uid.slice(0, 1)}`;
}

/** What an inspection remembers, and any connection that it holds, last only while this and its own settings stay the same. */
function premiseOf({ cluster: { spec, reading }, roundMs }: Inspected): string {
  const { clusterId, healthChangedAt } = reading.detail;
  const isLost = reading.health === 'Unknown' && Date.now() - Date.parse(healthChangedAt) > LOST_ROUNDS * roundMs;
  return JSON.stringify([spec.connection, clusterId, isLost]);
}

/** Runs each cluster's inspections when they are due. It follows the polls, and so is spread out as they are. */
@Injectable()
export class Inspector implements OnModuleInit, BeforeApplicationShutdown {
  private readonly subjects = new Map<string, Inspected>();
  private readonly lanes: Record<Lane, WorkQueue>;
  private readonly paces = { light: new Pace(() => this.spacingMs()), heavy: new Pace(() => this.spacingMs()) };
  private stopped = false;

  constructor(
    private readonly poller: HealthPoller,
    private readonly writer: FindingWriter,
    private readonly sources: Sources,
    private readonly telemetry: Telemetry,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOG) private readonly log: Log,
  ) {
    this.lanes = { light: this.openLane('light'), heavy: this.openLane('heavy') };
    telemetry.watchQueue('inspection', () => this.lanes.light.depth + this.lanes.heavy.depth);
  }

  onModuleInit(): void {
    this.poller.on('polled', (cluster, reading, tenure) => this.follow(Object.assign(cluster, { reading }), tenure));
    this.poller.on('released', (uid) => this.release(uid));
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopped = true;
    for (const uid of this.subjects.keys()) this.release(uid);
    for (const pace of Object.values(this.paces)) pace.stop();
    await Promise.all(Object.values(this.lanes).map((lane) => lane.stop()));
  }

  private openLane(cost: Lane): WorkQueue {
    return new WorkQueue({
      workersPerGroup: WORKERS_PER_CONTEXT[cost],
      work: (uid) => this.work(uid, cost),
      onError: (uid, err) => this.complain(uid, err),
    });
  }

  private follow(cluster: PolledCluster, tenure: AbortSignal): void {
    if (this.stopped) return;
    // Another hub may have inspected it meanwhile.
    if (this.subjects.get(cluster.uid)?.tenure !== tenure) this.release(cluster.uid);
    const subject =
      this.subjects.get(cluster.uid) ?? new Inspected(cluster, tenure, this.sources, roundMsOf(this.settings));
    this.subjects.set(cluster.uid, Object.assign(subject, { cluster }));
    if (subject.findings) this.startDue(subject);
    else this.recall(subject).catch((err: unknown) => this.complain(cluster.uid, err));
  }

  private release(uid: string): void {
    for (const post of this.subjects.get(uid)?.posts.values() ?? []) post.end();
    this.subjects.delete(uid);
  }

  private startDue(subject: Inspected): void {
    const premise = premiseOf(subject);
    for (const type of INSPECTION_TYPES) {
      const post = this.postFor(subject, type, premise);
      if (!post || !this.isDue(post)) continue;
      const { cost } = INSPECTIONS[type];
      if (cost === 'free') void this.run(subject, post);
      else this.lanes[cost].wake(subject.cluster.uid, groupOf(subject.cluster));
    }
  }

  private async recall(subject: Inspected): Promise<void> {
    const { uid } = subject.cluster;
    const stored = await this.sources.findingsOf(uid);
    if (subject.findings) return;
    subject.findings = new Map(stored.map((finding) => [finding.type, finding]));
    if (this.subjects.get(uid) === subject) this.startDue(subject);
  }

  private async work(uid: string, cost: Lane): Promise<undefined> {
    const subject = this.subjects.get(uid);
    const due = (): Post[] =>
      [...(subject?.posts.values() ?? [])].filter((post) => INSPECTIONS[post.type].cost === cost && this.isDue(post));
    if (!subject || due().length === 0) return;
    await this.paces[cost].turn();
    // Side by side, so that those which share the members' metrics stay in step.
    await Promise.all(due().map((post) => this.run(subject, post)));
  }

  private complain(uid: string, err: unknown): void {
    this.log[isDatabaseOutage(err) ? 'debug' : 'warn']({ err, uid }, 'Cannot inspect a cluster');
  }

  /** A fleet that falls due at once, as after a start, is spread over most of a round, and then stays so. */
  private spacingMs(): number {
    if (this.poller.hasBacklog) return YIELDING_SPACING_MS;
    return Math.min((0.8 * roundMsOf(this.settings)) / this.subjects.size, WIDEST_SPACING_MS);
  }

  /** Nothing for an inspection that does not apply now, whose finding then goes. */
  private postFor(subject: Inspected, type: InspectionType, premise: string): Post | undefined {
    const { cluster, posts, findings, roundMs, tenure } = subject;
    const { spec, reading, createdAt, deletionRequestedAt } = cluster;
    const isComingUp =
      spec.size !== undefined && !reading.detail.everWhole && Date.now() - +createdAt < CREATION_ROUNDS * roundMs;
    const isWanted = isSwitchedOn(spec, type) && INSPECTIONS[type].appliesTo?.(cluster) !== false;
    const applies = isWanted && (type === 'sync' || !(isComingUp || deletionRequestedAt));
    const known = posts.get(type);
    if (applies && known?.premise === premise && sameJson(known.settings, spec.inspections?.[type])) return known;
    known?.end();
    posts.delete(type);
    if (!applies && findings?.delete(type))
      this.writer.add({ cluster, key: { clusterUid: cluster.uid, type }, tenure });
    if (!applies) return undefined;
    // A restart of the hub must not hash the whole fleet at once.
    const ranAt = !known && INSPECTIONS[type].cost === 'heavy' ? +(findings?.get(type)?.checkedAt ?? 0) : 0;
    return posts.set(type, new Post(subject, type, premise, ranAt)).get(type);
  }

  private isDue(post: Post): boolean {
    if (post.hasEnded || (needsSight(post.type) && post.reading.health === 'Unknown')) return false;
    const inspection = INSPECTIONS[post.type];
    const intervalMs = inspection.intervalMs?.(post) ?? (inspection.cost === 'free' ? 0 : post.roundMs);
    // Each cluster cuts its first long wait by another share, so that rare inspections spread over their interval too.
    const waitMs =
      post.runs === 1
        ? Math.min(intervalMs, Math.max(post.roundMs, intervalMs * placeOf(post.cluster.uid)))
        : intervalMs;
    return Date.now() - post.ranAt >= waitMs - Math.min(this.settings.pollInterval, waitMs) / 2;
  }

  private async run(subject: Inspected, post: Post): Promise<void> {
    const { type } = post;
    const inspection = INSPECTIONS[type];
    post.now = post.ranAt = Date.now();
    post.runs += 1;
    let verdict: Verdict | undefined;
    try {
      verdict = await inspection.inspect(post);
    } catch (error) {
      verdict = { severity: 'unknown', message: `The inspection failed: ${sentence(messageOf(error))}` };
    }
    if (inspection.cost !== 'free') this.telemetry.inspectionTime.observe({ type }, (Date.now() - post.now) / 1000);
    if (!verdict || post.hasEnded || subject.tenure.aborted) return;

    const { previous, cluster } = post;
    if (inspection.cost !== 'heavy' && restates(verdict, previous)) return;
    const key = { clusterUid: cluster.uid, type };
    const finding = nextFinding(key, previous, verdict, new Date());
    subject.findings?.set(type, finding);
    this.writer.add({ cluster, key, finding, event: eventFor(previous, finding), tenure: subject.tenure });
  }
}
