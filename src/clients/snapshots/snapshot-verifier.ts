import { createHash } from 'node:crypto';
import { Failure } from '../../lib/errors.js';
import { damaged } from './damage.js';
import { RevisionFinder, type SnapshotRevisions } from './revision-finder.js';

const TRAILER_BYTES = 32;

const CUT_SHORT = "it does not end in etcd's SHA-256. It was cut short, or is not a snapshot that etcd streamed.";

/** The size and SHA-256 of the bytes that have passed through. */
export class Digest {
  sizeBytes = 0;
  protected readonly hash = createHash('sha256');

  get sha256(): string {
    return this.hash.copy().digest('hex');
  }

  async *through(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      this.add(chunk);
      yield chunk;
    }
  }

  protected add(chunk: Buffer): void {
    this.sizeBytes += chunk.length;
    this.hash.update(chunk);
  }
}

/** Checks a snapshot against the SHA-256 that etcd appends to it. */
export class SnapshotVerifier extends Digest {
  private readonly finder = new RevisionFinder();

  /** With `takesUnhashed`, a database that has no hash is given one. */
  constructor(private readonly takesUnhashed = false) {
    super();
  }

  get revisions(): SnapshotRevisions | undefined {
    return this.finder.result();
  }

  /** Whether the snapshot is a bbolt file with etcd's bucket of keys. Any bytes could have a matching trailer. */
  get isDatabase(): boolean {
    return this.finder.isDatabase;
  }

  /** The trailer is passed on only once it matches, so that no reader ever has the whole of a damaged snapshot. */
  override async *through(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let held: Buffer = Buffer.alloc(0);
    for await (const chunk of source) {
      const [body, rest] = chunk.length < TRAILER_BYTES ? [undefined, Buffer.concat([held, chunk])] : [held, chunk];
      held = rest;
      if (body?.length) yield this.passed(body);
    }
    if ((this.sizeBytes + held.length) % 512 === 0) return yield* this.endUnhashed(held);
    if (held.length > TRAILER_BYTES) yield this.passed(held.subarray(0, -TRAILER_BYTES));
    const trailer = held.subarray(-TRAILER_BYTES);
    if (this.sizeBytes === 0 || this.sizeBytes % 512 !== 0) throw damaged(CUT_SHORT);
    if (trailer.toString('hex') !== this.sha256) throw damaged('it does not match the SHA-256 that etcd gave it.');
    this.add(trailer);
    yield trailer;
  }

  private *endUnhashed(rest: Buffer): Generator<Buffer> {
    this.passed(rest);
    if (!this.finder.isDatabase || !this.finder.isWhole) throw damaged(CUT_SHORT);
    if (!this.takesUnhashed) {
      const cause =
        "The file is an etcd database with no hash, as a copy of a member's member/snap/db is, so the hub cannot tell whether it is sound";
      throw new Failure(
        'NoHash',
        `${cause}. To restore it all the same, set source.skipHashCheck, or add --skip-hash-check.`,
      );
    }
    const trailer = Buffer.from(this.sha256, 'hex');
    this.add(trailer);
    yield Buffer.concat([rest, trailer]);
  }

  private passed(body: Buffer): Buffer {
    this.add(body);
    this.finder.add(body);
    return body;
  }
}
