import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { availableEtcdLines, kubectl, startSandbox, TOOLBOX_IMAGE, type SandboxOptions } from '../sandbox/index.js';
import { runCommand, spawnHub } from '../support/hub-process.js';
import type { Way } from '../support/steady-client.js';

/** Real Kubernetes clusters, and a hub with its default settings that has them as contexts. */
export async function startRig(options: Omit<SandboxOptions, 'etcdLines'>) {
  const sandbox = await startSandbox({ ...options, etcdLines: (await availableEtcdLines()).slice(-1) });
  const folder = await mkdtemp(join(tmpdir(), 'etcdhub-bench-'));
  const token = randomBytes(16).toString('hex');
  const hub = await spawnHub({
    env: { ETCDHUB_DATA_DIR: folder, ETCDHUB_ADMIN_TOKEN: token, ETCDHUB_HELPER_IMAGE: TOOLBOX_IMAGE },
  });
  const { version } = sandbox.etcd[0]!;

  async function etcdhub(args: string[], input?: object): Promise<string> {
    const env = { ETCDHUB_SERVER: hub.url, ETCDHUB_TOKEN: token };
    const { code, stdout, stderr } = await runCommand(args, { input: input && JSON.stringify(input), env });
    if (code !== 0) throw new Error(stderr);
    return stdout;
  }

  async function read(path: string): Promise<any> {
    const headers = { authorization: `Bearer ${token}` };
    return (await fetch(`${hub.url}/api/v1/namespaces/default/clusters/${path}`, { headers })).json();
  }

  const apply = (kind: string, name: string, spec: object) =>
    etcdhub(['apply', '-f', '-'], { apiVersion: 'etcdhub.dev/v1', kind, metadata: { name }, spec });

  /** Resolves, once the cluster is Ready, to a function that gives its present endpoints. */
  async function declare(name: string, spec: object): Promise<() => Promise<Way[]>> {
    await apply('EtcdCluster', name, { provider: 'native', version, expose: { type: 'NodePort' }, ...spec });
    await etcdhub(['wait', name]);
    const { context } = (await read(name)).status.placement;
    const home = sandbox.clusters.find((cluster) => cluster.name === context)!;
    const { data } = JSON.parse(await kubectl(home, ['get', 'secret', `${name}-client-tls`, '-o', 'json']));
    const files = Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
    return async () => (await read(name)).status.endpoints.map((endpoint: string) => ({ endpoint, files }));
  }

  async function stop(): Promise<void> {
    await hub.stop();
    await Promise.all([rm(folder, { recursive: true }), sandbox.stop()]);
  }

  for (const { name, kubeconfigPath } of sandbox.clusters)
    await etcdhub(['context', 'add', name, '--kubeconfig', kubeconfigPath]);
  return { sandbox, version, etcdhub, read, apply, declare, stop };
}
