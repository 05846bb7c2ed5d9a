import { generateKeyPairSync } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inject, type TestContext } from 'vitest';
import { freePort } from '../sandbox/local/ports.js';
import { ServerProcess } from '../sandbox/local/server-process.js';
import { ensureNodePrograms } from '../sandbox/programs/node-programs.js';
import { run } from '../sandbox/run.js';
import { eventually, unique } from './test-hub.js';

/** A real kube-apiserver on loopback, as the application of an etcd. `files` are those of a client Secret. */
export async function startApiServerOn(
  endpoints: string[],
  files: Record<string, string>,
  test: TestContext,
  { watchCache = false } = {},
) {
  const [folder, port] = [join(inject('scratchFolder'), unique('api-server')), await freePort()];
  const { kubernetes } = await ensureNodePrograms(() => {});
  const store = async (all: Record<string, string>) => {
    for (const [name, text] of Object.entries(all)) await writeFile(join(folder, name), text);
  };
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  await mkdir(folder);
  await store({
    ...files,
    'accounts.key': privateKey.export({ type: 'sec1', format: 'pem' }).toString(),
    'tokens.csv': 'token,admin,1,system:masters\n',
  });
  const flags = {
    'etcd-servers': endpoints.join(','),
    'etcd-cafile': join(folder, 'ca.crt'),
    'etcd-certfile': join(folder, 'tls.crt'),
    'etcd-keyfile': join(folder, 'tls.key'),
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'cert-dir': folder,
    'token-auth-file': join(folder, 'tokens.csv'),
    'service-account-issuer': 'https://127.0.0.1',
    'service-account-key-file': join(folder, 'accounts.key'),
    'service-account-signing-key-file': join(folder, 'accounts.key'),
    // Each cached resource lists and watches etcd, which only slows the start.
    'watch-cache': watchCache,
  };
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const server = new ServerProcess(join(kubernetes, 'kube-apiserver'), args, join(folder, 'log'), () => {});
  test.onTestFinished(() => server.kill());
  server.launch();
  const own = [`--server=https://127.0.0.1:${port}`, `--certificate-authority=${folder}/apiserver.crt`];
  const rest = ['--kubeconfig=/dev/null', '--token=token', `--cache-dir=${folder}/cache`, '--request-timeout=5s'];
  const kubectl = (...command: string[]) => {
    server.assertRunning();
    return run(join(kubernetes, 'kubectl'), [...own, ...rest, ...command], { env: { NO_PROXY: '*' } });
  };
  return {
    kubectl,
    /** Runs the real namespace controller, which deletes what a deleted namespace holds. */
    async startNamespaceController() {
      const kubeconfig = join(folder, 'kubeconfig');
      const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': join(folder, 'apiserver.crt') };
      const context = { cluster: 'own', user: 'own' };
      const entries = {
        clusters: [{ name: 'own', cluster }],
        users: [{ name: 'own', user: { token: 'token' } }],
        contexts: [{ name: 'own', context }],
      };
      await store({ kubeconfig: JSON.stringify({ ...entries, 'current-context': 'own' }) });
      const options = [
        `--kubeconfig=${kubeconfig}`,
        '--controllers=namespace',
        '--leader-elect=false',
        '--secure-port=0',
      ];
      const manager = new ServerProcess(
        join(kubernetes, 'kube-controller-manager'),
        options,
        join(folder, 'manager.log'),
        () => {},
      );
      test.onTestFinished(() => manager.kill());
      manager.launch();
    },
    /** Replaces the files, as the kubelet does when the Secret changes. */
    updateFiles: store,
    /** Resolves once the API server has stored an object in etcd. */
    write: () => eventually(() => kubectl('create', 'namespace', unique('written')), 120_000),
  };
}
