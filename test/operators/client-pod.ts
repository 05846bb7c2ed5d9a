import type { EtcdCluster } from '../../src/api/cluster.js';
import { pause } from '../../src/lib/time.js';
import type { Namespace } from '../support/kubernetes.js';
import { eventually, unique } from '../support/test-hub.js';

const FLAGS = { 'ca.crt': 'CACERT', 'tls.crt': 'CERT', 'tls.key': 'KEY' };

/** An application beside the cluster. It uses none of the hub's code: etcdctl, the published address and a Secret. */
export class ClientPod {
  private constructor(
    private readonly namespace: Namespace,
    private readonly name: string,
  ) {}

  /** `values` are those of a user's Secret. The pod keeps a copy, as an application that has read them once does. */
  static async start(namespace: Namespace, version: string, values: Record<string, string>): Promise<ClientPod> {
    const metadata = { name: unique('client'), labels: { role: 'client' } };
    const settings = {
      ENDPOINTS: values.endpoints,
      USER: values.username,
      PASSWORD: values.password,
      ...Object.fromEntries(Object.entries(FLAGS).map(([file, flag]) => [flag, values[file] && `/tls/${file}`])),
    };
    const container = {
      name: 'etcdctl',
      image: `quay.io/coreos/etcd:v${version}`,
      // The image has no shell, and this only keeps the pod running.
      command: ['etcd', 'gateway', 'start'],
      env: Object.entries(settings).flatMap(([name, value]) => (value ? { name: `ETCDCTL_${name}`, value } : [])),
      volumeMounts: [{ name: 'tls', mountPath: '/tls' }],
    };
    const spec = {
      terminationGracePeriodSeconds: 0,
      containers: [container],
      volumes: [{ name: 'tls', secret: { secretName: metadata.name } }],
    };
    await namespace.apply(
      { apiVersion: 'v1', kind: 'Secret', metadata, stringData: values },
      { apiVersion: 'v1', kind: 'Pod', metadata, spec },
    );
    await namespace.kubectl('wait', '--for=condition=Ready', '--timeout=120s', `pod/${metadata.name}`);
    return new ClientPod(namespace, metadata.name);
  }

  /** With the cluster's own client Secret, whose keys are `keys` if they are not the usual ones. */
  static async of(namespace: Namespace, version: string, { status }: EtcdCluster, keys?: string[]): Promise<ClientPod> {
    const secret = (status.providerStatus.clientSecret ?? status.providerStatus.certName)?.split('/')[1];
    const found = secret ? await namespace.secretValues(secret) : {};
    const files = Object.keys(FLAGS).flatMap((file, index) => {
      const value = found[file] ?? found[keys?.[index] ?? ''];
      return value ? [[file, value]] : [];
    });
    return ClientPod.start(namespace, version, { endpoints: status.endpoints.join(), ...Object.fromEntries(files) });
  }

  /** One try, on a new connection. */
  async etcdctl(...args: string[]): Promise<string> {
    const timeouts = ['--dial-timeout=3s', '--command-timeout=3s'];
    return (await this.namespace.kubectl('exec', this.name, '--', 'etcdctl', ...timeouts, ...args)).trim();
  }

  put(key: string, value: string): Promise<string> {
    return eventually(() => this.etcdctl('put', key, value), 60_000);
  }

  get(key: string): Promise<string> {
    return eventually(() => this.etcdctl('get', key, '--print-value-only'), 60_000);
  }

  async keys(prefix: string): Promise<string[]> {
    const listed = await eventually(() => this.etcdctl('get', '--prefix', prefix, '--keys-only'), 60_000);
    return listed.split('\n').filter(Boolean);
  }

  async remove(): Promise<void> {
    await this.namespace.kubectl('delete', `pod/${this.name}`, `secret/${this.name}`, '--ignore-not-found');
  }

  /** Writes keys under a prefix until it is stopped, and then gives those that etcd acknowledged. */
  startWriting(prefix: string): () => Promise<string[]> {
    const stop = new AbortController();
    const writing = (async () => {
      const acknowledged: string[] = [];
      for (let next = 0; !stop.signal.aborted; next += 1) {
        const key = prefix + next;
        // An unacknowledged write promises nothing.
        await this.etcdctl('put', key, 'x').then(
          () => acknowledged.push(key),
          () => undefined,
        );
        await pause(300, stop.signal);
      }
      return acknowledged;
    })();
    return () => {
      stop.abort();
      return writing;
    };
  }
}
