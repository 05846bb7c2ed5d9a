// KUBECONFIG names a Kubernetes cluster that is for tests, and ETCD_VERSION an etcd whose image it can pull.
import { contractCases, startContractSite } from 'etcdhub/provider/testing';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { standInForOperator } from './stand-in.js';

const pathOf = (file) => fileURLToPath(new URL(file, import.meta.url));

const site = await startContractSite({ providers: [pathOf('../dist/index.js')], kubeconfig: process.env.KUBECONFIG });

const cases = contractCases({
  spec: {
    provider: 'pocket',
    size: 1,
    version: process.env.ETCD_VERSION,
    storage: { size: '1Gi' },
    providerOptions: { lining: 'silk' },
  },
  unsupported: ['spec.tls', { tls: { enabled: true } }],
  bringUp: (namespace) => standInForOperator(site, namespace),
  downstream: {
    object: 'pockets.pocket.example.com/db',
    rival: { apiVersion: 'pocket.example.com/v1', kind: 'Pocket', metadata: { name: 'db' }, spec: { members: 5 } },
    drift: { spec: { lining: 'cotton' } },
  },
});

try {
  await site.kubectl(['apply', '--filename', pathOf('../crd.yaml')]);
  await site.kubectl(['wait', '--for=condition=Established', '--filename', pathOf('../crd.yaml')]);
  for (const { name, run } of cases) await test(name, () => run(site));
} finally {
  await site.stop();
}
