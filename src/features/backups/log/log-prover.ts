import { Inject, Injectable } from '@nestjs/common';
import { currentRevision, REWRITE_TIMEOUT_MS } from '../../../clients/etcd/maintenance.js';
import { LOG_DAMAGED } from '../../../clients/snapshots/log/segment.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { isFailure } from '../../../lib/errors.js';
import { withDeadline } from '../../../lib/time.js';
import { LOG, type Log } from '../../../platform/config/log.js';
import { WorksOn, type Job, type JobRun, type JobWorker } from '../../../platform/runtime/job.js';
import { JobStore } from '../../../platform/runtime/job.store.js';
import { SnapshotSourcePicker } from '../snapshot-source-picker.js';
import { LogFolderOpener } from './log-folder-opener.js';
import { INDEX_NAMES, type HashRecord } from './log-index.js';
import { RebuildLoader } from './rebuild-loader.js';
import { WindowReporter } from './window-reporter.js';
import { usableBasesOf, type WindowProof, type WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

const QUEUE = 'proof';
const TIMEOUT_MS = 6 * 3_600_000;
const [LOG_BEHIND_MS, RETRY_MS] = [500, 60_000];
/** A member that is still compacting can give a hash that fits no state. So the hub asks again, and asks another. */
const [MISMATCHES_BELIEVED, MISMATCH_PAUSE_MS] = [3, 3000];

function proofJob({ uid, namespace }: Pick<WindowRecord, 'uid' | 'namespace'>): Job {
  return { uid, namespace, priority: 'scheduled' };
}

/** Proves a window: takes etcd's hash of its keys, and works out the same hash from nothing but the store. */
@WorksOn(QUEUE)
@Injectable()
export class LogProver implements JobWorker {
  readonly slots = 2;

  constructor(
    private readonly windows: WindowStore,
    private readonly clusters: ClusterStore,
    private readonly sources: SnapshotSourcePicker,
    private readonly loader: RebuildLoader,
    private readonly folders: LogFolderOpener,
    private readonly reporter: WindowReporter,
    private readonly jobs: JobStore,
    @Inject(LOG) private readonly log: Log,
  ) {}

  ask(window: WindowRecord): Promise<void> {
    return this.windows.manager.transaction(async (manager) => {
      await this.windows.save(window, { isProofDue: true }, manager);
      await this.jobs.send(manager, QUEUE, proofJob(window));
    });
  }

  async unfinished(uid?: string): Promise<Job[]> {
    return (await this.windows.keys({ isProofDue: true, ...(uid && { uid }) })).map(proofJob);
  }

  async run(uid: string, { leaseSignal, onProgress }: JobRun): Promise<number | undefined> {
    const window = await this.windows.find(uid);
    if (!window || !(window.isProofDue || window.proof.pending)) return undefined;
    try {
      return await withDeadline(TIMEOUT_MS, leaseSignal, (signal) => this.prove(window, signal, onProgress));
    } catch (error) {
      if (!leaseSignal.aborted) this.log.warn({ err: error, window: uid }, 'A recovery window could not be proven');
      if (!isFailure(error, LOG_DAMAGED)) return leaseSignal.aborted ? 0 : RETRY_MS;
      return this.note(window, { pending: undefined });
    }
  }

  private async prove(window: WindowRecord, signal: AbortSignal, onProgress: () => void): Promise<number | undefined> {
    const { pending, verifiedRevision = 0, mismatches = 0 } = window.proof;
    const bases = usableBasesOf(window);
    if (!pending) {
      // A request that comes from here on gets a hash of its own.
      await this.windows.save(window, { isProofDue: false });
      const taken = window.ending || bases.length === 0 ? undefined : await this.takeHash(window, signal);
      if (!taken) return undefined;
      await this.note(window, { pending: taken, askedAt: new Date().toISOString() });
      await this.windows.hurry(window);
      return taken.revision > window.head.revision ? LOG_BEHIND_MS : 0;
    }
    if (pending.revision > window.head.revision && !window.ending)
      return Math.max(LOG_BEHIND_MS, (Date.now() - Date.parse(window.proof.askedAt ?? '')) / 10);
    // Starting where the last proof ended, it reads each segment that no proof has read.
    const base =
      bases.findLast(
        ({ record }) => record.facts.revision <= verifiedRevision && record.time < (window.proof.askedAt ?? ''),
      ) ?? bases[0];
    if (!base || base.record.facts.revision > pending.revision || pending.revision > window.head.revision)
      return this.note(window, { pending: undefined });
    const rebuild = await this.loader.load(window, base, pending.revision, signal, onProgress);
    const hash = await rebuild.hash(pending.compactRevision).finally(() => rebuild.close());
    if (hash === pending.hash) return this.pass(window, pending, signal);
    if (mismatches + 1 < MISMATCHES_BELIEVED) {
      await this.windows.save(window, {
        isProofDue: true,
        proof: { ...window.proof, pending: undefined, mismatches: mismatches + 1 },
      });
      return MISMATCH_PAUSE_MS;
    }
    const cause = `At revision ${pending.revision}, etcd's hash of its keys is ${pending.hash}, and the store gives ${hash}.`;
    await this.reporter.end(window, cause, 'Unsound');
    return this.note(window, { pending: undefined });
  }

  /** The hash holds up the member's writes, so it is taken from another follower than the watch is on, if there is one. */
  private async takeHash(window: WindowRecord, signal: AbortSignal): Promise<HashRecord | undefined> {
    const cluster = await this.clusters.find({ uid: window.clusterUid ?? '' });
    if (!cluster) return undefined;
    return this.sources.use(cluster, 1 + (window.proof.mismatches ?? 0), signal, async ({ client, observation }) => {
      if (observation.clusterId !== window.manifest.clusterId) return undefined;
      await currentRevision(client.lean);
      const { header, hash, compact_revision } = await client.call(
        'Maintenance/HashKV',
        { revision: 0 },
        REWRITE_TIMEOUT_MS,
      );
      return {
        format: 1,
        revision: Number(header.revision),
        compactRevision: Number(compact_revision),
        hash: Number(hash),
      };
    });
  }

  private async pass(window: WindowRecord, proven: HashRecord, signal: AbortSignal): Promise<number | undefined> {
    const { uid, proof } = window;
    const earlier =
      proof.verifiedRevision && proof.verifiedRevision !== proven.revision ? [proof.verifiedRevision] : [];
    await this.folders.use(window, signal, async (folder) => {
      await folder.writeRecord(INDEX_NAMES.hash(uid, proven.revision), proven);
      await folder.remove(earlier.map((revision) => INDEX_NAMES.hash(uid, revision)));
    });
    const next = await this.note(window, { pending: undefined, mismatches: 0, verifiedRevision: proven.revision });
    await this.reporter.report(window);
    return next;
  }

  /** Resolves to the delay before the job's next run, which a request that came meanwhile needs. */
  private async note(window: WindowRecord, changes: WindowProof): Promise<number | undefined> {
    await this.windows.save(window, { proof: { ...window.proof, ...changes } });
    return window.isProofDue ? 0 : undefined;
  }
}
