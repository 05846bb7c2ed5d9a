import type { SnapshotFacts } from '../../api/backup.js';
import { EtcdError, isDenied } from '../../clients/etcd/errors.js';
import { countKeys, countKeysAt, streamSnapshot } from '../../clients/etcd/snapshot.js';
import { Failure, messageOf } from '../../lib/errors.js';
import type { Attempt } from '../../platform/runtime/attempt.js';
import type { SnapshotOrigin, SourceMember } from './snapshot-source-picker.js';

export type DataFacts = SnapshotOrigin & Pick<SnapshotFacts, 'revision' | 'keyCount' | 'keysCountedAt' | 'etcdVersion'>;

/** Where a backup's bytes come from. */
export interface SnapshotFeed {
  name: string;
  /** `describe` is called once the bytes have been read, with the revision that was found in them. */
  open(attempt: Attempt): Promise<{ bytes: AsyncIterable<Buffer>; describe: (found: number) => Promise<DataFacts> }>;
}

function needsRoot(): Failure {
  return new Failure('SnapshotDenied', "etcd's user may not take a snapshot. Grant it the root role.");
}

function explainDenial(error: unknown): never {
  throw isDenied(error) ? needsRoot() : error;
}

/** An error between etcd and the hub, a bad trailer included, may not recur, so it is made retryable. */
export async function* fromFeed(snapshot: AsyncIterable<Buffer>, { name }: SnapshotFeed): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of snapshot) yield chunk;
  } catch (error) {
    if (error instanceof EtcdError && isDenied(error)) throw needsRoot();
    throw new Error(`The snapshot from ${name} did not arrive whole: ${messageOf(error)}`, { cause: error });
  }
}

export function memberFeed({ client, member }: SourceMember, findOrigin: () => Promise<SnapshotOrigin>): SnapshotFeed {
  return {
    name: member.name,
    async open({ signal, report }) {
      const origin = await findOrigin().catch(explainDenial);
      const reads = { serializable: origin.withoutQuorum };
      const before = await countKeys(client, reads).catch(explainDenial);
      const describe = async (found: number): Promise<DataFacts> => {
        const revision = Math.max(found, before.revision);
        const keyCount = revision === before.revision ? before.keyCount : await countKeysAt(client, revision, reads);
        const counted =
          keyCount === undefined ? { keyCount: before.keyCount, keysCountedAt: before.revision } : { keyCount };
        return { revision, ...counted, etcdVersion: member.version ?? '', ...origin };
      };
      return { bytes: streamSnapshot(client, signal, (done, total) => report('Uploading', done, total)), describe };
    },
  };
}
