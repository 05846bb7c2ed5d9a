import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { NewEvent } from '../../../api/cluster-status.js';
import { changeOf, ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { EventStore } from '../../../core/inventory/events/event.store.js';
import { storableText } from '../../../lib/words.js';
import { ChangeFeed } from '../../../platform/database/change-feed.js';
import { ScheduleStore } from '../schedules/schedule.store.js';
import type { WindowEnding, WindowRecord } from './window.entity.js';
import { WindowStore } from './window.store.js';

const REASONS = { Gap: 'LogGap', Unsound: 'LogUnsound' };

/** Tells a window's cluster and schedule what has become of it. */
@Injectable()
export class WindowReporter {
  constructor(
    private readonly windows: WindowStore,
    private readonly clusters: ClusterStore,
    private readonly schedules: ScheduleStore,
    private readonly events: EventStore,
    private readonly changes: ChangeFeed,
  ) {}

  end(window: WindowRecord, cause: string, fault?: WindowEnding['fault']): Promise<void> {
    const ending = { time: new Date().toISOString(), cause: storableText(cause), fault };
    return this.windows.manager.transaction(async (manager) => {
      if (!(await this.windows.close(window, ending, manager))) return;
      const message = `The recovery window has ended at revision ${window.head.revision}. ${ending.cause}`;
      const event = fault ? { type: 'Warning', reason: REASONS[fault] } : { type: 'Normal', reason: 'WindowEnded' };
      await this.report(window, { ...event, message } as NewEvent, manager);
    });
  }

  /** Wakes whoever follows their status. */
  async report(window: WindowRecord, event?: NewEvent, manager: EntityManager = this.windows.manager): Promise<void> {
    const cluster = await this.clusters.find({ namespace: window.namespace, name: window.cluster }, manager);
    const schedule = await this.schedules.find({ uid: window.scheduleUid }, manager);
    if (cluster) await this.changes.publish(manager, changeOf('progress', cluster));
    if (schedule) await this.schedules.announce(manager, schedule);
    if (event && cluster) await this.events.record(cluster, event, manager);
    if (event && schedule) await this.events.record(schedule, event, manager, 'schedule');
  }
}
