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
} from '@aws-sdk/client-s3';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Readable } from 'node:stream';
import type { StoreAccess } from '../../api/destination.js';
import { formatObjectUrl, parseObjectUrl, type ObjectLocation } from '../../api/object-url.js';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { Failure, messageOf } from '../../lib/errors.js';
import { checkFence } from '../../lib/fence.js';
import { writeInParts } from '../../lib/streams.js';
import type { BucketCredentials } from './bucket-credentials.js';
import { objectExists, objectMissing, type DraftObject, type ObjectStore } from './object-store.js';

/** S3 takes 10,000 parts, so this allows an object of 78 GiB. */
const PART_BYTES = 8 * 1024 * 1024;
const SILENCE_MS = 60_000;

// The SDK's version is pinned, so its notice about later versions would only break up the hub's JSON log.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

function statusOf(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
}

/** Turns an SDK error into a `Failure` where a retry would not help. Omits the server's text: it can quote a key. */
function explainBucketError(error: unknown, url: string): unknown {
  if (error instanceof Failure || !(error instanceof Error)) return error;
  const status = statusOf(error);
  const code = /^\w{1,60}$/.test(error.name) && !/^(Unknown|Error)/.test(error.name) ? error.name : `HTTP ${status}`;
  if (error.name === 'CredentialsProviderError')
    return new Failure('BadCredentials', `The hub has no credentials of its own for ${url}. Set secretRef.`);
  if (!status) return new Error(`The store of ${url} cannot be reached: ${messageOf(error)}`);
  if (status === 412) return objectExists(url);
  if (code === 'NoSuchKey') return objectMissing(url);
  if (code === 'NoSuchBucket')
    return new Failure(code, `The bucket ${parseObjectUrl(url).bucket} does not exist. Create it first.`);
  if (status === 401 || status === 403) {
    const remedy = 'Check the credentials in the Secret, and that they may read, write and list in the bucket.';
    return new Failure('AccessDenied', `The store refused access to ${url} (${code}). ${remedy}`);
  }
  const isTransient = status >= 500 || [404, 408, 409, 429].includes(status) || /Timeout|Digest|Mismatch/.test(code);
  const cause = `The store answered ${code} for ${url}`;
  return isTransient ? new Error(cause) : new Failure('StoreRefused', `${cause}. Check the endpoint and the region.`);
}

/** A bucket, through the S3 API. */
export class BucketStore implements ObjectStore {
  private readonly client: S3Client;

  constructor(
    private readonly location: Omit<ObjectLocation, 'key'>,
    { endpoint, region, forcePathStyle }: StoreAccess,
    credentials: BucketCredentials | undefined,
    addresses: AddressPolicy,
  ) {
    const google = location.scheme === 'gs';
    const agent = { keepAlive: true, ...(endpoint && addresses.guard(new URL(endpoint).hostname)) };
    this.client = new S3Client({
      endpoint: endpoint ?? (google ? 'https://storage.googleapis.com' : undefined),
      region: region ?? credentials?.region ?? (google ? 'auto' : process.env.AWS_REGION || 'us-east-1'),
      followRegionRedirects: true,
      forcePathStyle: forcePathStyle ?? (google || endpoint !== undefined),
      credentials,
      // Many servers refuse Amazon's newer checksums. Each object is read back instead.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: {
        connectionTimeout: 10_000,
        socketTimeout: SILENCE_MS,
        httpAgent: new HttpAgent(agent),
        httpsAgent: new HttpsAgent(agent),
      },
    });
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
        this.client.send(new UploadPartCommand({ ...object, UploadId, PartNumber, Body }), { abortSignal }),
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
      this.client.send(new PutObjectCommand({ ...object, Body }), { abortSignal }),
    );
  }

  discard(key: string, UploadId: string, abortSignal: AbortSignal): Promise<void> {
    return this.ifPresent(key, (object) =>
      this.client.send(new AbortMultipartUploadCommand({ ...object, UploadId }), { abortSignal }),
    );
  }

  remove(key: string, abortSignal: AbortSignal): Promise<void> {
    return this.ifPresent(key, (object) => this.client.send(new DeleteObjectCommand(object), { abortSignal }));
  }

  async *list(Prefix: string, after: string, abortSignal: AbortSignal): AsyncGenerator<string> {
    let ContinuationToken: string | undefined;
    do {
      const query = { Prefix, ContinuationToken, StartAfter: after || undefined };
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

  private ifPresent(key: string, remove: (object: { Bucket: string; Key: string }) => Promise<unknown>): Promise<void> {
    return this.withObject(key, async (object) => {
      await remove(object).catch((error: unknown) => {
        if (statusOf(error) !== 404) throw error;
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
