import { Injectable } from '@nestjs/common';
import { createHash, randomUUID } from 'node:crypto';
import { authRevisionOf } from '../../../clients/etcd/auth.js';
import { LOG_DAMAGED } from '../../../clients/snapshots/log/segment.js';
import { lineageOf } from '../../../core/inventory/clusters/cluster-lineage.js';
import type { ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { isFailure } from '../../../lib/errors.js';
import { canonicalJson } from '../../../lib/json.js';
import type { ScheduleRecord } from '../schedules/schedule.entity.js';
import type { SourceMember } from '../snapshot-source-picker.js';
import { LogFolderOpener } from './log-folder-opener.js';
import type { LogFolder } from './log-folder.js';
import { logPlaceOf } from './log-place.js';
import type { Heartbeat } from './revision-clock.js';
import { takeOverSegments } from './segment-takeover.js';
import { WindowReporter } from './window-reporter.js';
import { WindowRecord, type LogPlace, type WindowEnding } from './window.entity.js';
import { WindowStore } from './window.store.js';

/** What a stream has found out when it has reached a member. */
export interface StreamStart {
  schedule: ScheduleRecord;
  cluster: ClusterRecord;
  source: SourceMember;
  beat: Heartbeat;
}

/** The key is hashed with the window's UID, so that equal keys do not show in the database. */
export async function packingOf(uid: string, { url, access }: LogPlace, folder: LogFolder): Promise<string> {
  const [key] = await folder.encryptionKeys();
  const settings = [uid, url, access.endpoint, access.compression ?? 'none', access.encryption, key];
  return createHash('sha256').update(canonicalJson(settings)).digest('hex');
}

function breakOf(
  { manifest, head }: WindowRecord,
  { cluster, source, beat }: StreamStart,
): Omit<WindowEnding, 'time'> | undefined {
  const { id, formerClusterId } = lineageOf(cluster);
  const isSameEtcd = source.observation.clusterId === manifest.clusterId;
  if (!isSameEtcd && formerClusterId === manifest.clusterId)
    return { cause: 'A rewind, a recovery, a move or a failover has put the data in a new etcd cluster.' };
  if (!isSameEtcd || id !== manifest.lineage)
    return { cause: 'The data was replaced, and not by the hub.', fault: 'Gap' };
  if (beat.revision < head.revision) return { cause: `etcd has gone back to revision ${beat.revision}.`, fault: 'Gap' };
  return undefined;
}

/** Gives a stream the window to write: the schedule's open one if it can go on, and otherwise a new one. */
@Injectable()
export class WindowOpener {
  constructor(
    private readonly windows: WindowStore,
    private readonly folders: LogFolderOpener,
    private readonly reporter: WindowReporter,
  ) {}

  /** `open` is as `catchUp` gave it, before the heartbeat was taken. */
  async open(open: WindowRecord | undefined, start: StreamStart, signal: AbortSignal): Promise<WindowRecord> {
    const ending = open && breakOf(open, start);
    if (open && !ending) return open;
    if (open && ending) await this.reporter.end(open, ending.cause, ending.fault);
    const { schedule, cluster, source, beat } = start;
    const [uid, place, createdAt] = [randomUUID(), logPlaceOf(schedule), new Date(beat.askedAt)];
    const { revision } = beat;
    const window = Object.assign(new WindowRecord(), place, {
      uid,
      cluster: cluster.name,
      clusterUid: cluster.uid,
      scheduleUid: schedule.uid,
      manifest: {
        format: 1,
        startTime: createdAt.toISOString(),
        startRevision: revision,
        clusterId: source.observation.clusterId,
        lineage: lineageOf(cluster).id,
        encrypted: place.access.encryption !== undefined,
      },
      packing: await this.folders.use(place, signal, (folder) => packingOf(uid, place, folder)),
      length: schedule.spec.continuous?.window,
      createdAt,
      firstSegment: 1,
      head: { index: 0, hash: '', revision },
      toTime: createdAt.toISOString(),
      authState: await authRevisionOf(source.client),
      baseWantedAt: new Date(),
      proof: {},
      isProofDue: false,
      ending: null,
      bases: [],
    });
    await this.windows.manager.transaction((manager) => this.windows.insert(window, manager));
    return window;
  }

  /** The schedule's open window, with the segments that its last writer stored and did not get to note. */
  async catchUp(schedule: ScheduleRecord, clusterUid: string, signal: AbortSignal): Promise<WindowRecord | undefined> {
    const [window, place] = [await this.windows.openOf(schedule.uid), logPlaceOf(schedule)];
    if (!window) return undefined;
    try {
      await this.folders.use(place, signal, async (folder) => {
        if (window.packing !== (await packingOf(window.uid, place, folder)))
          return this.reporter.end(window, "The schedule's store, compression or key has changed.");
        await this.windows.save(window, { access: place.access });
        await takeOverSegments(window, folder, this.windows);
        if (window.clusterUid !== clusterUid) await this.reporter.end(window, 'The cluster was deleted.');
      });
    } catch (error) {
      if (!isFailure(error, LOG_DAMAGED)) throw error;
      await this.reporter.end(window, error.message, 'Unsound');
    }
    return window.ending ? undefined : window;
  }
}
