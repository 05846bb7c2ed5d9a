import { EventEmitter, on } from 'node:events';
import { readFile } from 'node:fs/promises';
import { KSTONE_OPERATOR_CLUSTER } from '../../../src/api/kstone.js';
import { KubeClient } from '../../../src/clients/kube/client.js';
import { Informer } from '../../../src/clients/kube/informer.js';
import { parseKubeconfig } from '../../../src/clients/kube/kubeconfig.js';
import type { KubeObject } from '../../../src/clients/kube/objects.js';
import { kubectl, type KubeCluster } from '../../sandbox/index.js';
import { installCrd } from '../../support/crds.js';
import type { Rig } from './rig.js';

const PATIENCE_MS = 300_000;
const WRITES =
  /^apiserver_request_total\{.*resource="(?:etcdclusters|namespaces|secrets|persistentvolumeclaims)".*verb="(?:APPLY|PATCH|POST|PUT|DELETE)".*\} (\S+)$/gm;

/** The resources of kstone's operator on real API servers, as a watch on each shows them. No operator runs. */
export class Downstream {
  readonly objects = new Map<string, KubeObject & { spec?: any }>();
  readonly clients: KubeClient[] = [];
  private readonly changes = new EventEmitter();

  private constructor(readonly kubes: KubeCluster[]) {}

  static async start(rig: Rig): Promise<Downstream> {
    const downstream = new Downstream(await rig.startKubernetes(rig.scale.apiServers));
    for (const kube of downstream.kubes) {
      await installCrd(kube, 'kstone');
      const client = new KubeClient(await parseKubeconfig(await readFile(kube.kubeconfigPath)), 16);
      rig.defer(async () => client.close());
      downstream.clients.push(client);
      new Informer(client, KSTONE_OPERATOR_CLUSTER, { onChange: (object: KubeObject) => downstream.note(object) });
    }
    return downstream;
  }

  /** The time from the start of `act` until the watches show its effect. */
  async msUntil(holds: () => boolean, act: () => Promise<unknown>): Promise<number> {
    const startedAt = performance.now();
    const seen = async () => {
      for await (const _ of on(this.changes, 'change', { signal: AbortSignal.timeout(PATIENCE_MS) }))
        if (holds()) break;
      return performance.now() - startedAt;
    };
    return (await Promise.all([seen(), act()]))[0];
  }

  /** Uses the API servers' own count, which includes a write that changed nothing. */
  async countWrites(): Promise<number> {
    const texts = await Promise.all(this.kubes.map((kube) => kubectl(kube, ['get', '--raw', '/metrics'])));
    return [...texts.join('').matchAll(WRITES)].reduce((sum, [, count]) => sum + Number(count), 0);
  }

  private note(object: KubeObject): void {
    this.objects.set(`${object.metadata.namespace}/${object.metadata.name}`, object);
    this.changes.emit('change');
  }
}
