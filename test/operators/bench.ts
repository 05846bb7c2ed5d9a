import { afterAll, beforeAll, expect } from 'vitest';
import { east as target, Namespace } from '../support/kubernetes.js';
import { startOperation, untilEnded } from '../support/operations.js';
import { clusterManifest, clusterPath, TestHub } from '../support/test-hub.js';
import { ClientPod } from './client-pod.js';
import { readSettings, type Subject } from './settings.js';

export const PATIENCE_MS = 420_000;

const settings = readSettings();

/** A hub, and a namespace for one cluster named "db". They last as long as the `describe` that makes them. */
export class Bench {
  readonly namespace = new Namespace(target);
  readonly id = `${this.namespace.name}/db`;
  readonly from: string;
  readonly to: string;
  hub!: TestHub;

  constructor(private readonly subject: Subject) {
    [this.from, this.to] = subject.versions ?? [settings.from, settings.to];
    beforeAll(() => Promise.all([this.startHub(), this.namespace.create()]));
    afterAll(async () => {
      await this.hub.stop();
      await this.namespace.remove();
    });
  }

  async startHub(): Promise<void> {
    const env = {
      ETCDHUB_POLL_INTERVAL: '3s',
      ETCDHUB_RESYNC_INTERVAL: '5s',
      ETCDHUB_HELPER_IMAGE: settings.helperImage,
    };
    this.hub = await TestHub.start({ env });
    await this.hub.addContextsAs('install-operator', target);
  }

  specWith(more: object) {
    return { ...this.subject.spec, context: target.name, storage: { size: '1Gi' }, ...more };
  }

  declare(more: object) {
    return this.hub.apply(clusterManifest(this.id, this.specWith(more)));
  }

  ready(id = this.id) {
    return this.hub.until(id, 'Ready', { status: 'True' }, PATIENCE_MS);
  }

  async change(fields: object) {
    await this.hub.patchSpec(this.id, fields);
    return (await this.ready()).status;
  }

  async run(request: object, phase?: string) {
    return untilEnded(this.hub, await startOperation(this.hub, this.id, request), phase, PATIENCE_MS);
  }

  async delete(deletionPolicy?: string, id = this.id): Promise<void> {
    if (deletionPolicy) await this.hub.patchSpec(id, { deletionPolicy });
    await this.hub.request('delete', clusterPath(id)).expect(202);
    await this.hub.untilGone(id, PATIENCE_MS);
  }

  pods() {
    return this.namespace.podIdentities(this.subject.podSelector);
  }

  claims() {
    return this.namespace.names('persistentvolumeclaims');
  }

  async discovered() {
    return (await this.hub.ok('get', `/contexts/${target.name}/discovery?targetNamespace=${this.namespace.name}`))
      .items;
  }

  async withClient<T>(use: (client: ClientPod) => Promise<T>, id = this.id): Promise<T> {
    const client = await ClientPod.of(this.namespace, settings.to, await this.ready(id), this.subject.clientKeys);
    return use(client).finally(() => client.remove());
  }

  write(value: string) {
    return this.withClient((client) => client.put('key', value));
  }

  read() {
    return this.withClient((client) => client.get('key'));
  }

  /** Fails the test unless every write that etcd acknowledged during `work` is there afterwards. */
  underWriter<T>(prefix: string, work: (client: ClientPod) => Promise<T>): Promise<T> {
    return this.withClient(async (client) => {
      const stop = client.startWriting(prefix);
      const result = await work(client).finally(stop);
      const acknowledged = await stop();
      expect(acknowledged.length).toBeGreaterThan(0);
      expect(await this.withClient((later) => later.keys(prefix))).toEqual(expect.arrayContaining(acknowledged));
      return result;
    });
  }
}
