import type { Cluster, Schedule } from '../api/types';

/** The summary of all of a cluster's schedules and drills. */
export interface Cover {
  worst?: Schedule;
  nextRunTime?: string;
  /** The phase of the drill that ended last, whoever started it. */
  lastDrill?: string;
}

/** Groups schedules by their cluster's `namespace/name`. */
export function groupByCluster(schedules: Schedule[]): Map<string, Schedule[]> {
  const groups = new Map<string, Schedule[]>();
  for (const schedule of schedules) {
    const id = `${schedule.metadata.namespace}/${schedule.spec.backupTemplate.source.cluster ?? ''}`;
    groups.set(id, [...(groups.get(id) ?? []), schedule]);
  }
  return groups;
}

/** A failing schedule must not hide behind a working schedule, nor a working one behind a paused one. */
function rankOf({ spec, status }: Schedule): number {
  return spec.paused ? 0 : status.conditions.some((condition) => condition.status === 'False') ? 2 : 1;
}

export function summarize(schedules: Schedule[], ofCluster: Cluster['status']['lastDrill']): Cover {
  // Only its schedule knows of a drill that could not start.
  const scheduled = schedules.flatMap(({ status: { lastDrill } }) =>
    lastDrill ? { phase: lastDrill.phase, time: lastDrill.completionTime ?? '' } : [],
  );
  const drills = [...scheduled, ...(ofCluster ? [ofCluster] : [])].sort((a, b) => a.time.localeCompare(b.time));
  return {
    worst: schedules.toSorted((a, b) => rankOf(b) - rankOf(a))[0],
    nextRunTime: schedules.flatMap(({ status }) => status.nextRunTime ?? []).sort()[0],
    lastDrill: drills.at(-1)?.phase,
  };
}
