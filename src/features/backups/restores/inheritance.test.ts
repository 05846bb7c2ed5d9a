import { expect, it } from 'vitest';
import type { ClusterSpec } from '../../../api/cluster.js';
import { checkBorrowedPrivileges, podIn } from './inheritance.js';

const place = { context: 'east', targetNamespace: 'shop' };
const plain = { tolerations: [{ operator: 'Exists' }], securityContext: { runAsUser: 1000 } };
const pod = {
  ...plain,
  serviceAccountName: 'deployer',
  volumes: [{ name: 'logs', hostPath: { path: '/var/log' } }],
  volumeMounts: [{ name: 'logs', mountPath: '/logs' }],
};
const source = { provider: 'native', ...place, pod } as unknown as ClusterSpec;

it("gives a copy its source's privileges only in the source's place", () => {
  const places = [place, { ...place, context: 'west' }, { ...place, targetNamespace: 'other' }];
  expect(places.map((one) => podIn(one, source))).toEqual([pod, plain, plain]);
  expect(podIn({ ...place, spread: [{ context: 'west', size: 3 }] }, source)).toEqual(plain);
});

it("does not let inherited privileges run an image of the author's choice", () => {
  const problemsOf = (spec: object) => checkBorrowedPrivileges({ clusterTemplate: { spec } } as any, source, true);
  expect(problemsOf({})).toEqual([]);
  expect(problemsOf({ image: { repository: 'example/mine' } })).toMatchObject([
    { path: 'spec.clusterTemplate.spec.image' },
  ]);
});
