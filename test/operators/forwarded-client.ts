import { Etcd3 } from 'etcd3';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { EtcdCluster } from '../../src/api/cluster.js';
import type { Namespace } from '../support/kubernetes.js';
import { eventually } from '../support/test-hub.js';
import type { Subject } from './settings.js';

async function credentialsOf(namespace: Namespace, { status }: EtcdCluster, subject: Subject) {
  const secret = (status.providerStatus.clientSecret ?? status.providerStatus.certName)?.split('/')[1];
  if (!secret) return undefined;
  const values = await namespace.secretValues(secret);
  const [ca, cert, key] = (subject.clientKeys ?? ['ca.crt', 'tls.crt', 'tls.key']).map((name) =>
    Buffer.from(values[name]!),
  );
  return { rootCertificate: ca!, certChain: cert, privateKey: key };
}

/** Connects with none of the hub's code: through kubectl, with the published Secret, verifying the published name. */
export function withClient<T>(
  namespace: Namespace,
  cluster: EtcdCluster,
  subject: Subject,
  use: (etcd: Etcd3) => PromiseLike<T>,
): Promise<T> {
  const { protocol, hostname } = new URL(cluster.status.endpoints[0]!);
  return eventually(async () => {
    const [pod] = await namespace.names('pods', '--selector', subject.podSelector);
    const credentials = await credentialsOf(namespace, cluster, subject);
    const args = [
      `--kubeconfig=${namespace.cluster.kubeconfigPath}`,
      '-n',
      namespace.name,
      'port-forward',
      pod!,
      ':2379',
    ];
    const forward = spawn('kubectl', args, { stdio: ['ignore', 'pipe', 'ignore'] });
    let etcd: Etcd3 | undefined;
    try {
      const [line] = await once(forward.stdout, 'data', { signal: AbortSignal.timeout(10_000) });
      etcd = new Etcd3({
        hosts: `${protocol}//${/127\.0\.0\.1:\d+/.exec(String(line))![0]}`,
        credentials,
        grpcOptions: { 'grpc.enable_http_proxy': 0, 'grpc.ssl_target_name_override': hostname },
        defaultCallOptions: () => ({ deadline: Date.now() + 5000 }),
      });
      return await use(etcd);
    } finally {
      etcd?.close();
      forward.kill();
    }
  }, 60_000);
}
