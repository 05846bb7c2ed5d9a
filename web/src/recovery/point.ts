import { useQuery } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { api, bodyOf, named, problemOf } from '../api/client';
import { ONCE } from '../api/queries';
import type { Activity, ObjectName } from '../api/types';
import type { Draft } from '../forms/paths';
import { useUrlState } from '../ui/filters';
import { formatTime } from '../ui/format';

/** A point in a cluster's history. Its time is in full. */
export type Point = { time: string; revision?: never } | { revision: number; time?: never };

export interface AskedPoint {
  point?: Point;
  /** What the URL says, as a person would type it. */
  text: string;
  /** False while the URL names a point that has not been understood. */
  isSettled: boolean;
  fault?: string;
}

export function describePoint({ time, revision }: Point): string {
  return time ? formatTime(time) : `revision ${revision}`;
}

/** The point as a form shows it. */
export function fieldsOfPoint(point: Point): Draft {
  return point.time ? { time: formatTime(point.time) } : point;
}

export function readActivity(cluster: ObjectName, query: { since: string; until?: string }): Promise<Activity> {
  const params = { ...named(cluster), query };
  return bodyOf(api.GET('/api/v1/namespaces/{namespace}/clusters/{name}/activity', { params }));
}

const isInFull = (time: string): boolean => new Date(time).toJSON() === time;

/** The point in the URL. A time such as "20m ago" is replaced there by the hub's reading of it, so that it stands still. */
export function useUrlPoint(cluster: ObjectName): AskedPoint {
  const [params, change] = useUrlState();
  const [time, revision] = [params.get('time') ?? '', params.get('revision') ?? ''];
  const { data: inFull, error } = useQuery({
    queryKey: ['moment', time],
    // This route echoes its times, and unlike the keys it is cheap, open to a viewer and not audited.
    queryFn: async () => (await readActivity(cluster, { since: time, until: time })).since,
    enabled: time !== '' && !isInFull(time),
    ...ONCE,
  });
  const pin = useEffectEvent((moment: string) => change({ time: moment }));
  useEffect(() => {
    if (inFull) pin(inFull);
  }, [inFull]);

  if (isInFull(time)) return { point: { time }, text: formatTime(time), isSettled: true };
  if (time) return { text: time, isSettled: false, fault: problemOf(error)?.errors?.[0]?.message ?? error?.message };
  if (/^0*[1-9]\d*$/.test(revision)) return { point: { revision: Number(revision) }, text: revision, isSettled: true };
  return { text: revision, isSettled: !revision, fault: revision && 'A revision is a whole number, from 1.' };
}
