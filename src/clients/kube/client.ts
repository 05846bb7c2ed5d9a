import getStream, { MaxBufferError } from 'get-stream';
import { setMaxListeners } from 'node:events';
import type { IncomingMessage } from 'node:http';
import pLimit, { type LimitFunction } from 'p-limit';
import type { AddressPolicy } from '../../lib/address-policy.js';
import { messageOf } from '../../lib/errors.js';
import { isObject, parseJson, type JsonObject } from '../../lib/json.js';
import { DeadlineExceeded, pause, withDeadline } from '../../lib/time.js';
import { errorFromReply, hasStatus, KubeError } from './errors.js';
import type { Kubeconfig } from './kubeconfig.js';
import { groupPath, pathOf, type Kind, type KubeObject, type ObjectReference } from './objects.js';
import { KubeTransport } from './transport.js';

export interface KubeCallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface KubeListOptions<T> extends KubeCallOptions {
  /** Default: all namespaces. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Applied to each page as it arrives, so that a large list is never held whole. */
  filter?: (object: T) => boolean;
  /** Leaves out everything but metadata, and so a Secret's values. */
  metadataOnly?: boolean;
}

export interface KubeRequest extends KubeCallOptions {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  query?: Record<string, string | undefined>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  /** Skips the concurrency cap, for a probe that must not wait behind the work that it judges. */
  urgent?: boolean;
}

type WriteOptions = KubeCallOptions & { dryRun?: boolean };
type DeleteOptions = KubeCallOptions & { ifUnchanged?: boolean; gracePeriodSeconds?: number };
type ListPage<T> = { items?: T[] | null; metadata?: { resourceVersion?: string; continue?: string } };

export const FIELD_MANAGER = 'etcdhub';
const REQUEST_TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 128 * 1024 * 1024;
const PAGE_SIZE = '500';
const FEW_OBJECTS = '60';
const TUNNELS_PER_CALL = 4;

export function queryString(query: KubeRequest['query'] = {}): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return given.length > 0 ? `?${new URLSearchParams(given).toString()}` : '';
}

export async function readJsonBody(response: IncomingMessage): Promise<unknown> {
  const text = await getStream(response.iterator(), { maxBuffer: MAX_REPLY_BYTES }).catch((error: unknown) => {
    // get-stream's error holds what it had read, which may be a Secret.
    throw new Error(error instanceof MaxBufferError ? 'the reply is larger than 128 MiB' : messageOf(error));
  });
  return parseJson(text);
}

/**
 * One Kubernetes cluster's API, with a deadline on every call and a cap on calls in flight.
 * Objects travel as raw JSON, since the library's typed models drop fields that they do not know.
 */
export class KubeClient {
  readonly transport: KubeTransport;
  /** Caps the tunnels being opened. Separate from the cap on calls, which tunnels to a dead node would starve. */
  readonly limitTunnels: LimitFunction;
  private readonly limit: LimitFunction;
  private readonly closing = new AbortController();

  /** `addresses` is for a kubeconfig that a user has supplied. */
  constructor(kubeconfig: Kubeconfig, concurrency: number, addresses?: AddressPolicy) {
    this.transport = new KubeTransport(kubeconfig, addresses);
    this.limit = pLimit(concurrency);
    this.limitTunnels = pLimit(concurrency * TUNNELS_PER_CALL);
    setMaxListeners(0, this.closing.signal);
  }

  /** Fires when the client is closed. Watches and tunnels end with it. */
  get closed(): AbortSignal {
    return this.closing.signal;
  }

  close(): void {
    this.closing.abort(new Error('the connection to the context was closed'));
    this.transport.close();
  }

  async request<Reply>(path: string, request: KubeRequest = {}): Promise<Reply> {
    const action = `${request.method ?? 'GET'} ${path}`;
    try {
      // The deadline covers the wait for a slot too, so a dead context builds no backlog.
      return (await withDeadline(request.timeoutMs ?? REQUEST_TIMEOUT_MS, request.signal, (signal) => {
        const exchange = (): Promise<JsonObject> => this.exchange(action, path, request, signal);
        return request.urgent ? exchange() : this.limit(exchange);
      })) as Reply;
    } catch (error) {
      if (error instanceof DeadlineExceeded) this.transport.dropIdleConnections();
      throw error instanceof KubeError ? error : new KubeError(`${action}: ${messageOf(error)}`);
    }
  }

  /** Returns `undefined` only if Kubernetes itself said that the object is absent. Any doubt is an error. */
  async get<T extends KubeObject>(
    kind: Kind<T>,
    object: ObjectReference,
    options?: KubeCallOptions,
  ): Promise<T | undefined> {
    try {
      const found = await this.request<T>(pathOf(kind, object), options);
      if (!isObject(found.metadata)) throw new KubeError(`GET ${pathOf(kind, object)}: the reply is not an object`);
      return found;
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      if (error.reason === 'NotFound' || !(await this.serves(kind, options))) return undefined;
      throw error;
    }
  }

  async list<T extends KubeObject>(
    kind: Kind<T>,
    { namespace, labelSelector, fieldSelector, metadataOnly, filter = () => true, ...options }: KubeListOptions<T> = {},
  ): Promise<{ items: T[]; resourceVersion: string }> {
    const path = pathOf(kind, { namespace });
    const accept = metadataOnly ? 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1' : undefined;
    const items: T[] = [];
    for (let next: string | undefined; ;) {
      const query = { labelSelector, fieldSelector, limit: PAGE_SIZE, continue: next };
      const page: ListPage<T> = await this.request(path, { ...options, accept, query });
      const resourceVersion = page.metadata?.resourceVersion;
      if (!resourceVersion || page.items === undefined) throw new KubeError(`GET ${path}: the reply is not a list`);
      const wanted = (page.items ?? []).filter(filter);
      items.push(...wanted.map((item) => ({ ...item, apiVersion: kind.apiVersion, kind: kind.kind })));
      next = page.metadata?.continue;
      if (!next) return { items, resourceVersion };
    }
  }

  /** The objects of these names that exist. In a namespace with few objects of the kind, one call finds them all. */
  async getEach<T extends KubeObject>(
    kind: Kind<T>,
    namespace: string,
    names: string[],
    options?: KubeCallOptions,
  ): Promise<T[]> {
    const request = { ...options, query: { limit: FEW_OBJECTS } };
    const { items, metadata } = await this.request<ListPage<T>>(pathOf(kind, { namespace }), request);
    const isWhole = items !== undefined && metadata !== undefined && !metadata.continue;
    const found = isWhole
      ? names.map((name) => items?.find((item) => item.metadata.name === name))
      : await Promise.all(names.map((name) => this.get(kind, { namespace, name }, options)));
    return found.flatMap((item) => (item ? { ...item, apiVersion: kind.apiVersion, kind: kind.kind } : []));
  }

  /** The group versions that are served, such as `apps/v1`. */
  async groupVersions(request?: KubeRequest): Promise<Set<string>> {
    const { groups } = await this.request<{ groups?: { versions: { groupVersion: string }[] }[] }>('/apis', request);
    if (!Array.isArray(groups)) throw new KubeError('GET /apis: the reply is not from a Kubernetes API server');
    return new Set(['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))]);
  }

  async serves(kind: Kind, request?: KubeRequest, groupVersions?: Set<string>): Promise<boolean> {
    if (!(groupVersions ?? (await this.groupVersions(request))).has(kind.apiVersion)) return false;
    const { resources } = await this.request<{ resources: { name: string }[] }>(groupPath(kind), request);
    return resources.some(({ name }) => name === kind.plural);
  }

  create<T extends KubeObject>(kind: Kind<T>, object: T, { dryRun, ...options }: WriteOptions = {}): Promise<T> {
    const path = pathOf(kind, { namespace: object.metadata.namespace });
    const query = { fieldManager: FIELD_MANAGER, ...(dryRun && { dryRun: 'All', fieldValidation: 'Strict' }) };
    return this.request(path, { ...options, method: 'POST', body: object, query });
  }

  /** Server-side apply: takes over the fields that `object` sets, and leaves every other field alone. */
  apply<T extends KubeObject>(kind: Kind<T>, object: T, { dryRun, ...options }: WriteOptions = {}): Promise<T> {
    const request = { ...options, contentType: 'application/apply-patch+yaml', body: object };
    const fields = { fieldManager: FIELD_MANAGER, force: 'true', fieldValidation: 'Strict' };
    const query = { ...fields, dryRun: dryRun ? 'All' : undefined };
    return this.request(pathOf(kind, object.metadata), { ...request, method: 'PATCH', query });
  }

  /** A merge patch. A `uid` or `resourceVersion` in its metadata is a precondition. */
  patch<T extends KubeObject>(
    kind: Kind<T>,
    object: ObjectReference,
    patch: JsonObject,
    options?: KubeCallOptions,
  ): Promise<T> {
    const request = { ...options, contentType: 'application/merge-patch+json', body: patch };
    return this.request(pathOf(kind, object), { ...request, method: 'PATCH', query: { fieldManager: FIELD_MANAGER } });
  }

  /** Fails with a 409 if the object has changed since it was read. */
  replaceStatus<T extends KubeObject>(kind: Kind<T>, object: T, options?: KubeCallOptions): Promise<T> {
    const query = { fieldManager: FIELD_MANAGER };
    return this.request(`${pathOf(kind, object.metadata)}/status`, { ...options, method: 'PUT', query, body: object });
  }

  /** Deletes exactly the object that was read, never a later one of its name. `ifUnchanged` also pins its version. */
  async delete(kind: Kind, { metadata }: KubeObject, given: DeleteOptions = {}): Promise<void> {
    const { ifUnchanged, gracePeriodSeconds, ...options } = given;
    const preconditions = { uid: metadata.uid, resourceVersion: ifUnchanged ? metadata.resourceVersion : undefined };
    const body = { preconditions, gracePeriodSeconds, propagationPolicy: 'Background' };
    await this.request(pathOf(kind, metadata), { ...options, method: 'DELETE', body }).catch((error: unknown) => {
      if (!hasStatus(error, 404) || error.reason !== 'NotFound') throw error;
    });
  }

  private async exchange(action: string, path: string, request: KubeRequest, signal: AbortSignal): Promise<JsonObject> {
    const { method = 'GET', query, body, contentType = 'application/json', accept = 'application/json' } = request;
    const text = body === undefined ? undefined : JSON.stringify(body);
    const bodyHeaders = text && { 'content-type': contentType, 'content-length': Buffer.byteLength(text) };
    const headers = { accept, ...bodyHeaders };
    const sent = { method, path: path + queryString(query), headers, body: text, signal };
    for (;;) {
      signal.throwIfAborted();
      this.closed.throwIfAborted();
      const response = await this.transport.send(sent);
      const reply = await readJsonBody(response);
      const { statusCode = 0 } = response;
      if (statusCode === 429) await pause(Math.max(1, Number(response.headers['retry-after']) || 1) * 1000, signal);
      else if (statusCode >= 300) throw errorFromReply(action, statusCode, reply);
      else if (isObject(reply)) return reply;
      else throw new KubeError(`${action}: the reply is not JSON`);
    }
  }
}
