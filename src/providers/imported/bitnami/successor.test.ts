import { expect, it } from 'vitest';
import type { NetworkPolicy } from '../../../clients/kube/objects.js';
import { networkPolicyOf } from './successor.js';

const ETCD = { matchLabels: { app: 'etcd' } };
const APP = { podSelector: { matchLabels: { app: 'shop' } } };
const policy = (podSelector: object, ...ingress: object[]) =>
  ({ metadata: { name: 'a' }, spec: { podSelector, policyTypes: ['Ingress'], ingress } }) as NetworkPolicy;

it.each([
  ['none', [], undefined],
  ["another pod's", [policy(APP.podSelector)], undefined],
  ["the chart's default", [policy(ETCD, { ports: [{ port: 2379 }] })], undefined],
  [
    'one that names its clients',
    [policy(ETCD, { from: [APP], ports: [{ port: 'client' }] }, { ports: [{ port: 9090 }] })],
    [APP],
  ],
  ['one that closes the namespace', [policy({})], []],
  [
    'one with a range of ports',
    [policy({}), policy(ETCD, { from: [APP], ports: [{ port: 2000, endPort: 3000 }] })],
    [APP],
  ],
  [
    "the chart's default in a closed namespace",
    [policy({}), policy(ETCD, {})],
    expect.arrayContaining([{ namespaceSelector: {} }]),
  ],
])('admits to the new members whom the policies admit to the old ones: %s', (_name, policies, from) => {
  expect(networkPolicyOf(policies, ETCD.matchLabels)?.from).toEqual(from);
});
