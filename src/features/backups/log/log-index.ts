// The small records that let any hub find a log. docs/reference/log-format.md describes them, and they are a promise.
import { z } from 'zod';
import { snapshotFactsSchema } from '../../../api/backup.js';
import { dnsLabel } from '../../../api/metadata.js';
import { faultInObjectUrl } from '../../../api/object-url.js';

const format = z.literal(1);

export const windowManifestSchema = z.object({
  format,
  startTime: z.iso.datetime(),
  /** The first segment begins with the revision after this. */
  startRevision: z.int().min(0),
  clusterId: snapshotFactsSchema.shape.clusterId,
  lineage: z.guid(),
  encrypted: z.boolean(),
});

export const baseRecordSchema = z.object({
  format,
  backup: dnsLabel,
  /** The snapshot's key in the same bucket, so that a copy of the bucket can be read under another name. */
  key: z.string().refine((key) => !faultInObjectUrl(`file:///${key}`)),
  facts: snapshotFactsSchema,
  /** From this time on, the snapshot holds no later write than the cluster did. */
  time: z.iso.datetime(),
  /** The segment that has, or will have, the revision after the snapshot's. */
  segment: z.int().min(1),
  /** It is the first since users or roles changed, so no earlier base can stand in for it. */
  hasNewUsers: z.boolean(),
});

export const hashRecordSchema = z.object({ format, revision: z.int(), compactRevision: z.int(), hash: z.int() });

export type WindowManifest = z.output<typeof windowManifestSchema>;
export type BaseRecord = z.output<typeof baseRecordSchema>;
export type HashRecord = z.output<typeof hashRecordSchema>;

/** The names of a window's records, below the log's folder. All begin with `index/`, so that one listing finds them. */
export const INDEX_NAMES = {
  all: 'index/',
  of: (window: string) => `index/${window}.`,
  manifest: (window: string) => `index/${window}.window.json`,
  base: (window: string, backupUid: string) => `index/${window}.base-${backupUid}.json`,
  hash: (window: string, revision: number) => `index/${window}.hash-${revision}.json`,
};

export interface IndexedWindow {
  baseUids: string[];
  /** 0 if the window has no record of a hash. */
  verifiedRevision: number;
}

const INDEX_NAME = /^index\/([-0-9a-f]{36})\.(?:base-([-0-9a-f]{36})|hash-(\d{1,16}))\.json$/;

/** By the window's UID. */
export function windowsIn(names: string[]): Map<string, IndexedWindow> {
  const windows = new Map<string, IndexedWindow>();
  for (const name of names) {
    const [, uid, base, revision = 0] = INDEX_NAME.exec(name) ?? [];
    if (!uid) continue;
    const window = windows.get(uid) ?? { baseUids: [], verifiedRevision: 0 };
    if (base) window.baseUids.push(base);
    windows.set(uid, { ...window, verifiedRevision: Math.max(window.verifiedRevision, Number(revision)) });
  }
  return windows;
}
