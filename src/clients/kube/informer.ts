import type { IncomingMessage } from 'node:http';
import { messageOf } from '../../lib/errors.js';
import { backoffMs, pause, withDeadline } from '../../lib/time.js';
import { queryString, readJsonBody, type KubeCallOptions, type KubeClient, type KubeListOptions } from './client.js';
import { errorFromReply, hasStatus } from './errors.js';
import { pathOf, type Kind, type KubeObject, type ObjectReference } from './objects.js';

export interface InformerOptions<T> extends Omit<KubeListOptions<T>, 'filter' | keyof KubeCallOptions> {
  /** Sorts the objects into groups, for `group`. */
  groupOf?(object: T): string;
  /** Called for each object that appeared, changed or went, with its last known state. */
  onChange?(object: T): void;
  /** The server is asked to end each watch within this time. A watch that lasts longer has been dropped silently. */
  watchSeconds?: number;
}

interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK' | 'ERROR';
  object: T & { code?: number };
}

const WATCH_SECONDS = 45;
const WATCH_GRACE = 1.15;
const LIST_TIMEOUT_MS = 30_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;
const SHORTEST_GOOD_WATCH_MS = 900;

export function keyOf({ namespace = '', name }: ObjectReference): string {
  return `${namespace}/${name}`;
}

async function* linesOf(response: IncomingMessage): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    yield* lines.filter(Boolean);
  }
}

/**
 * Keeps a cache of one kind's objects, by list and watch, until its client closes. The library's informer stays stopped
 * after an error, and has no deadline on its list.
 */
export class Informer<T extends KubeObject = KubeObject> {
  /** Why the cache is not being kept current. `undefined` while it is. */
  failure?: string;
  /** Resolves when the watch is first up, or has first failed. */
  readonly started: Promise<void>;
  private noteStarted = (): void => undefined;
  private objects = new Map<string, T>();
  private readonly groups = new Map<string, Map<string, T>>();
  /** The versions of our own writes that the watch has yet to show. */
  private readonly awaited = new Map<string, number>();
  private resourceVersion?: string;
  private watching = false;

  constructor(
    private readonly client: KubeClient,
    readonly kind: Kind<T>,
    private readonly options: InformerOptions<T>,
  ) {
    this.started = new Promise((resolve) => (this.noteStarted = resolve));
    void this.run();
  }

  /** The cached object, while the watch is up. The cache may lag, so a miss does not mean that the object is absent. */
  get(object: ObjectReference): T | undefined {
    const key = keyOf(object);
    return this.watching && !this.awaited.has(key) ? this.objects.get(key) : undefined;
  }

  /** The names of the objects that were last seen, whether or not the watch is up. */
  names(): ObjectReference[] {
    return [...this.objects.values()].map(({ metadata }) => metadata);
  }

  /** The objects of one group. `undefined` while the watch is down. */
  group(name: string): T[] | undefined {
    return this.watching ? [...(this.groups.get(name)?.values() ?? [])] : undefined;
  }

  has(object: ObjectReference): boolean {
    return this.objects.has(keyOf(object));
  }

  /** Hides the cached copy of an object that was just written, until the watch has caught up with the write. */
  noteWrite({ metadata }: T): void {
    const version = Number(metadata.resourceVersion);
    if (version > Number(this.resourceVersion)) this.awaited.set(keyOf(metadata), version);
  }

  private advanceTo(resourceVersion: string | undefined): void {
    this.resourceVersion = resourceVersion;
    for (const [key, version] of this.awaited) if (version <= Number(resourceVersion)) this.awaited.delete(key);
  }

  private async run(): Promise<void> {
    const { closed } = this.client;
    for (let failures = 0; !closed.aborted;) {
      let startedAt = Date.now();
      try {
        if (this.resourceVersion === undefined) await this.relist();
        startedAt = Date.now();
        await this.watch();
      } catch (error) {
        // Listing again is the only way past a 410, and after a restore the server may be behind our version.
        this.resourceVersion = undefined;
        if (!hasStatus(error, 410)) this.failure = messageOf(error);
      }
      failures = this.watching && Date.now() - startedAt >= SHORTEST_GOOD_WATCH_MS ? 0 : failures + 1;
      this.watching = false;
      this.noteStarted();
      if (failures > 0) await pause(backoffMs(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS), closed);
    }
  }

  private async relist(): Promise<void> {
    const { namespace, labelSelector, fieldSelector, metadataOnly } = this.options;
    const query = { namespace, labelSelector, fieldSelector, metadataOnly, timeoutMs: LIST_TIMEOUT_MS };
    const list = await this.client.list(this.kind, query);
    const previous = this.objects;
    this.objects = new Map();
    this.groups.clear();
    for (const object of list.items) this.keep(object);
    this.advanceTo(list.resourceVersion);
    for (const [key, object] of this.objects) {
      if (previous.get(key)?.metadata.resourceVersion !== object.metadata.resourceVersion)
        this.options.onChange?.(object);
    }
    for (const [key, object] of previous) if (!this.objects.has(key)) this.options.onChange?.(object);
  }

  private async watch(): Promise<void> {
    const { namespace, labelSelector, fieldSelector, metadataOnly, watchSeconds = WATCH_SECONDS } = this.options;
    const seconds = Math.ceil(watchSeconds * (1 - Math.random() / 3));
    const query = queryString({
      watch: 'true',
      allowWatchBookmarks: 'true',
      timeoutSeconds: String(seconds),
      resourceVersion: this.resourceVersion,
      labelSelector,
      fieldSelector,
    });
    const accept = `application/json${metadataOnly ? ';as=PartialObjectMetadata;g=meta.k8s.io;v=v1' : ''}`;
    const action = `WATCH ${pathOf(this.kind, { namespace })}`;
    await withDeadline(seconds * 1000 * WATCH_GRACE, this.client.closed, async (signal) => {
      const path = pathOf(this.kind, { namespace }) + query;
      const response = await this.client.transport.send({ method: 'GET', path, headers: { accept }, signal });
      if (response.statusCode !== 200)
        throw errorFromReply(action, response.statusCode ?? 0, await readJsonBody(response));
      this.watching = true;
      this.failure = undefined;
      this.noteStarted();
      for await (const line of linesOf(response)) {
        const event = JSON.parse(line) as WatchEvent<T>;
        if (event.type === 'ERROR') throw errorFromReply(action, event.object.code ?? 500, event.object);
        this.record(event);
      }
    });
  }

  private record({ type, object }: WatchEvent<T>): void {
    this.advanceTo(object.metadata.resourceVersion);
    if (type === 'BOOKMARK') return;
    this.forget(keyOf(object.metadata));
    if (type !== 'DELETED') this.keep(object);
    this.options.onChange?.(object);
  }

  private keep(object: T): void {
    delete object.metadata.managedFields;
    // kubectl keeps a copy of a Secret's values in an annotation.
    if (this.options.metadataOnly) delete object.metadata.annotations;
    const key = keyOf(object.metadata);
    this.objects.set(key, object);
    const name = this.options.groupOf?.(object);
    if (name !== undefined) this.groups.set(name, (this.groups.get(name) ?? new Map<string, T>()).set(key, object));
  }

  private forget(key: string): void {
    const object = this.objects.get(key);
    this.objects.delete(key);
    const name = object && this.options.groupOf?.(object);
    if (name === undefined) return;
    this.groups.get(name)?.delete(key);
    if (this.groups.get(name)?.size === 0) this.groups.delete(name);
  }
}
