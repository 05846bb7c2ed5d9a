const MINUTE_MS = 60_000;

export const FULL = {
  pollMs: 10_000,
  smallFleet: 300,
  largeFleet: 3000,
  /** The fleet size for the replicas and the soak. */
  mediumFleet: 600,
  contexts: 100,
  /** The window is one round of inspections. Rarer work is spread evenly, so the window holds its share. */
  windowMs: MINUTE_MS,
  /** The wait, once a new fleet is healthy, for the first inspections, which waited for the first polls. */
  settlingMs: 2 * MINUTE_MS,
  realClusters: 20,
  apiServers: 4,
  created: 1000,
  edits: 300,
  quietMs: 5 * MINUTE_MS,
  listed: 10_000,
  pagesPerClient: 200,
  backupMib: 1024,
  quietLogs: 500,
  changes: 1_000_000,
  /** How often a measurement that is timed singly is repeated. */
  repeats: 3,
  soakMs: 30 * MINUTE_MS,
};

export type Scale = typeof FULL;

/** This scale only shows that the benchmark works. */
export const QUICK: Scale = {
  pollMs: 500,
  smallFleet: 10,
  largeFleet: 20,
  mediumFleet: 20,
  contexts: 10,
  windowMs: 1000,
  settlingMs: 0,
  realClusters: 1,
  apiServers: 1,
  created: 20,
  edits: 3,
  quietMs: 500,
  listed: 1000,
  pagesPerClient: 2,
  backupMib: 2,
  quietLogs: 5,
  changes: 2000,
  repeats: 1,
  soakMs: 3000,
};
