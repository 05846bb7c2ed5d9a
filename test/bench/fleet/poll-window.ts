import { setTimeout as pause } from 'node:timers/promises';
import type { BenchHub } from './bench-hub.js';
import { percentile } from './figures.js';
import { residentMibOf } from './usage.js';

export interface PollWindow {
  polls: number;
  /** Runs of the `disk` inspection, which reads the members' metrics. A hub that is short of CPU puts them off. */
  inspections: number;
  /** The CPU time of the hub and Postgres together. */
  cpuMs: number;
  postgresCpuMs: number;
  cores: number;
  /** The p99 age of the stored readings, sampled throughout the window. */
  ageP99Seconds: number;
  /** The sampled readings that were not Healthy. */
  unhealthy: number;
  /** The hub's resident memory at each sample. */
  residentMib: number[];
}

const POLLS = 'etcdhub_poll_duration_seconds_count';
const INSPECTIONS = 'etcdhub_inspection_duration_seconds_count{type="disk"}';
/** Prime, so that the samples fall all over the poll interval. */
const SAMPLES = 61;

const SAMPLE = `
  SELECT array_agg(extract(epoch FROM clock_timestamp() - observed_at)::real) AS ages,
    count(*) FILTER (WHERE health <> 'Healthy')::int AS unhealthy
  FROM readings JOIN clusters ON uid = cluster_uid WHERE name NOT IN (SELECT unnest($1::text[]))`;

/** Watches a hub poll. The readings of the clusters `leftOut` are not sampled. */
export async function watchPolls(hub: BenchHub, windowMs: number, leftOut: string[] = []): Promise<PollWindow> {
  // A scrape of a large fleet costs CPU, so both scrapes stay outside the window, and polls are counted as a rate.
  const countPolls = async () => ({ at: performance.now(), read: await hub.scrape() });
  const first = await countPolls();
  await pause(Math.min(performance.now() - first.at, windowMs / 10));
  const [startedAt, before] = [performance.now(), hub.cpuMs()];
  const [ages, residentMib]: [number[][], number[]] = [[], []];
  let unhealthy = 0;
  for (let sample = 1; sample <= SAMPLES; sample += 1) {
    await pause(Math.max(0, startedAt + (sample * windowMs) / SAMPLES - performance.now()));
    const [row] = (await hub.database.query(SAMPLE, [leftOut])).rows;
    ages.push(row.ages ?? []);
    unhealthy += row.unhealthy;
    residentMib.push(residentMibOf(hub.pid));
  }
  const [elapsedMs, after] = [performance.now() - startedAt, hub.cpuMs()];
  const last = await countPolls();
  const postgresCpuMs = after.postgres - before.postgres;
  const cpuMs = after.hub - before.hub + postgresCpuMs;
  const growthOf = (series: string) => ((last.read(series) - first.read(series)) * elapsedMs) / (last.at - first.at);
  return {
    polls: growthOf(POLLS),
    inspections: growthOf(INSPECTIONS),
    cpuMs,
    postgresCpuMs,
    cores: cpuMs / elapsedMs,
    ageP99Seconds: ages.flat().length > 0 ? percentile(ages.flat(), 0.99) : 0,
    unhealthy,
    residentMib,
  };
}
