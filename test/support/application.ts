import { Etcd3 } from 'etcd3';
import type { EtcdCluster } from '../../src/api/cluster.js';
import { pause } from '../../src/lib/time.js';
import { newestEtcd, type Namespace } from './kubernetes.js';
import { plainEtcdPod } from './plain-etcd-pod.js';
import { eventually } from './test-hub.js';

/** Connects as an application would: to the published endpoints, with the client Secret, verifying TLS. */
export async function connectApplication(
  namespace: Namespace,
  { metadata, spec, status }: EtcdCluster,
  keptFiles?: Record<string, string>,
): Promise<Etcd3> {
  const files = spec.tls?.enabled
    ? (keptFiles ?? (await namespace.secretValues(`${metadata.name}-client-tls`)))
    : undefined;
  const [rootCertificate, certChain, privateKey] = ['ca.crt', 'tls.crt', 'tls.key'].map((key) =>
    Buffer.from(files?.[key] ?? ''),
  );
  return new Etcd3({
    hosts: status.endpoints,
    credentials: files && { rootCertificate: rootCertificate!, certChain, privateKey },
    grpcOptions: {
      'grpc.enable_http_proxy': 0,
      'grpc.max_reconnect_backoff_ms': 500,
      'grpc.use_local_subchannel_pool': 1,
    },
    defaultCallOptions: () => ({ deadline: Date.now() + 2000 }),
  });
}

/** Each try has a new connection, since a Service may have given the last one to a member that has since left. */
export async function withApplication<T>(
  namespace: Namespace,
  cluster: EtcdCluster,
  use: (etcd: Etcd3) => PromiseLike<T>,
): Promise<T> {
  return eventually(async () => {
    const etcd = await connectApplication(namespace, cluster);
    try {
      return await use(etcd);
    } finally {
      etcd.close();
    }
  }, 60_000);
}

/** Writes until it is stopped, and returns the keys whose writes etcd acknowledged. */
export function startWriter(
  namespace: Namespace,
  cluster: EtcdCluster,
  prefix = 'written',
): { stop(): Promise<string[]> } {
  const acknowledged: string[] = [];
  const stopping = new AbortController();
  const writing = (async () => {
    for (let next = 0; !stopping.signal.aborted;) {
      const etcd = await connectApplication(namespace, cluster);
      try {
        for (; !stopping.signal.aborted; await pause(50)) {
          const key = `${prefix}/${(next += 1)}`;
          await etcd.put(key).value('x');
          acknowledged.push(key);
        }
      } catch {
        // An unacknowledged write promises nothing.
      } finally {
        etcd.close();
      }
    }
  })();
  return { stop: () => (stopping.abort(), writing.then(() => acknowledged)) };
}

/** Starts a lone etcd on a claim that no cluster uses any more, and reads a key from it. */
export async function readFromRetainedClaim(namespace: Namespace, claimName: string, key: string): Promise<string> {
  const pod = plainEtcdPod(namespace.name, 'reader', newestEtcd.image);
  const spec = pod.spec!;
  spec.volumes = [{ name: 'data', persistentVolumeClaim: { claimName } }];
  spec.securityContext = {
    runAsNonRoot: true,
    runAsUser: 65532,
    fsGroup: 65532,
    seccompProfile: { type: 'RuntimeDefault' },
  };
  Object.assign(spec.containers[0]!, {
    command: ['etcd', '--data-dir=/data/data', '--force-new-cluster'],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  });
  await namespace.apply(pod);
  const value = await eventually(
    () => namespace.kubectl('exec', 'reader', '--', 'etcdctl', 'get', key, '--print-value-only'),
    60_000,
  );
  await namespace.kubectl('delete', 'pod', 'reader');
  return value.trim();
}
