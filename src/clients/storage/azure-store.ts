import type { TokenCredential } from '@azure/identity';
import {
  ContainerClient,
  RestError,
  StorageSharedKeyCredential,
  type BlockBlobClient,
  type StoragePipelineOptions,
} from '@azure/storage-blob';
import { createHash } from 'node:crypto';
import type { Agent } from 'node:http';
import type { StoreAccess } from '../../api/destination.js';
import { formatObjectUrl, type ObjectLocation } from '../../api/object-url.js';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { Failure, messageOf } from '../../lib/errors.js';
import { checkFence } from '../../lib/fence.js';
import { writeInParts } from '../../lib/streams.js';
import type { AzureCredentials } from './azure-credentials.js';
import { objectExists, objectMissing, type DraftObject, type NotErased, type ObjectStore } from './object-store.js';
import { agentFor } from './store-agents.js';

/** Azure takes 50,000 blocks, so this allows an object of 390 GiB. */
const BLOCK_BYTES = 8 * 1024 * 1024;
const SILENCE_MS = 60_000;
const IF_ABSENT = { ifNoneMatch: '*' };

function codeIn(error: unknown): string {
  if (!(error instanceof RestError)) return '';
  const code = error.response?.headers.get('x-ms-error-code') ?? error.code ?? '';
  return /^\w{1,60}$/.test(code) ? code : `HTTP ${error.statusCode}`;
}

function ignoreAbsence(error: unknown): undefined {
  if (codeIn(error) !== 'BlobNotFound') throw error;
}

/** Turns an SDK error into a `Failure` where a retry would not help. Omits the server's text: it can quote a signature. */
function explain(error: unknown, location: ObjectLocation): unknown {
  if (error instanceof Failure || !(error instanceof Error)) return error;
  const [url, code, status] = [
    formatObjectUrl(location),
    codeIn(error),
    error instanceof RestError ? error.statusCode : undefined,
  ];
  if (/Credential|Authentication/.test(error.name))
    return new Failure('BadCredentials', `The hub has no identity of its own for ${url}. Set secretRef.`);
  if (!status) return new Error(`The store of ${url} cannot be reached: ${messageOf(error).replace(/\?\S+/g, '')}`);
  if (code === 'BlobAlreadyExists' || status === 412) return objectExists(url);
  if (code === 'BlobNotFound') return objectMissing(url);
  if (code === 'ContainerNotFound')
    return new Failure('NoSuchBucket', `The container ${location.bucket} does not exist. Create it first.`);
  if (code === 'BlobArchived') return new Failure('StoreRefused', `${url} is archived. Rehydrate it first.`);
  if (status === 401 || status === 403) {
    const remedy =
      "Check the key or the SAS token in the Secret, that it may read, write, list and delete, and the account's firewall.";
    return new Failure('AccessDenied', `The store refused access to ${url} (${code}). ${remedy}`);
  }
  const cause = `The store answered ${code} for ${url}`;
  const isTransient = status >= 500 || [408, 409, 429].includes(status) || /Md5Mismatch|InvalidBlockList/.test(code);
  return isTransient
    ? new Error(cause)
    : new Failure('StoreRefused', `${cause}. Check the endpoint and the container's name.`);
}

async function credentialOf(
  given: AzureCredentials | undefined,
): Promise<TokenCredential | StorageSharedKeyCredential | undefined> {
  if (!given) return new (await import('@azure/identity')).DefaultAzureCredential();
  return given.account && given.key ? new StorageSharedKeyCredential(given.account, given.key) : undefined;
}

/** A container of Azure Blob Storage. */
export class AzureStore implements ObjectStore {
  private constructor(
    private readonly location: Omit<ObjectLocation, 'key'>,
    private readonly container: ContainerClient,
    private readonly agent: Agent,
  ) {}

  static async open(
    location: Omit<ObjectLocation, 'key'>,
    access: StoreAccess,
    credentials: AzureCredentials | undefined,
    addresses: AddressPolicy,
  ): Promise<AzureStore> {
    const endpoint = access.endpoint ?? credentials?.endpoint ?? '';
    if (!/^https?:/.test(endpoint) || !URL.canParse(endpoint))
      throw new Failure(
        'BadCredentials',
        'The storage account is unknown. Name it in the Secret, or set endpoint to https://ACCOUNT.blob.core.windows.net.',
      );
    const agent = await agentFor(endpoint, addresses);
    const query = credentials?.sasToken && !credentials.key ? `?${credentials.sasToken}` : '';
    // The SDK passes `agent` on to its pipeline, which then ignores the proxy variables.
    const options = {
      agent,
      retryOptions: { maxTries: 3, retryDelayInMs: 500, tryTimeoutInMs: SILENCE_MS },
    } as StoragePipelineOptions;
    const url = `${endpoint.replace(/\/$/, '')}/${location.bucket}${query}`;
    return new AzureStore(location, new ContainerClient(url, await credentialOf(credentials), options), agent);
  }

  sizeOf(key: string, abortSignal: AbortSignal): Promise<number | undefined> {
    return this.withBlob(
      key,
      async (blob) => (await blob.getProperties({ abortSignal }).catch(ignoreAbsence))?.contentLength,
    );
  }

  async *read(key: string, abortSignal: AbortSignal): AsyncGenerator<Buffer> {
    try {
      const { readableStreamBody } = await this.container
        .getBlobClient(key)
        .download(0, undefined, { abortSignal, maxRetryRequests: 0 });
      yield* readableStreamBody as AsyncIterable<Buffer>;
    } catch (error) {
      throw explain(error, { ...this.location, key });
    }
  }

  begin(key: string, writer: string, abortSignal: AbortSignal): Promise<DraftObject> {
    const blocks: string[] = [];
    const sendBlock = async (body: Buffer): Promise<void> => {
      // All of a blob's block IDs must have one length, whoever has written them.
      const id = createHash('sha256').update(`${writer} ${blocks.length}`).digest('base64');
      const transactionalContentMD5 = createHash('md5').update(body).digest();
      await this.withBlob(key, (blob) =>
        blob.stageBlock(id, body, body.length, { transactionalContentMD5, abortSignal }),
      );
      blocks.push(id);
    };
    return Promise.resolve({
      id: writer,
      write: (content) => writeInParts(content, BLOCK_BYTES, sendBlock),
      commit: async () => {
        await this.withBlob(key, (blob) => blob.commitBlockList(blocks, { conditions: IF_ABSENT, abortSignal }));
      },
    });
  }

  async create(key: string, content: Buffer, abortSignal: AbortSignal): Promise<void> {
    await this.withBlob(key, (blob) => blob.upload(content, content.length, { conditions: IF_ABSENT, abortSignal }));
  }

  /** Azure has no call for this. It drops uncommitted blocks at the next commit, or after a week. */
  discard(): Promise<void> {
    return Promise.resolve();
  }

  remove(key: string, abortSignal: AbortSignal): Promise<NotErased | undefined> {
    return this.withBlob(key, async (blob) => {
      const properties = await blob.getProperties({ abortSignal }).catch(ignoreAbsence);
      if (!properties) return undefined;
      try {
        await blob.delete({ deleteSnapshots: 'include', abortSignal }).catch(ignoreAbsence);
      } catch (error) {
        if (!codeIn(error).startsWith('BlobImmutable')) throw error;
        return `stays where it is: the container keeps it immutable (${codeIn(error)}). A lifecycle rule can erase it later.`;
      }
      const { versionId } = properties;
      try {
        if (versionId) await blob.withVersion(versionId).delete({ abortSignal }).catch(ignoreAbsence);
        return undefined;
      } catch (error) {
        // A second attempt would find no blob, and so would not know of the version.
        return `is hidden, and its version ${versionId} stays (${codeIn(error) || 'no answer'}). A lifecycle rule can erase it later.`;
      }
    });
  }

  async *list(prefix: string, after: string, abortSignal: AbortSignal): AsyncGenerator<string> {
    try {
      for await (const { name } of this.container.listBlobsFlat({ prefix, abortSignal })) if (name > after) yield name;
    } catch (error) {
      throw explain(error, { ...this.location, key: prefix });
    }
  }

  close(): void {
    this.agent.destroy();
  }

  private async withBlob<T>(key: string, call: (blob: BlockBlobClient) => Promise<T>): Promise<T> {
    checkFence();
    try {
      return await call(this.container.getBlockBlobClient(key));
    } catch (error) {
      throw explain(error, { ...this.location, key });
    }
  }
}
