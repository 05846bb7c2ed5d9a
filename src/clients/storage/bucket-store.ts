import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  UploadPartCommand,
  type CompletedPart,
  type DeleteObjectCommandOutput,
  type HeadObjectCommandOutput,
} from '@aws-sdk/client-s3';
import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import type { StoreAccess } from '../../api/destination.js';
import { formatObjectUrl, type ObjectLocation } from '../../api/object-url.js';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { checkFence } from '../../lib/fence.js';
import { proxyFor } from '../../lib/proxy-variables.js';
import { writeInParts } from '../../lib/streams.js';
import type { BucketCredentials } from './bucket-credentials.js';
import { explainBucketError, statusOf } from './bucket-errors.js';
import { objectExists, type DraftObject, type NotErased, type ObjectStore } from './object-store.js';
import { agentFor } from './store-agents.js';

/** S3 takes 10,000 parts, so this allows an object of 78 GiB. */
const PART_BYTES = 8 * 1024 * 1024;
const SILENCE_MS = 60_000;
const LIFECYCLE_REMEDY = 'A lifecycle rule for noncurrent versions can erase it later.';

// The SDK's version is pinned, so its notice about later versions would only break up the hub's JSON log.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

function withChecksum(Body: Buffer): { Body: Buffer; ContentMD5: string } {
  return { Body, ContentMD5: createHash('md5').update(Body).digest('base64') };
}

function ignoreAbsence(error: unknown): undefined {
  if (statusOf(error) !== 404) throw error;
}

/** A lock gives 403, or 400 from MinIO. A store with no versions gives 501. */
function ignoreRefusal(error: unknown): undefined {
  if (![400, 403, 501].includes(statusOf(error) ?? 0)) throw error;
}

function isDeleteMarker(error: unknown): boolean {
  return (
    (error as { $response?: { headers?: Record<string, string> } }).$response?.headers?.['x-amz-delete-marker'] ===
    'true'
  );
}

/** A store shows a lock only to credentials that may read it. */
function whyKept({
  ObjectLockRetainUntilDate: until,
  ObjectLockLegalHoldStatus: hold,
}: HeadObjectCommandOutput): string {
  if (hold === 'ON') return 'it is under a legal hold';
  if (until && until > new Date()) return `it is locked until ${until.toISOString()}`;
  return 'it is locked, or the credentials lack s3:DeleteObjectVersion';
}

/** A bucket, through the S3 API. */
export class BucketStore implements ObjectStore {
  private constructor(
    private readonly location: Omit<ObjectLocation, 'key'>,
    private readonly client: S3Client,
  ) {}

  static async open(
    location: Omit<ObjectLocation, 'key'>,
    access: StoreAccess,
    credentials: BucketCredentials | undefined,
    addresses: AddressPolicy,
  ): Promise<BucketStore> {
    const google = location.scheme === 'gs';
    const endpoint = access.endpoint ?? (google ? 'https://storage.googleapis.com' : undefined);
    const region = access.region ?? credentials?.region ?? (google ? 'auto' : process.env.AWS_REGION || 'us-east-1');
    const agent = await agentFor(
      endpoint ?? `https://any.s3.${region}.amazonaws.com`,
      access.endpoint ? addresses : undefined,
    );
    const client = new S3Client({
      endpoint,
      region,
      followRegionRedirects: true,
      forcePathStyle: access.forcePathStyle ?? endpoint !== undefined,
      credentials,
      // Many servers refuse Amazon's newer checksums. All take Content-MD5, and Object Lock demands one or the other.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      // The agent that forwards to a proxy garbles a request that waits for 100 Continue.
      expectContinueHeader: endpoint && proxyFor(endpoint) ? false : undefined,
      requestHandler: {
        connectionTimeout: 10_000,
        socketTimeout: SILENCE_MS,
        [endpoint?.startsWith('http:') ? 'httpAgent' : 'httpsAgent']: agent,
      },
    });
    return new BucketStore(location, client);
  }

  sizeOf(key: string, abortSignal: AbortSignal): Promise<number | undefined> {
    return this.withObject(key, async (object) => {
      try {
        return (await this.client.send(new HeadObjectCommand(object), { abortSignal })).ContentLength ?? 0;
      } catch (error) {
        if (statusOf(error) === 404) return undefined;
        // The answer to a HEAD has no body, and so no reason. A GET is refused for the same reason, and states it.
        if (statusOf(error)) (await this.open(key, abortSignal)).destroy();
        throw error;
      }
    });
  }

  async *read(key: string, signal: AbortSignal): AsyncGenerator<Buffer> {
    try {
      yield* await this.open(key, signal);
    } catch (error) {
      throw explainBucketError(error, this.urlOf(key));
    }
  }

  async begin(key: string, _writer: string, abortSignal: AbortSignal): Promise<DraftObject> {
    const { UploadId = '' } = await this.withObject(key, (object) =>
      this.client.send(new CreateMultipartUploadCommand(object), { abortSignal }),
    );
    const Parts: CompletedPart[] = [];
    const sendPart = async (Body: Buffer): Promise<void> => {
      const PartNumber = Parts.length + 1;
      const { ETag } = await this.withObject(key, (object) =>
        this.client.send(new UploadPartCommand({ ...object, UploadId, PartNumber, ...withChecksum(Body) }), {
          abortSignal,
        }),
      );
      Parts.push({ PartNumber, ETag });
    };
    return {
      id: UploadId,
      write: (content) => writeInParts(content, PART_BYTES, sendPart),
      commit: () =>
        this.ifAbsent(key, abortSignal, (object) =>
          this.client.send(new CompleteMultipartUploadCommand({ ...object, UploadId, MultipartUpload: { Parts } }), {
            abortSignal,
          }),
        ),
    };
  }

  create(key: string, Body: Buffer, abortSignal: AbortSignal): Promise<void> {
    return this.ifAbsent(key, abortSignal, (object) =>
      this.client.send(new PutObjectCommand({ ...object, ...withChecksum(Body) }), { abortSignal }),
    );
  }

  discard(key: string, UploadId: string, abortSignal: AbortSignal): Promise<void> {
    return this.withObject(key, async (object) => {
      await this.client
        .send(new AbortMultipartUploadCommand({ ...object, UploadId }), { abortSignal })
        .catch(ignoreAbsence);
    });
  }

  /** Erases the version that is there. If the store keeps that, a delete marker hides it, and a lifecycle rule can erase it. */
  remove(key: string, abortSignal: AbortSignal): Promise<NotErased | undefined> {
    return this.withObject(key, async (object) => {
      const remove = (VersionId?: string): Promise<DeleteObjectCommandOutput | undefined> =>
        this.client.send(new DeleteObjectCommand({ ...object, VersionId }), { abortSignal }).catch(ignoreAbsence);
      const look = (): Promise<HeadObjectCommandOutput | 'hidden' | undefined> =>
        this.client
          .send(new HeadObjectCommand(object), { abortSignal })
          .catch((error: unknown) => (isDeleteMarker(error) ? 'hidden' : ignoreAbsence(error)));
      const found = await look();
      if (found === 'hidden') return `was hidden before, and its version may stay. ${LIFECYCLE_REMEDY}`;
      if (!found) return undefined;
      if (found.VersionId) await remove(found.VersionId).catch(ignoreRefusal);
      // Erasing a version shows the one before it, such as the original of a copy in place.
      const left = found.VersionId ? await look() : found;
      if (typeof left !== 'object') return undefined;
      const marked = await remove();
      if (!marked?.DeleteMarker && !marked?.VersionId) return undefined;
      const cause = left.VersionId === found.VersionId ? whyKept(left) : 'it is an earlier one';
      return `is hidden, and its version ${left.VersionId ?? 'null'} stays: ${cause}. ${LIFECYCLE_REMEDY}`;
    });
  }

  async *list(Prefix: string, after: string, abortSignal: AbortSignal): AsyncGenerator<string> {
    let ContinuationToken: string | undefined;
    do {
      // Some servers refuse a start together with a token.
      const query = { Prefix, ContinuationToken, StartAfter: (!ContinuationToken && after) || undefined };
      const page = await this.withObject(Prefix, ({ Bucket }) =>
        this.client.send(new ListObjectsV2Command({ Bucket, ...query }), { abortSignal }),
      );
      for (const { Key = '' } of page.Contents ?? []) yield Key;
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (ContinuationToken);
  }

  close(): void {
    this.client.destroy();
  }

  private async open(Key: string, abortSignal: AbortSignal): Promise<Readable> {
    const command = new GetObjectCommand({ Bucket: this.location.bucket, Key });
    return (await this.client.send(command, { abortSignal })).Body as Readable;
  }

  /** Checks for the key first: a server may ignore `IfNoneMatch`, and Google's has none for an upload in parts. */
  private async ifAbsent(
    key: string,
    signal: AbortSignal,
    write: (object: { Bucket: string; Key: string; IfNoneMatch?: string }) => Promise<unknown>,
  ): Promise<void> {
    if ((await this.sizeOf(key, signal)) !== undefined) throw objectExists(this.urlOf(key));
    await this.withObject(key, async (object) => {
      if (this.location.scheme === 'gs') return write(object);
      return write({ ...object, IfNoneMatch: '*' }).catch((error: unknown) => {
        if ((error as Error).name === 'NotImplemented') return write(object);
        throw error;
      });
    });
  }

  private async withObject<T>(Key: string, call: (object: { Bucket: string; Key: string }) => Promise<T>): Promise<T> {
    checkFence();
    try {
      return await call({ Bucket: this.location.bucket, Key });
    } catch (error) {
      throw explainBucketError(error, this.urlOf(Key));
    }
  }

  private urlOf(key: string): string {
    return formatObjectUrl({ ...this.location, key });
  }
}
