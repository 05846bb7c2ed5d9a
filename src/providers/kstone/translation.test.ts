import { expect, it } from 'vitest';
import { clusterSpecSchema } from '../../api/cluster.js';
import { kstonePublicationFor, translate } from './translation.js';

function declaration(spec: object) {
  const parsed = clusterSpecSchema.parse({ provider: 'kstone', context: 'east', version: '3.5.21', ...spec });
  return { name: 'orders', namespace: 'shop', labels: {}, annotations: {}, spec: parsed };
}

it('leaves out everything about certificates when TLS is off', () => {
  const plain = declaration({ tls: { enabled: false }, size: 1 });
  expect(translate(plain).object.spec).toMatchObject({ secure: undefined, template: { extraArgs: ['logger=zap'] } });
  expect(kstonePublicationFor(plain).providerStatus).toEqual({
    importedAddr: 'http://orders-etcd.shop.svc.cluster.local:2379',
    extClientURL: 'orders-etcd-0:2379->orders-etcd-0.orders-etcd-headless.shop.svc.cluster.local:2379',
  });
});

it('writes no limit of zero under a request', () => {
  const { spec } = translate(
    declaration({ pod: { resources: { requests: { cpu: 1 }, limits: { memory: '1Gi' } } } }),
  ).object;
  expect((spec.template as any).resources).toEqual({ requests: { cpu: '1', memory: '0' }, limits: { memory: '1Gi' } });
});
