import { expect, it } from 'vitest';
import { isInKubernetesNamespace } from './kubernetes-keys.js';

it.each([
  ['/registry/namespaces/shop', 'shop', '/registry/', true],
  ['/registry/namespaces/shop', 'shop', '', true],
  ['/tenants/a/namespaces/shop', 'shop', '/tenants/a', true],
  ['/registry/configmaps/shop/limits', 'shop', '/registry/', true],
  ['/kubernetes.io/secrets/shop/tls.key', 'shop', '/', true],
  ['/registry/services/specs/shop/web', 'shop', '/registry/services/', true],
  ['/registry/cert-manager.io/certificates/shop/web', 'shop', '/registry/', true],
  ['/registry/configmaps/namespaces/namespaces', 'namespaces', '/registry/', true],
  ['/registry/configmaps/shopping/shop', 'shop', '/registry/', false],
  ['/registry/configmaps/namespaces/shop', 'shop', '/registry/', false],
  ['/registry/servicebus.azure.upbound.io/namespaces/shop', 'shop', '/registry/', false],
  ['/registry/capsule.clastix.io/tenants/acme', 'tenants', '/registry/', false],
  ['/registry/minions/node-1', 'minions', '/registry/', false],
])('%s, for the namespace %s under %j: %s', (key, namespace, prefix, expected) => {
  expect(isInKubernetesNamespace(Buffer.from(key), namespace, Buffer.from(prefix))).toBe(expected);
});
