import type { SnapshotFacts, StoredRecord } from '../../api/backup.js';
import { pack } from '../../clients/snapshots/packing.js';
import { Digest, SnapshotVerifier } from '../../clients/snapshots/snapshot-verifier.js';
import { objectExists, type DraftObject, type NotErased } from '../../clients/storage/object-store.js';
import { sameJson } from '../../lib/json.js';
import type { Attempt } from '../../platform/runtime/attempt.js';
import { clusterNameOf, type BackupRecord } from './backup.entity.js';
import type { BackupStore } from './backup.store.js';
import { fromFeed, type SnapshotFeed } from './snapshot-feed.js';
import type { StoredSnapshot } from './stored-snapshot.js';

type WithFeed = <T>(work: (feed: SnapshotFeed) => Promise<T>) => Promise<T>;

/** Writes, checks and removes one backup's object. If it is cut short at any point, it can be run again. */
export class Upload {
  /** Set by `removeObject`, if the store has kept the object's bytes. */
  notErased?: NotErased;

  constructor(
    private readonly backup: BackupRecord,
    private readonly object: StoredSnapshot,
    private readonly backups: BackupStore,
  ) {}

  /** When this resolves, the object and its record have both been read back. */
  async run(attempt: Attempt, withFeed: WithFeed): Promise<void> {
    await this.discardDraft();
    if (!(await this.isStored(attempt))) {
      await this.removeObject();
      if ((await this.object.size()) !== undefined || (await this.object.readRecord()))
        throw objectExists(this.object.url);
      await this.commit(await withFeed((feed) => this.write(feed, attempt)), attempt);
    }
    const { namespace, name, uid, facts } = this.backup;
    const record = await this.object.readRecord();
    if (record && (record === 'Unreadable' || record.backup.uid !== uid)) throw objectExists(this.object.url);
    await this.backups.note(this.backup, { draft: undefined, committed: true });
    if (!facts) return;
    const wanted: StoredRecord = {
      format: 1,
      backup: { namespace, name, uid },
      cluster: clusterNameOf(this.backup),
      ...facts,
      // A record need not name the lineage, and a stored record is never rewritten.
      lineage: record && !record.lineage ? undefined : facts.lineage,
    };
    if (!record) await this.object.writeRecord(wanted);
    const stored = record ?? (await this.object.readRecord());
    if (!sameJson(stored, wanted))
      throw new Error(`The store ${stored ? 'changed' : 'did not keep'} the record beside ${this.object.url}.`);
  }

  async discardDraft(): Promise<void> {
    if (!this.backup.work.draft) return;
    await this.object.store.discard(this.object.key, this.backup.work.draft, this.object.signal);
    await this.backups.note(this.backup, { draft: undefined });
  }

  /** Removes the object only if it is this backup's. Resolves to whether it was removed. */
  async removeObject(): Promise<boolean> {
    if (!this.backup.facts) return false;
    const isOurs = await this.owns(this.backup.facts);
    if (isOurs) this.notErased = await this.object.remove();
    if (this.backup.phase !== 'Completed') await this.backups.note(this.backup, { committed: false }, null);
    return isOurs;
  }

  /** Whether this backup's object may still be at its URL. Another backup's object does not count. */
  async mayRemain(): Promise<boolean> {
    if ((await this.object.size()) === undefined) return false;
    const record = await this.object.readRecord();
    return !record || record === 'Unreadable' || record.sha256 === this.backup.facts?.sha256;
  }

  private async owns(facts: SnapshotFacts): Promise<boolean> {
    const record = await this.object.readRecord();
    if (record) return record !== 'Unreadable' && record.backup.uid === this.backup.uid;
    // A completed backup has a record for as long as it has an object. A commit can succeed without our hearing of it.
    if (this.backup.phase === 'Completed') return false;
    return this.backup.work.committed === true || this.object.hasFingerprint(facts);
  }

  private async isStored({ report }: Attempt): Promise<boolean> {
    const { facts } = this.backup;
    return facts ? this.object.hasFingerprint(facts, (done) => report('Confirming', done, facts.sizeBytes)) : false;
  }

  /** Streams a snapshot into a draft, and stores the facts that the object must match. */
  private async write(feed: SnapshotFeed, attempt: Attempt): Promise<DraftObject> {
    const { compression = 'none' } = this.backup.spec.destination;
    const [key] = await this.object.encryptionKeys();

    // Each attempt has its own draft: a hub that froze in an earlier attempt may still touch the earlier draft.
    const writer = `${this.backup.uid}-${this.backup.work.attempts}`;
    const draft = await this.object.store.begin(this.object.key, writer, attempt.signal);
    await this.backups.note(this.backup, { draft: draft.id });
    // The store may have been slow. From here on, no wait separates the reads of the data from its snapshot.
    const snapshotTime = new Date().toISOString();
    const { bytes, describe } = await feed.open(attempt);
    const inspection = new SnapshotVerifier();
    const snapshot = fromFeed(inspection.through(bytes), feed);
    // A plain object is the snapshot itself, and need not be hashed twice.
    const stored = compression === 'none' && !key ? inspection : new Digest();
    await draft.write(stored === inspection ? snapshot : stored.through(pack(snapshot, { compression, key })));
    if (!inspection.isDatabase) throw new Error(`What ${feed.name} sent as its snapshot is not an etcd database.`);

    const facts: SnapshotFacts = {
      sizeBytes: stored.sizeBytes,
      sha256: stored.sha256,
      snapshotSizeBytes: inspection.sizeBytes,
      snapshotTime,
      ...(await describe(inspection.revisions?.revision ?? 0)),
      compression,
      encrypted: key !== undefined,
    };
    await this.backups.note(this.backup, {}, facts);
    return draft;
  }

  private async commit(draft: DraftObject, attempt: Attempt): Promise<void> {
    try {
      await draft.commit();
    } catch (error) {
      // The reply may have been lost. The SDK's retry then finds the object that its first try wrote.
      if (!(await this.isStored(attempt))) throw error;
      return this.discardDraft();
    }
    await this.backups.note(this.backup, { draft: undefined, committed: true });
    if (!(await this.isStored(attempt))) throw new Error('The store gave back something else than it was sent.');
  }
}
