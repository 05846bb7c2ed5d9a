import { expect, it } from 'vitest';
import { matchClusterUrl } from './source-matching.js';

const clusters = [
  { name: 'db-east', urls: ['http://db.shop.svc:2379'] },
  { name: 'db-west', urls: ['http://db.other.svc.cluster.local:2379'] },
  { name: 'legacy', urls: ['https://etcd.example.com:2379', 'http://192.0.2.10:2379'] },
];

it.each([
  ['http://db.shop:2379', ['db-east']],
  ['http://db.shop.svc.cluster.local:2379', ['db-east']],
  ['http://db.other.svc:2379', ['db-west']],
  ['http://db:2379', ['db-east', 'db-west']],
  ['http://legacy:2379', ['legacy']],
  ['https://ETCD.example.com:2379/', ['legacy']],
  ['https://etcd:2379', []],
  ['http://192.0.2.1:2379', []],
  ['http://db.shop:2380', []],
])('takes %s to mean %j', (url, names) => {
  expect(matchClusterUrl(url, clusters).map(({ name }) => name)).toEqual(names);
});
