import { availableEtcdLines, ensureEtcd, startLocalEtcd } from '../sandbox/index.js';
import type { Stage } from './stage.js';

/** With no Kubernetes to be had, the demo imports etcd processes on this machine. */
export async function demoOnLoopback(stage: Stage, whyNoKubernetes: string): Promise<void> {
  stage.say('Starting three etcd processes with mutual TLS');
  const build = await ensureEtcd((await availableEtcdLines()).at(-1)!, console.log);
  const etcd = await startLocalEtcd({ build, size: 3, tls: 'mutual' });
  stage.onExit(() => etcd.stop());
  await stage.startHub();

  const { ca, cert, key } = etcd.tls!;
  const metadata = { name: 'local', namespace: 'etcdhub-demo' };
  const connection = { endpoints: etcd.endpoints.slice(0, 1), secretRef: { name: 'local' } };
  const manifests = [
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { 'ca.crt': ca, 'tls.crt': cert, 'tls.key': key } },
    { apiVersion: 'etcdhub.dev/v1', kind: 'EtcdCluster', metadata, spec: { provider: 'imported', connection } },
  ];
  await stage.etcdhub(['apply', '-f', '-'], { input: JSON.stringify(manifests) });
  await stage.etcdhub(['wait', 'etcdhub-demo/local']);
  stage.hints.push('npx etcdhub status etcdhub-demo/local');
  stage.say(
    `Left out: the two Kubernetes clusters, and the examples that run in them. ${whyNoKubernetes}\n` +
      '   To use test clusters of your own, such as kind: npm run demo -- --kubeconfig FILE',
  );
}
